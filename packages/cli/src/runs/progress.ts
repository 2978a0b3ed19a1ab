import { type CallStatus, type JournalRecord, type PendingCall, type RunEvent, redact, textOf } from "@nonoka/core";
import {
  answerOf,
  type Call,
  CallLog,
  type CallRecord,
  commentaryOf,
  type SentMessage,
  stepOf,
  threadOf,
  vendorToolsOf,
} from "@nonoka/core/internal";
import { count, duration } from "../terminal/figures.js";
import { oneLine } from "../terminal/plain-text.js";
import type { Terminal, Tone } from "../terminal/terminal.js";
import { type VendorToolUse, vendorToolLine } from "./research.js";
import { callName, describeWait, hasArguments, hasStartedSession, isBookkeeping, isWait } from "./steps.js";
import { BAD_REPLY, describeCompaction, describeHandoff, describeMessage, describeRewind } from "./wording.js";

export const CALL_MARKS: Record<CallStatus, readonly [mark: string, tone: Tone]> = {
  ok: ["✓", "green"],
  error: ["✗", "red"],
  rejected: ["✗", "yellow"],
  not_run: ["-", "yellow"],
  unknown: ["?", "yellow"],
};

/** Shows a run's events as they happen. */
export class Progress {
  /** The root's last reply, as it has been shown. */
  shownReply = "";
  needsWorker = false;
  readonly vendorTools: VendorToolUse[] = [];
  readonly #terminal: Terminal;
  #streamed = "";
  readonly #openSteps: ReadonlyMap<string, string>;
  readonly #log: CallLog;
  readonly #startedAt = new WeakMap<Call, number>();
  /** The agents that sub-agents have handed off to, by thread. */
  readonly #speakers = new Map<string, string>();
  /** The positions of the messages that have been shown. */
  readonly #messages = new Set<number>();
  #steps: { done: number; total: number } | undefined;

  /** A resumed run's events do not say again what its `pending` calls are, or the keys of its `openSteps`. */
  constructor(terminal: Terminal, pending: readonly PendingCall[], openSteps: ReadonlyMap<string, string>) {
    this.#openSteps = openSteps;
    this.#terminal = terminal;
    this.#log = new CallLog(pending);
  }

  show(event: RunEvent): void {
    if (event.type === "tool_progress")
      this.#line(event, `  ${nameOf(this.#log.open.get(event.callId), event.tool)}: ${brief(event.message)}`, "dim");
    else if (event.type === "warning") this.#terminal.warn(brief(event.message, 500));
    else if (!("seq" in event)) this.#showDelta(event);
    else {
      const [call] = this.#log.add(event);
      if (call && "callId" in event) this.#showCall(event, call);
      else this.#showRecord(event);
    }
  }

