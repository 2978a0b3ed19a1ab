import type { AssistantMessage, RunEvent } from "@nonoka/core";
import { answerOf, sourcesOf } from "@nonoka/core/internal";
import type { Chunk } from "./protocol.js";

type Kind = "text" | "reasoning";

/** Makes the chunks for the steps of one assistant message, and for what the model says in them. */
export class ReplyText {
  /** How much of the model's reply under way has been sent as deltas, and the part that they are going to. */
  #sent: Record<Kind, string> = { text: "", reasoning: "" };
  #part: { kind: Kind; id: string } | undefined;
  #parts = 0;
  #isInReply = false;
  #isInStep = false;
  /** The sources that the client has been sent, each by its address or else its title. */
  readonly #sources = new Set<string>();

  /** For an event of the root's. */
  chunksOf(event: RunEvent): Iterable<Chunk> {
    switch (event.type) {
      case "text_delta":
      case "reasoning_delta":
        return this.#write(event.type === "text_delta" ? "text" : "reasoning", event.text);
      case "reset":
      // What a process that has died was writing is lost.
      case "run_resumed":
        return this.#retract();
      case "model_replied":
        return this.#complete(event.message);
      case "loop_steered": {
        const text = event.decisions.findLast((each) => each.replacementContent !== undefined)?.replacementContent;
        return text === undefined ? [] : this.#replace(text);
      }
      case "handed_off":
        return [{ type: "data-handoff", data: { agent: event.to } }];
      default:
        return [];
    }
  }

  *startStep(): Generator<Chunk> {
    yield* this.endStep();
    this.#isInStep = true;
    yield { type: "start-step" };
  }

  *endStep(): Generator<Chunk> {
    yield* this.#endReply();
    if (this.#isInStep) yield { type: "finish-step" };
    this.#isInStep = false;
  }

  *#write(kind: Kind, delta: string): Generator<Chunk> {
    if (!this.#isInReply) yield* this.startStep();
    this.#isInReply = true;
    yield* this.#append(kind, delta);
  }

  /** Whole text that no model call is writing, in the step that is open. */
  *say(text: string): Generator<Chunk> {
    yield* this.#append("text", text);
    yield* this.#endReply();
  }

  /** The protocol cannot take text back, so the step that holds it is marked. */
  *#retract(): Generator<Chunk> {
    if (!this.#isInReply) return;
    yield* this.#endReply();
    yield { type: "data-retracted", data: {} };
  }

  *#replace(text: string): Generator<Chunk> {
    yield { type: "data-retracted", data: {} };
    yield* this.#write("text", text);
    yield* this.#endReply();
  }

  /** Sends whatever did not come as deltas, which is all of it when the run is in another process. */
  *#complete(message: AssistantMessage): Generator<Chunk> {
    const answer = answerOf(message);
    // Deltas do not say whether they are commentary, so any that were are taken back, and sent as reasoning.
    if (!answer.startsWith(this.#sent.text)) yield* this.#retract();
    const streamed = this.#sent.reasoning;
    const hasAnswer = message.content.some((part) => part.type === "text" && !part.commentary && part.text);
    for (const part of message.content) {
      const isCommentary = part.type === "text" && part.commentary && hasAnswer && !streamed.includes(part.text);
      if (isCommentary || (part.type === "reasoning" && !streamed)) yield* this.#write("reasoning", part.text);
      if (part.type === "reasoning" && part.vendorTool) yield { type: "data-vendor-tool", data: part.vendorTool };
    }
    yield* this.#write("text", answer.slice(this.#sent.text.length));
    yield* this.#endReply();
    yield* this.#cite(message);
  }

  *#append(kind: Kind, delta: string): Generator<Chunk> {
    if (!delta) return;
    if (this.#part?.kind !== kind) {
      yield* this.#endPart();
      this.#part = { kind, id: String(this.#parts++) };
      yield { type: `${kind}-start`, id: this.#part.id };
    }
    this.#sent[kind] += delta;
    yield { type: `${kind}-delta`, id: this.#part.id, delta };
  }

  *#endPart(): Generator<Chunk> {
    if (this.#part) yield { type: `${this.#part.kind}-end`, id: this.#part.id };
    this.#part = undefined;
  }

  *#endReply(): Generator<Chunk> {
    yield* this.#endPart();
    this.#sent = { text: "", reasoning: "" };
    this.#isInReply = false;
  }

  /** A front end makes a link of a `source-url`, so only a web address is sent as one. */
  *#cite(message: AssistantMessage): Generator<Chunk> {
    for (const { url, title } of sourcesOf(message)) {
      const key = url ?? title ?? "";
      if (this.#sources.has(key)) continue;
      const sourceId = `source-${this.#sources.add(key).size}`;
      yield url && /^https?:\/\//i.test(url)
        ? { type: "source-url", sourceId, url, title }
        : { type: "source-document", sourceId, mediaType: "application/octet-stream", title: title ?? key };
    }
  }
}
