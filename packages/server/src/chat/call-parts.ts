import type { CallResult, JournalRecord } from "@nonoka/core";
import {
  argumentsOf,
  type Call,
  isForAnswer,
  isObject,
  type PendingWait,
  resultOf,
  waitOf,
} from "@nonoka/core/internal";
import type { Audience } from "../customers/audience.js";
import type { Reply } from "./entries.js";
import type { ChatData, Chunk } from "./protocol.js";

/** What the client has been sent about one open call. */
interface Shown {
  /** Its parts stay in the message where they began, even if the user has written since. */
  reply: Reply;
  /** The arguments that its tool part has, if it has one. */
  input?: string | undefined;
  /** The id of the last wait that the client was told of. */
  waitId?: string;
  approval?: "asked" | "rejected" | undefined;
  pending?: ChatData["pending"] | undefined;
}

/** A wait that the page may answer. */
export interface Asked {
  pendingId: string;
  callId: string;
  reply: Reply;
  /** The position of the record with which it was shown. */
  seq: number;
}

type Emit = (reply: Reply, chunks: Iterable<Chunk>) => void;

/** Makes the chunks that show a run's calls, and what they wait for. */
export class CallParts {
  /** By pending id for an approval, and by call id for a tool that the page runs. */
  readonly asked: Map<string, Asked> = new Map();
  readonly #audience: Audience;
  readonly #emit: Emit;
  readonly #shown = new Map<Call, Shown>();
  /** A question is shown as the agent's words, and its answer as the user's. */
  readonly #questions = new WeakSet<Call>();

  constructor(audience: Audience, emit: Emit) {
    this.#audience = audience;
    this.#emit = emit;
  }

  /** Shows what a record has done to a call. A sub-agent is its parent's call: those inside it show only if they wait. */
  update(current: Reply, call: Call, record: JournalRecord): void {
    const isInConversation = call.origin.type === "model" && call.path.length === 0 && !this.#questions.has(call);
    const shown = this.#shown.get(call);
    if (record.type === "tool_waiting" && record.isQuestion) this.#questions.add(call);
    if (record.type === "tool_decided" && shown) this.#emit(shown.reply, this.#decided(call, shown, record.decision));
    // Not before it starts or waits: the client sends its answers only once every call that it sees is settled.
    if (record.type === "tool_started" && isInConversation) this.#on(current, call, this.#show);
    if (record.type === "tool_finished" && (shown || isInConversation)) this.#on(current, call, this.#finished);
  }

