import type { Citation, Json, ModelReply, ModelRequest, ReplyPart } from "@nonoka/core";
import { citationsOf } from "../citations.js";
import { CallAssembler } from "./call-assembler.js";
import type { ChatContentPart, ChatDelta, ReasoningDetail } from "./wire.js";

/** Puts a message together from its deltas. The SDK's own accumulator garbles some servers' streams. */
export class MessageAssembler {
  readonly calls = new CallAssembler();
  refusal = "";
  readonly #written = { text: "", reasoning: "" };
  readonly #details: ReasoningDetail[] = [];
  readonly #citations: Citation[] = [];
  readonly #onDelta: ModelRequest["onDelta"];
  #hasReasoningContent = false;
  #extra: Json | undefined;

  constructor(onDelta?: ModelRequest["onDelta"]) {
    this.#onDelta = onDelta;
  }

  add(delta: ChatDelta): void {
    this.#hasReasoningContent ||= typeof delta.reasoning_content === "string";
    this.#write("reasoning", delta.reasoning_content || delta.reasoning);
    this.#write("text", delta.content);
    this.refusal += delta.refusal ?? "";
    this.#citations.push(...citationsOf(delta.annotations));
    this.#extra = delta.extra_content ?? this.#extra;
    for (const detail of delta.reasoning_details ?? []) this.#addDetail(detail);
    for (const call of delta.tool_calls ?? []) this.calls.add(call);
  }

  message(): Pick<ModelReply, "content" | "opaque" | "boundToPrefix"> {
    const { text, reasoning } = this.#written;
    const content: ReplyPart[] = [];
    // The marker is opaque so that only the model that wrote the reasoning gets it back.
    if (this.#hasReasoningContent) content.push({ type: "reasoning", text: reasoning, opaque: "reasoning_content" });
    else if (reasoning) content.push({ type: "reasoning", text: reasoning });
    if (text) content.push({ type: "text", text, ...(this.#citations.length > 0 && { citations: this.#citations }) });
    const opaque = {
      ...(this.#extra && { extra_content: this.#extra }),
      ...(this.#details.length > 0 && { reasoning_details: this.#details }),
    };
    return {
      content: [...content, ...this.calls.parts()],
      ...(Object.keys(opaque).length > 0 && { opaque }),
      ...(this.#details.some((detail) => detail.format?.startsWith("anthropic")) && { boundToPrefix: true }),
    };
  }

  #write(type: "text" | "reasoning", content: string | ChatContentPart[] | null | undefined): void {
    if (Array.isArray(content)) {
      for (const part of content) {
        if (part.type === "thinking") this.#write("reasoning", part.thinking);
        else this.#write(type, part.text);
      }
    } else if (content && typeof content === "string") {
      this.#written[type] += content;
      this.#onDelta?.({ type, text: content });
    }
  }

  /** OpenRouter streams a block in pieces, its signature last, and wants it back whole. */
  #addDetail(piece: ReasoningDetail): void {
    const last = this.#details.at(-1);
    const field = piece.type === "reasoning.summary" ? "summary" : "text";
    const continues = last && last.type === piece.type && last.index === piece.index && !last.signature;
    if (!continues || piece.type === "reasoning.encrypted") this.#details.push({ ...piece });
    else Object.assign(last, piece, { [field]: (last[field] ?? "") + (piece[field] ?? "") });
  }
}
