import { type CallStatus, type JournalRecord, type PendingCall, type RunEvent, redact, textOf } from "@nonoka/core";
import { toolCallsOf } from "@nonoka/core/internal";
import { count, duration } from "../terminal/figures.js";
import { oneLine } from "../terminal/plain-text.js";
import type { Terminal, Tone } from "../terminal/terminal.js";

export const CALL_MARKS: Record<CallStatus, readonly [mark: string, tone: Tone]> = {
  ok: ["✓", "green"],
  error: ["✗", "red"],
  rejected: ["✗", "yellow"],
  not_run: ["-", "yellow"],
  unknown: ["?", "yellow"],
};

type CallRecord = Extract<JournalRecord, { callId: string }>;

/** Shows a run's events as they happen. */
export class Progress {
  /** The root's last reply, as it has been shown. */
  shownReply = "";
  readonly #terminal: Terminal;
  #streamed = "";
  readonly #calls = new Map<string, { args?: string | undefined; step?: string | undefined; startedAt?: number }>();
  /** Sub-agents' names, by the call that started each. */
  readonly #agents = new Map<string, string>();
  #steps: { done: number; total: number } | undefined;

  /** A resumed run's events do not say again what its `pending` calls are. */
  constructor(terminal: Terminal, pending: readonly PendingCall[]) {
    this.#terminal = terminal;
    for (const { callId, args, step } of pending) this.#calls.set(callId, { args: JSON.stringify(args), step });
  }

  show(event: RunEvent): void {
    if (event.type === "tool_progress") this.#line(event, `  ${this.#nameOf(event)}: ${brief(event.message)}`, "dim");
    else if (event.type === "warning") this.#terminal.warn(brief(event.message, 500));
    else if (!("seq" in event)) this.#showDelta(event);
    else if ("callId" in event) this.#showCall(event);
    else this.#showRecord(event);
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
        if (record.path?.length) this.#agents.set(String(record.path.at(-1)), record.agent);
        if (!record.plan) return;
        this.#steps = { done: 0, total: record.plan.steps.length };
        this.#line(record, `Plan: ${brief(record.plan.objective)} (${count(this.#steps.total, "step")})`, "bold");
        return;
      case "run_resumed":
        if (record.takeover) this.#line(record, "↻ taking over from a process that died", "yellow");
        return;
      case "model_replied":
        this.#showReply(record);
        return;
      case "model_failed":
        if (record.kind !== "aborted") this.#line(record, `✗ ${brief(modelFailure(record), 300)}`, "yellow");
        return;
      case "context_compacted":
        this.#line(
          record,
          `· compacted the context from ${record.tokensBefore} to ${record.tokensAfter} tokens`,
          "dim",
        );
        return;
      case "loop_steered":
        for (const { extension, feedback } of record.decisions)
          if (feedback) this.#line(record, `↩ ${extension}: ${brief(feedback, 300)}`, "yellow");
        return;
      case "step_skipped":
        this.#line(record, `- ${this.#tally()}${oneLine(record.step)} skipped: ${brief(record.reason)}`, "yellow");
    }
  }

  #showReply(record: JournalRecord<"model_replied">): void {
    const text = textOf(record.message);
    for (const call of toolCallsOf(record.message)) this.#calls.set(call.id, { args: call.arguments });
    if (record.path?.length) {
      if (text.trim()) this.#line(record, `says: ${brief(text, 200)}`, "dim");
      return;
    }
    // A provider may not stream, and middleware may have changed what it streamed.
    if (text !== this.#streamed) {
      if (this.#streamed) this.#terminal.erase();
      this.#terminal.quote(text);
    }
    this.shownReply = text;
    this.#streamed = "";
  }

  #showCall(record: CallRecord): void {
    const call = this.#calls.get(record.callId) ?? {};
    this.#calls.set(record.callId, call);
    if ("arguments" in record) call.args = record.arguments ?? call.args;
    if (record.type === "tool_requested") call.step = record.step;
    const name = this.#nameOf(record);

    if (record.type === "tool_started") {
      call.startedAt = record.at;
      const attempt = record.attempt > 1 ? ` (attempt ${record.attempt})` : "";
      this.#line(record, `→ ${name} ${brief(call.args ?? "")}`.trimEnd() + attempt, "cyan");
    }
    if (record.type === "tool_retrying") this.#line(record, `↻ ${name}: ${brief(record.reason)}`, "yellow");
    if (record.type === "tool_finished") {
      const [mark, tone] = CALL_MARKS[record.status];
      const took = call.startedAt === undefined ? "" : ` (${duration(record.at - call.startedAt)})`;
      const result = brief(record.output.text, record.status === "ok" ? 100 : 300);
      this.#line(record, `${mark} ${call.step ? this.#tally() : ""}${name}${took}${result && `: ${result}`}`, tone);
      this.#calls.delete(record.callId);
    }
  }

  #nameOf({ callId, tool }: { callId: string; tool: string }): string {
    const step = this.#calls.get(callId)?.step;
    return oneLine(step === undefined || step === tool ? tool : `${step} · ${tool}`);
  }

  /** Counts one more step as over. */
  #tally(): string {
    return this.#steps ? `[${++this.#steps.done}/${this.#steps.total}] ` : "";
  }

  #line({ path = [] }: RunEvent, text: string, tone: Tone): void {
    const child = path.at(-1);
    const speaker = child === undefined ? "" : `[${this.#agents.get(child) ?? "sub-agent"}] `;
    this.#terminal.note("  ".repeat(path.length) + speaker + text, tone);
  }
}

/** Some providers name the model themselves. */
function modelFailure({ model, message }: JournalRecord<"model_failed">): string {
  return message.startsWith(`${model}: `) ? message : `${model}: ${message}`;
}

/** Progress ends up in logs, so it holds no credentials. Only the start of a long text is looked at. */
function brief(text: string, length = 100): string {
  return oneLine(redact(text.slice(0, length * 10)), length);
}