  /** For a run that has paused. */
  ask(current: Reply, calls: readonly Call[], seq: number): void {
    const waiting = calls.flatMap((call) => {
      const wait = waitOf(call);
      return isForAnswer(wait) && this.#shown.get(call)?.waitId !== wait.id ? [{ call, wait }] : [];
    });
    const asked = waiting.filter(({ wait }) => this.#isForPage(wait)).map(({ call }) => call);
    // In a step of their own, apart from the still open call that they are part of.
    const isInner = ({ path, origin }: Call): boolean => path.length > 0 || "parent" in origin;
    if (asked.some(isInner) && !asked.some((call) => this.#shown.has(call)))
      this.#emit(current, current.text.startStep());
    for (const { call, wait } of waiting) this.#on(current, call, (_, shown) => this.#ask(call, shown, wait, seq));
  }

  /** For calls whose results a rewind has dropped. */
  closeAll(): void {
    for (const [call, shown] of this.#shown) this.#emit(shown.reply, this.#close(call, shown));
  }

  #on(current: Reply, call: Call, make: (call: Call, shown: Shown) => Iterable<Chunk>): void {
    const shown = this.#shown.get(call) ?? { reply: current };
    if (!this.#shown.has(call)) current.openCalls++;
    this.#shown.set(call, shown);
    this.#emit(shown.reply, make.call(this, call, shown));
  }

  #isForPage(wait: PendingWait): boolean {
    return wait.kind !== "in_doubt" && !wait.isQuestion && this.#audience.isAsked(wait);
  }

  #inputOf(call: Call): unknown {
    return this.#audience.seesDetails(call.tool, call.id) ? argumentsOf(call) : {};
  }

  /** Without `providerExecuted`, the AI SDK gives the call to the page's `onToolCall`. */
  *#show(call: Call, shown: Shown, providerExecuted = true): Generator<Chunk> {
    const input = this.#inputOf(call);
    if (providerExecuted && shown.input === JSON.stringify(input)) return;
    shown.input = JSON.stringify(input);
    yield { type: "tool-input-available", toolCallId: call.id, toolName: call.tool, input, providerExecuted };
  }

  *#ask(call: Call, shown: Shown, wait: PendingWait, seq: number): Generator<Chunk> {
    const { id, kind, by, until: expiresAt } = wait;
    shown.waitId = id;
    yield* this.#settle(shown, "closed");
    if (wait.isQuestion && this.#audience.isAsked(wait)) {
      const args = argumentsOf(call);
      if (isObject(args) && typeof args.question === "string") yield* shown.reply.text.say(args.question);
      return yield { type: "data-question", id, data: { tool: call.tool, args } };
    }
    if (this.#isForPage(wait)) {
      this.asked.set(kind === "approval" ? id : call.id, { pendingId: id, callId: call.id, reply: shown.reply, seq });
      // The client must have the arguments that a decision is bound to.
      yield* this.#show(call, shown, kind === "approval");
      shown.approval = kind === "approval" ? "asked" : undefined;
      if (kind === "approval") return yield { type: "tool-approval-request", approvalId: id, toolCallId: call.id };
    }
    const reason = this.#audience.reasonOf(wait);
    shown.pending = { id, kind, by, expiresAt, tool: call.tool, args: this.#inputOf(call), reason, status: "pending" };
    yield { type: "data-pending", id, data: shown.pending };
  }

  *#decided(call: Call, shown: Shown, decision: JournalRecord<"tool_decided">["decision"]): Generator<Chunk> {
    yield* this.#settle(shown, decision);
    if (shown.approval !== "asked") return;
    shown.approval = decision === "approve" ? undefined : "rejected";
    if (decision !== "approve") return;
    // Shown anew: left as answered, the client would send the answer again each time that the run pauses.
    shown.input = undefined;
    yield* this.#show(call, shown);
  }

  *#settle(shown: Shown, status: ChatData["pending"]["status"]): Generator<Chunk> {
    if (shown.pending) yield { type: "data-pending", id: shown.pending.id, data: { ...shown.pending, status } };
    shown.pending = undefined;
  }

  *#finished(call: Call, shown: Shown): Generator<Chunk> {
    const { status, output } = resultOf(call) as CallResult;
    const part = { toolCallId: call.id, providerExecuted: true };
    const hasPart = shown.input !== undefined || (call.origin.type === "model" && call.path.length === 0);
    yield* this.#forget(call, shown);
    if (!hasPart || this.#questions.has(call)) return;
    if (shown.input === undefined) yield* this.#show(call, shown);
    if (shown.approval === "rejected") yield { type: "tool-output-denied", toolCallId: call.id };
    else if (status !== "ok")
      yield { type: "tool-output-error", ...part, errorText: this.#audience.isStaff ? output.text : status };
    else if (!this.#audience.seesDetails(call.tool, call.id))
      yield { type: "tool-output-available", ...part, output: null };
    else yield { type: "tool-output-available", ...part, output: output.json ? JSON.parse(output.text) : output.text };
  }

  *#close(call: Call, shown: Shown): Generator<Chunk> {
    yield* this.#forget(call, shown);
    if (shown.input !== undefined)
      yield { type: "tool-output-error", toolCallId: call.id, providerExecuted: true, errorText: "not_run" };
  }

  *#forget(call: Call, shown: Shown): Generator<Chunk> {
    this.#shown.delete(call);
    shown.reply.openCalls--;
    yield* this.#settle(shown, "closed");
  }
}
