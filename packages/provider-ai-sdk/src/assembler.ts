import type { LanguageModelV3Content, LanguageModelV3StreamPart, SharedV3ProviderMetadata } from "@ai-sdk/provider";
import type { ModelRequest } from "@nonoka/core";

type Piece = Extract<LanguageModelV3Content, { type: "text" | "reasoning" | "tool-call" }>;

/** Puts a stream's parts together into the pieces that an unstreamed reply would have. */
export class Assembler {
  readonly pieces: LanguageModelV3Content[] = [];
  /** What has begun and not ended, by kind and id. An id may be used again once its piece has ended. */
  readonly #open = new Map<string, Piece>();
  readonly #onDelta: ModelRequest["onDelta"];

  constructor(onDelta: ModelRequest["onDelta"]) {
    this.#onDelta = onDelta;
  }

  get hasUnfinishedCall(): boolean {
    return [...this.#open.values()].some((piece) => piece.type === "tool-call" && !piece.providerExecuted);
  }

  add(part: LanguageModelV3StreamPart): void {
    const open = this.#open;
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end": {
        const type = part.type.startsWith("text") ? "text" : "reasoning";
        const key = `${type} ${part.id}`;
        const piece = open.get(key) ?? this.#begin(key, { type, text: "" });
        piece.providerMetadata = merged(piece.providerMetadata, part.providerMetadata);
        if ("delta" in part && part.delta && piece.type === type) {
          piece.text += part.delta;
          this.#onDelta?.({ type, text: part.delta });
        }
        // Specification v4 has them on the end of a text.
        if ("citations" in part) Object.assign(piece, { citations: part.citations });
        if (part.type.endsWith("end")) open.delete(key);
        break;
      }
      case "tool-input-start":
        this.#begin(`call ${part.id}`, { ...part, type: "tool-call", toolCallId: part.id, input: "" });
        break;
      case "tool-input-delta": {
        const piece = open.get(`call ${part.id}`);
        if (piece?.type === "tool-call") piece.input += part.delta;
        break;
      }
      case "tool-call": {
        const key = `call ${part.toolCallId}`;
        Object.assign(open.get(key) ?? this.#begin(key, { ...part }), part);
        open.delete(key);
        // Gemini's text goes on under the same id after the vendor has run a tool.
        if (part.providerExecuted) for (const [each, { type }] of open) if (type === "text") open.delete(each);
        break;
      }
      case "tool-result":
        if (!part.preliminary) this.pieces.push(part);
        break;
      case "source":
        this.pieces.push(part);
    }
  }

  #begin(key: string, piece: Piece): Piece {
    this.pieces.push(piece);
    this.#open.set(key, piece);
    return piece;
  }
}

function merged(
  earlier: SharedV3ProviderMetadata | undefined,
  later: SharedV3ProviderMetadata | undefined,
): SharedV3ProviderMetadata | undefined {
  if (!earlier || !later) return later ?? earlier;
  const updated = Object.entries(later).map(([vendor, data]) => [vendor, { ...earlier[vendor], ...data }]);
  return { ...earlier, ...Object.fromEntries(updated) };
}
