import type { JournalRecord, RunEvent } from "@nonoka/core";
import { argumentsOf, toolCallsOf } from "@nonoka/core/internal";

/** A chunk of the AI SDK's UI message stream. */
export type Chunk = { type: string } & Record<string, unknown>;

type Kind = "text" | "reasoning";

interface OpenCall {
  tool: string;
  input: unknown;
  isShown: boolean;
  isRejected?: boolean;
}

/** Turns the events of one run, from its first record on, into the chunks of one assistant message. */
export class UiMessage {
  readonly #calls = new Map<string, OpenCall>();
  readonly #waiting = new Map<string, JournalRecord<"tool_waiting">>();
  /** How much of the reply under way has been sent as deltas, and the part that they are going to. */
  #sent: Record<Kind, string> = { text: "", reasoning: "" };
  #part: { kind: Kind; id: string } | undefined;
  #parts = 0;
  #isInReply = false;
  #isInStep = false;

  *chunksOf(event: RunEvent): Generator<Chunk> {
    // A sub-agent is its parent's tool call. Only those of its calls that wait for someone are shown.
    const isRoot = !event.path?.length;
    switch (event.type) {
      case "text_delta":
      case "reasoning_delta":
        if (isRoot) yield* this.#write(event.type === "text_delta" ? "text" : "reasoning", event.text);
        return;
      case "reset":
        if (isRoot) yield* this.#retract();
        return;
      case "model_replied":
        if (isRoot) yield* this.#reply(event);
        return;
      case "loop_steered":
        if (isRoot) yield* this.#replaceAnswer(event);
        return;
      case "tool_waiting":
        this.#waiting.set(event.pendingId, event);
        return;
      case "tool_decided":
        return yield* this.#decided(event);
      case "tool_started":
        return yield* this.#show(event.callId);
      case "tool_finished":
        return yield* this.#finished(event);
      case "run_paused":
        return yield* this.#ask(event.pending);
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
    const whole = (kind: Kind): string => message.content.map((part) => (part.type === kind ? part.text : "")).join("");
    if (!whole("text").startsWith(this.#sent.text)) yield* this.#retract();
    if (!this.#sent.reasoning) yield* this.#write("reasoning", whole("reasoning"));
    yield* this.#write("text", whole("text").slice(this.#sent.text.length));
    yield* this.#endReply();
    for (const call of toolCallsOf(message))
      this.#calls.set(call.id, { tool: call.name, input: argumentsOf(call), isShown: false });
  }

  *#replaceAnswer({ decisions }: JournalRecord<"loop_steered">): Generator<Chunk> {
    const text = decisions.findLast((each) => each.replacementContent !== undefined)?.replacementContent;
    if (text === undefined) return;
    yield { type: "data-retracted", data: {} };
    yield* this.#write("text", text);
    yield* this.#endReply();
  }

  /** Not before the call starts or waits: the client sends its answers only once every call that it sees is settled. */
  *#show(toolCallId: string): Generator<Chunk> {
    const call = this.#calls.get(toolCallId);
    if (!call || call.isShown) return;
    call.isShown = true;
    yield { type: "tool-input-available", toolCallId, toolName: call.tool, input: call.input, providerExecuted: true };
  }

  *#ask(pendingIds: readonly string[]): Generator<Chunk> {
    const waiting = pendingIds.flatMap((id) => this.#waiting.get(id) ?? []);
    const approvals = waiting.filter(({ kind }) => kind === "approval");
    const isNew = ({ callId }: { callId: string }): boolean => !this.#calls.get(callId)?.isShown;
    // In a step of their own, apart from the still open call that started the sub-agent.
    if (approvals.some((each) => each.path?.length) && approvals.every(isNew)) yield* this.#startStep();
    for (const record of waiting) {
      const { callId, pendingId: id, kind, tool, reason } = record;
      // As the record has them, since that is what a decision is bound to.
      const input = argumentsOf(record);
      if (kind !== "approval") {
        yield { type: "data-pending", id, data: { id, kind, tool, args: input, reason } };
        continue;
      }
      const isShown = !isNew(record) && JSON.stringify(this.#calls.get(callId)?.input) === JSON.stringify(input);
      this.#calls.set(callId, { tool, input, isShown });
      yield* this.#show(callId);
      yield { type: "tool-approval-request", approvalId: id, toolCallId: callId };
    }
  }

  *#decided({ callId, pendingId, decision, arguments: edited }: JournalRecord<"tool_decided">): Generator<Chunk> {
    const call = this.#calls.get(callId);
    const wasApproval = this.#waiting.get(pendingId)?.kind === "approval";
    this.#waiting.delete(pendingId);
    if (!call?.isShown || !wasApproval) return;
    call.isRejected = decision === "reject";
    if (call.isRejected) return;
    // Shown anew: left as answered, the client would send the answer again each time that the run pauses.
    call.isShown = false;
    if (edited !== undefined) call.input = argumentsOf({ arguments: edited });
    yield* this.#show(callId);
  }

  *#finished({ callId: toolCallId, status, output }: JournalRecord<"tool_finished">): Generator<Chunk> {
    const call = this.#calls.get(toolCallId);
    if (!call) return;
    yield* this.#show(toolCallId);
    this.#calls.delete(toolCallId);
    if (call.isRejected) yield { type: "tool-output-denied", toolCallId };
    else if (status !== "ok") yield { type: "tool-output-error", toolCallId, errorText: output.text };
    else
      yield { type: "tool-output-available", toolCallId, output: output.json ? JSON.parse(output.text) : output.text };
  }
}