  /** Sub-agents may speak at the same time, so each one's reply is shown when it is whole. */
  #showDelta(event: RunEvent): void {
    if (event.path?.length) return;
    if (event.type === "reasoning_delta") this.#terminal.stream(event.text, "reasoning");
    if (event.type === "text_delta") {
      this.#streamed += event.text;
      this.#terminal.stream(event.text, "text");
    }
    if (event.type === "reset") {
      this.#streamed = "";
      this.#terminal.erase();
      this.#line(event, "↻ the reply broke off, and its text is void", "yellow");
    }
  }

  #showRecord(record: JournalRecord): void {
    switch (record.type) {
      case "run_started":
        if (record.paradigm === "workflow" && !record.path?.length)
          this.#line(record, `Workflow: ${oneLine(record.agent)}`, "bold");
        if (record.prompt && record.received !== undefined)
          this.#showMessage(record, { seq: record.received, message: record.prompt });
        if (record.active && record.active !== record.agent)
          this.#line(record, `⇄ ${oneLine(record.active)} answers`, "bold");
        if (!record.plan) return;
        this.#steps = { done: 0, total: record.plan.steps.length };
        this.#line(record, `Plan: ${brief(record.plan.objective)} (${count(this.#steps.total, "step")})`, "bold");
        return;
      case "run_resumed":
        if (record.takeover) this.#line(record, "↻ taking over from a process that died", "yellow");
        return;
      case "run_continued":
        this.#line(record, "↻ beginning its next round", "dim");
        return;
      case "event_received":
        this.#line(record, `← event ${oneLine(record.name, 200)}`, "cyan");
        return;
      case "message_received":
        this.#showMessage(record, record);
        return;
      case "messages_delivered":
        for (const sent of record.messages) this.#showMessage(record, sent);
        return;
      case "handed_off":
        this.#line(record, describeHandoff(record.from, record.to), "bold");
        this.#speakers.set(threadOf(record), record.to);
        return;
      case "history_rewound":
        this.#line(record, describeRewind(record.from), "yellow");
        return;
      case "model_replied":
        this.#showReply(record);
        return;
      case "model_failed":
        if (record.kind !== "aborted") this.#line(record, `✗ ${brief(modelFailure(record), 300)}`, "yellow");
        return;
      case "context_compacted":
        this.#line(record, `· ${describeCompaction(record.reason, record)}`, "dim");
        return;
      case "loop_steered":
        for (const { extension, feedback } of record.decisions)
          if (feedback) this.#line(record, `↩ ${extension}: ${brief(feedback, 300)}`, "yellow");
        return;
      case "step_skipped":
        this.#line(record, `- ${this.#tally()}${oneLine(record.step)} skipped: ${brief(record.reason)}`, "yellow");
    }
  }

  /** When it comes or, if that was before this run was followed, when the model gets it. */
  #showMessage(record: JournalRecord, { seq, message }: SentMessage): void {
    if (this.#messages.has(seq)) return;
    this.#messages.add(seq);
    const text = brief(textOf(message), 300);
    if (record.type === "message_received") this.#line(record, describeMessage(text, message.source), "cyan");
    else this.#line(record, `· now reading: ${text}`, "dim");
  }

  #showReply(record: JournalRecord<"model_replied">): void {
    const text = answerOf(record.message);
    const commentary = commentaryOf(record.message);
    const uses = vendorToolsOf(record.message);
    this.vendorTools.push(...uses);
    const showUses = (): void => {
      for (const use of uses) this.#line(record, vendorToolLine(use, 100), "cyan");
    };
    if (record.path?.length) {
      showUses();
      if (text.trim()) this.#line(record, `says: ${brief(text, 200)}`, "dim");
      return;
    }
    // A provider may not stream, middleware may have changed what it streamed, and a stream does not mark commentary.
    const isShown = text === this.#streamed;
    const isBlank = !isShown && (!this.#streamed || this.#terminal.erase());
    if (commentary && isBlank) this.#terminal.stream(commentary, "reasoning");
    showUses();
    if (commentary && !isShown && !isBlank) this.#line(record, "· without its commentary:", "dim");
    if (!isShown) this.#terminal.quote(text);
    this.shownReply = text;
    this.#streamed = "";
  }

  #showCall(record: CallRecord, call: Call): void {
    // The answer to a question has been shown as the user's message.
    const isAnswered = record.type === "tool_finished" && this.#messages.has(record.tookMessage ?? -1);
    if (isBookkeeping(call.tool) || isAnswered) return;
    const name = callName(stepOf(call) ?? this.#openSteps.get(call.id), call.tool);
    if (isWait(call.tool)) {
      this.#showWait(record, name);
      return;
    }
    if (record.type === "tool_started") {
      this.#startedAt.set(call, record.at);
      const attempt = call.attempts > 1 ? ` (attempt ${call.attempts})` : "";
      this.#line(
        record,
        `→ ${name} ${hasArguments(call.tool) ? brief(call.arguments) : ""}`.trimEnd() + attempt,
        "cyan",
      );
    }
    if (call.state.status === "requested" && call.state.reason)
      this.#line(record, `↻ ${name}: ${brief(call.state.reason)}`, "yellow");
    if (call.state.status === "finished") {
      const { status, output } = call.state.result;
      this.needsWorker ||= status === "ok" && hasStartedSession(call.tool, output);
      const [mark, tone] = CALL_MARKS[status];
      const startedAt = this.#startedAt.get(call);
      const took = startedAt === undefined ? "" : ` (${duration(record.at - startedAt)})`;
      const result = brief(output.text, status === "ok" ? 100 : 300);
      this.#line(record, `${mark} ${stepOf(call) ? this.#tally() : ""}${name}${took}${result && `: ${result}`}`, tone);
    }
  }

  #showWait(record: CallRecord, name: string): void {
    if (record.type === "tool_waiting") this.#line(record, `◷ ${name} ${describeWait(record)}`, "yellow");
    if (record.type !== "tool_finished") return;
    const [mark, tone] = CALL_MARKS[record.status];
    const isSlept = record.status === "ok" && record.tool === "w.sleep";
    const outcome = record.expired
      ? "no event came in time"
      : isSlept
        ? "its time has come"
        : brief(record.output.text);
    this.#line(record, `${record.expired ? "◷" : mark} ${name}: ${outcome}`, record.expired ? "yellow" : tone);
  }

  /** Counts one more step as over. */
  #tally(): string {
    return this.#steps ? `[${++this.#steps.done}/${this.#steps.total}] ` : "";
  }

  #line({ path = [] }: RunEvent, text: string, tone: Tone): void {
    const thread = threadOf({ path });
    const agent = this.#speakers.get(thread) ?? this.#log.open.get(thread)?.subAgent ?? "sub-agent";
    const speaker = path.length > 0 ? `[${agent}] ` : "";
    this.#terminal.note("  ".repeat(path.length) + speaker + text, tone);
  }
}

function nameOf(call: Call | undefined, tool: string): string {
  return callName(call && stepOf(call), tool);
}

/** Some providers name the model themselves. */
function modelFailure({ model, kind, message }: JournalRecord<"model_failed">): string {
  if (kind === "bad_reply") return `${model} ${BAD_REPLY}: ${message}`;
  return message.startsWith(`${model}: `) ? message : `${model}: ${message}`;
}

/** Progress ends up in logs, so it holds no credentials. Only the start of a long text is looked at. */
function brief(text: string, length = 100): string {
  return oneLine(redact(text.slice(0, length * 10)), length);
}
