import type { AssistantMessage, CallResult, JournalRecord, RunEvent } from "@nonoka/core";
import {
  answerOf,
  argumentsOf,
  type Call,
  CallLog,
  isForAnswer,
  resultOf,
  sourcesOf,
  waitOf,
} from "@nonoka/core/internal";
import type { Audience } from "../customers/audience.js";

/** A chunk of the AI SDK's UI message stream. */
export type Chunk = { type: string } & Record<string, unknown>;

type Kind = "text" | "reasoning";

/** Turns the events of one run, from its first record on, into the chunks of one assistant message. */
export class UiMessage {
  readonly #audience: Audience;
  readonly #log = new CallLog();
  /** The calls of the root's replies in this run. Any other is shown only if it needs approval. */
  readonly #ofReplies = new WeakSet<Call>();
  /** The calls that the client has been sent, with the arguments that it has for each. */
  readonly #shown = new Map<Call, string>();
  /** The calls that it has been asked to approve, and what has been decided. */
  readonly #approvals = new Map<Call, "asked" | "rejected">();
  /** How much of the reply under way has been sent as deltas, and the part that they are going to. */
  #sent: Record<Kind, string> = { text: "", reasoning: "" };
  #part: { kind: Kind; id: string } | undefined;
  #parts = 0;
  #isInReply = false;
  #isInStep = false;
  /** The sources that the client has been sent, each by its address or else its title. */
  readonly #sources = new Set<string>();

  constructor(audience: Audience) {
    this.#audience = audience;
  }

  *chunksOf(event: RunEvent): Generator<Chunk> {
    for (const heard of this.#audience.hears(event)) yield* this.#add(heard);
  }

  *#add(event: RunEvent): Generator<Chunk> {
    // A sub-agent is its parent's tool call. Only those of its calls that wait for someone are shown.
    const isRoot = !event.path?.length;
    const calls = "seq" in event ? this.#log.add(event) : [];
    const [call] = calls;
    switch (event.type) {
      case "text_delta":
      case "reasoning_delta":
        if (isRoot) yield* this.#write(event.type === "text_delta" ? "text" : "reasoning", event.text);
        return;
      case "reset":
        if (isRoot) yield* this.#retract();
        return;
      case "model_replied":
        if (isRoot) for (const each of calls) this.#ofReplies.add(each);
        if (isRoot) yield* this.#reply(event);
        return;
      case "loop_steered":
        if (isRoot) yield* this.#replaceAnswer(event);
        return;
      case "tool_decided":
        return yield* this.#decided(call as Call, event);
      case "tool_started":
        if (call && this.#ofReplies.has(call)) yield* this.#show(call);
        return;
      case "tool_finished":
        if (call && (this.#shown.has(call) || this.#ofReplies.has(call))) yield* this.#finished(call);
        return;
      case "run_paused":
        return yield* this.#ask();
    }
  }

  *end(): Generator<Chunk> {
    yield* this.#endPart();
    if (this.#isInStep) yield { type: "finish-step" };
    this.#isInStep = false;
  }

  *#startStep(): Generator<Chunk> {
    yield* this.end();
    this.#isInStep = true;
    yield { type: "start-step" };
  }

  *#write(kind: Kind, delta: string): Generator<Chunk> {
    if (!this.#isInReply) yield* this.#startStep();
    this.#isInReply = true;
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

  /** The protocol cannot take text back, so the step that holds it is marked. */
  *#retract(): Generator<Chunk> {
    if (!this.#isInReply) return;
    yield* this.#endReply();
    yield { type: "data-retracted", data: {} };
  }

  /** Sends whatever did not come as deltas, which is all of it when the run is in another process. */
  *#reply({ message }: JournalRecord<"model_replied">): Generator<Chunk> {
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

  *#replaceAnswer({ decisions }: JournalRecord<"loop_steered">): Generator<Chunk> {
    const text = decisions.findLast((each) => each.replacementContent !== undefined)?.replacementContent;
    if (text === undefined) return;
    yield { type: "data-retracted", data: {} };
    yield* this.#write("text", text);
    yield* this.#endReply();
  }

  /** Not before the call starts or waits: the client sends its answers only once every call that it sees is settled. */
  *#show(call: Call): Generator<Chunk> {
    if (this.#shown.has(call)) return;
    this.#shown.set(call, JSON.stringify(this.#inputOf(call)));
    const { id: toolCallId, tool: toolName } = call;
    yield { type: "tool-input-available", toolCallId, toolName, input: this.#inputOf(call), providerExecuted: true };
  }

  #inputOf(call: Call): unknown {
    return this.#audience.seesDetails(call.tool, call.id) ? argumentsOf(call) : {};
  }

  /** An approval that is for someone else is only announced. */
  #isAsked(call: Call): boolean {
    const wait = waitOf(call);
    return wait?.kind === "approval" && this.#audience.isAsked(wait);
  }

  *#ask(): Generator<Chunk> {
    const calls = [...this.#log.open.values()];
    const approvals = calls.filter((call) => this.#isAsked(call));
    const isInner = ({ path, origin }: Call): boolean => path.length > 0 || "parent" in origin;
    // In a step of their own, apart from the still open call that they are part of.
    if (approvals.some(isInner) && !approvals.some((call) => this.#shown.has(call))) yield* this.#startStep();
    for (const call of calls) {
      const wait = waitOf(call);
      if (!isForAnswer(wait)) continue;
      const { id, kind, by, until: expiresAt } = wait;
      if (!this.#isAsked(call)) {
        const reason = this.#audience.reasonOf(wait);
        const data = { id, kind, by, expiresAt, tool: call.tool, args: this.#inputOf(call), reason };
        yield { type: "data-pending", id, data };
        continue;
      }
      // The client must have the arguments that a decision is bound to.
      if (this.#shown.get(call) !== JSON.stringify(this.#inputOf(call))) this.#shown.delete(call);
      yield* this.#show(call);
      this.#approvals.set(call, "asked");
      yield { type: "tool-approval-request", approvalId: id, toolCallId: call.id };
    }
  }

  *#decided(call: Call, { decision }: JournalRecord<"tool_decided">): Generator<Chunk> {
    if (!this.#approvals.delete(call)) return;
    if (decision === "reject" || decision === "expire") {
      this.#approvals.set(call, "rejected");
      return;
    }
    // Shown anew: left as answered, the client would send the answer again each time that the run pauses.
    this.#shown.delete(call);
    yield* this.#show(call);
  }

  *#finished(call: Call): Generator<Chunk> {
    const { id: toolCallId } = call;
    const { status, output } = resultOf(call) as CallResult;
    yield* this.#show(call);
    if (this.#approvals.get(call) === "rejected") yield { type: "tool-output-denied", toolCallId };
    else if (status !== "ok")
      yield { type: "tool-output-error", toolCallId, errorText: this.#audience.isStaff ? output.text : status };
    else if (!this.#audience.seesDetails(call.tool, toolCallId))
      yield { type: "tool-output-available", toolCallId, output: null };
    else
      yield { type: "tool-output-available", toolCallId, output: output.json ? JSON.parse(output.text) : output.text };
    this.#shown.delete(call);
    this.#approvals.delete(call);
  }
}
