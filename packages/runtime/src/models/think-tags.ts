import type { Citation, ModelDelta, ModelReply, ReplyPart } from "@nonoka/core";

const OPEN = "<think>";
const CLOSE = "</think>";

type OnDelta = (delta: ModelDelta) => void;

/** Local reasoning models open their text with a `<think>` block, whatever they are told. It is reasoning, not the answer. */
export function withThinkingApart(reply: ModelReply): ModelReply {
  const at = reply.content.findIndex(({ type }) => type === "text");
  const part = reply.content[at];
  if (part?.type !== "text" || !part.text.trimStart().startsWith(OPEN)) return reply;
  const written = { reasoning: "", text: "" };
  const splitter = new ThinkingSplitter(({ type, text }) => {
    written[type] += text;
  });
  splitter.add({ type: "text", text: part.text });
  splitter.end();
  const parts: ReplyPart[] = [];
  if (written.reasoning.trim()) parts.push({ type: "reasoning", text: written.reasoning.trim() });
  const removed = part.text.length - written.text.length;
  const citations = part.citations?.map((citation) => shifted(citation, removed));
  if (written.text) parts.push({ ...part, text: written.text, ...(citations && { citations }) });
  return { ...reply, content: reply.content.toSpliced(at, 1, ...parts) };
}

function shifted({ start, end, ...source }: Citation, by: number): Citation {
  return start === undefined || end === undefined || start < by
    ? source
    : { ...source, start: start - by, end: end - by };
}

/** Does the same to a stream, in which a tag may be cut anywhere. */
export class ThinkingSplitter {
  readonly #onDelta: OnDelta;
  #place: "start" | "thinking" | "gap" | "answer" = "start";
  /** Text that may turn out to be the beginning of a tag. */
  #held = "";

  constructor(onDelta: OnDelta) {
    this.#onDelta = onDelta;
  }

  add(delta: ModelDelta): void {
    if (delta.type !== "text" || this.#place === "answer") {
      this.#onDelta(delta);
      return;
    }
    this.#held += delta.text;
    if (this.#place === "start") this.#lookForOpening();
    if (this.#place === "thinking") this.#lookForClosing();
    if (this.#place === "gap") this.#skipBlanks();
  }

  end(): void {
    this.#pass(this.#place === "thinking" ? "reasoning" : "text", this.#held.length);
  }

  #lookForOpening(): void {
    const start = this.#held.trimStart();
    if (start.startsWith(OPEN)) {
      this.#held = start.slice(OPEN.length);
      this.#place = "thinking";
    } else if (!OPEN.startsWith(start)) {
      this.#beginAnswer();
    }
  }

  #lookForClosing(): void {
    const closing = this.#held.indexOf(CLOSE);
    if (closing >= 0) {
      this.#pass("reasoning", closing);
      this.#held = this.#held.slice(CLOSE.length);
      this.#place = "gap";
      return;
    }
    const bracket = this.#held.lastIndexOf("<");
    this.#pass("reasoning", bracket >= 0 && CLOSE.startsWith(this.#held.slice(bracket)) ? bracket : this.#held.length);
  }

  #skipBlanks(): void {
    this.#held = this.#held.trimStart();
    if (this.#held) this.#beginAnswer();
  }

  #beginAnswer(): void {
    this.#place = "answer";
    this.end();
  }

  #pass(type: ModelDelta["type"], length: number): void {
    if (length > 0) this.#onDelta({ type, text: this.#held.slice(0, length) });
    this.#held = this.#held.slice(length);
  }
}
