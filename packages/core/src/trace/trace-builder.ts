import type { Json } from "../json/json.js";
import { type AssistantMessage, textOf } from "../messages/message.js";
import { answerOf, commentaryOf, sourcesOf, vendorToolsOf } from "../messages/reply.js";
import { addSpend, emptyUsage, type Spend, type Usage } from "../models/usage.js";
import { argumentsOf } from "../session/arguments.js";
import { type Call, parentOf, threadOf } from "../session/call.js";
import { CallLog } from "../session/call-log.js";
import type { RunStatus } from "../session/outcome.js";
import type { CallRecord, JournalRecord, RecordType, ToolOutput } from "../session/records.js";
import { MessageQueue } from "./message-queue.js";
import type { Trace, TraceSpan } from "./trace.js";

const STATUS_AT_REST: Partial<Record<RecordType, RunStatus>> = { run_paused: "paused", run_waiting: "waiting" };

type Opening = Pick<TraceSpan, "kind" | "name"> & Partial<TraceSpan>;

/**
 * Turns records into a trace, one at a time. It may begin anywhere in a journal, and spans whose parents began
 * earlier then have none. Nothing is redacted here: pass what leaves the process through `redact`.
 */
export class TraceBuilder {
  readonly trace: Trace;
  /** A message has no span until the model is given it. */
  readonly queue = new MessageQueue();
  /** By thread: the id of the call that started it, or "" for the root. */
  readonly #runs = new Map<string, TraceSpan>();
  readonly #turns = new Map<string, TraceSpan>();
  /** The calls that each turn still waits for. */
  readonly #batches = new Map<string, Set<string>>();
  /** By call id. */
  readonly #calls = new Map<string, TraceSpan>();
  readonly #waits = new Map<string, TraceSpan>();
  /** The agent that speaks, by thread. */
  readonly #agents = new Map<string, string>();
  readonly #log = new CallLog();
  #lastAt: number | undefined;

  constructor(sessionId: string) {
    this.trace = { sessionId, status: "running", usage: emptyUsage(), usageByModel: {}, spans: [] };
  }

  add(record: JournalRecord): void {
    const calls = this.#log.add(record);
    if ("callId" in record) this.#addCallRecord(record, calls[0] as Call);
    else if (record.type.startsWith("run_")) this.#addRunRecord(record);
    else this.#addTurnRecord(record, calls);
    this.queue.add(record);
    this.#lastAt = record.at;
  }

  #addRunRecord(record: JournalRecord): void {
    const thread = threadOf(record);
    if (record.type === "run_started") {
      const { agent, paradigm, prompt, plan, input } = record;
      this.#agents.set(thread, record.active ?? agent);
      const details = {
        paradigm,
        task: prompt ? textOf(prompt) : plan?.objective,
        ...(input !== undefined && { input }),
        ...(record.received !== undefined && { sentAt: this.queue.sentAt(record.received) }),
      };
      this.#runs.set(
        thread,
        this.#open(record, { kind: "run", name: agent, parentId: this.#calls.get(thread)?.id, details }),
      );
    }
    const run = this.#runs.get(thread);
    if (record.type === "run_resumed" && record.takeover) {
      this.#open(record, {
        kind: "takeover",
        name: "takeover",
        parentId: run?.id,
        start: this.#lastAt ?? record.at,
        end: record.at,
      });
    }
    if (record.type === "run_continued")
      this.#mark(record, { kind: "continuation", name: "continued", details: { input: record.input } });
    const ended = record.type === "run_ended" ? record : undefined;
    const status = ended?.status ?? STATUS_AT_REST[record.type] ?? "running";
    if (run && ended?.output) run.details.result = resultOf(ended.output);
    if (ended) this.#closeTurn(record);
    // A sub-agent that has failed its step stays open for a resume, so it has no record of its own to say so.
    const { step, message } = ended?.termination ?? {};
    const failed =
      step === undefined || run?.details.paradigm !== "plan"
        ? undefined
        : [...this.#calls.values()].find(({ details }) => details.step === step);
    if (failed)
      Object.assign(failed, { status: "error", end: record.at, details: { ...failed.details, result: message } });
    if (run)
      Object.assign(run, { status, end: ended?.at }, { details: { ...run.details, termination: ended?.termination } });
    if (thread === "") Object.assign(this.trace, { status, termination: ended?.termination });
  }

  #addTurnRecord(record: JournalRecord, calls: readonly Call[]): void {
    switch (record.type) {
      case "model_replied": {
        const turn = this.#addModelCall(
          record,
          record.spend.model,
          record.finish,
          record.spend,
          detailsOf(record.message),
        );
        this.#batches.set(threadOf(record), new Set(calls.map(({ id }) => id)));
        for (const call of calls) this.#openCall(record, call, turn?.id);
        return;
      }
      case "model_failed":
        this.#addModelCall(record, record.model, record.kind, record.spend, { error: record.message });
        return;
      case "aside_replied":
        this.#addModelCall(record, record.spend.model, "stop", record.spend, {
          text: record.text,
          point: record.point,
        });
        return;
      case "context_compacted": {
        const { reason, tokensBefore, tokensAfter } = record;
        this.#mark(record, {
          kind: "compaction",
          name: "compaction",
          status: reason,
          details: { tokensBefore, tokensAfter },
        });
        return;
      }
      case "event_received":
        this.#mark(record, { kind: "event", name: record.name, start: record.sentAt, details: { data: record.data } });
        return;
      case "messages_delivered":
        for (const [index, { seq, message }] of record.messages.entries()) {
          const details = { text: textOf(message), source: message.source, sentAt: this.queue.sentAt(seq) };
          this.#mark(record, { id: `event-${record.seq}-${index}`, kind: "event", name: "message", details });
        }
        return;
      case "handed_off":
        this.#agents.set(threadOf(record), record.to);
        this.#mark(record, { kind: "handoff", name: record.to, details: { from: record.from } });
        return;
      case "history_rewound":
        this.#open(record, { kind: "rewind", name: "rewind", end: record.at, details: { from: record.from } });
        return;
      case "step_skipped":
        this.#mark(record, {
          kind: "tool",
          name: record.step,
          status: "skipped",
          details: { step: record.step, result: record.reason },
        });
        return;
      case "loop_steered":
        for (const [index, { extension, state: _, ...decision }] of record.decisions.entries()) {
          if (Object.keys(decision).length === 0) continue;
          const details = decision as TraceSpan["details"];
          this.#mark(record, {
            id: `decision-${record.seq}-${index}`,
            kind: "decision",
            name: extension,
            status: record.point,
            details,
          });
        }
        if (record.point === "beforeFinalAnswer") this.#closeTurn(record);
    }
  }

  #addCallRecord(record: CallRecord, call: Call): void {
    const span = this.#calls.get(call.id) ?? this.#openCall(record, call, parentOf(call) ?? this.#parentOf(record)?.id);
    const { details } = span;
    if ("arguments" in record && record.arguments !== undefined) details.args = argumentsOf(call) as Json;

    // Whatever next happens to a call ends its wait.
    const wait = this.#waits.get(record.callId);
    this.#waits.delete(record.callId);
    if (wait) wait.end = record.at;
    if (wait && record.type === "tool_decided")
      Object.assign(wait, { status: record.decision, details: { ...wait.details, by: record.by } });

    if (call.repeats) details.repeats = call.repeats.callId;
    if (record.type === "tool_retrying") details.retried = record.reason;
    if (record.type === "tool_started") {
      // Until now it was only queued behind the calls before it.
      if (span.status === undefined) span.start = record.at;
      Object.assign(span, { status: "running", end: undefined });
      details.attempts = record.attempt;
      // A step whose sub-agent failed was given that error, and is now resumed.
      if ("result" in details) delete details.result;
    }
    if (record.type === "tool_waiting") {
      span.status = "waiting";
      const opening = {
        id: record.pendingId,
        parentId: span.id,
        name: record.kind,
        details: {
          reason: record.reason,
          for: record.by,
          until: record.until,
          event: record.event,
          isQuestion: record.isQuestion,
        },
      };
      this.#waits.set(record.callId, this.#open(record, { kind: "wait", ...opening }));
    }
    if (record.type === "tool_finished") {
      const { status, effect, output, receipt, notes } = record;
      Object.assign(span, { status, end: record.at });
      Object.assign(details, {
        result: resultOf(output),
        expired: record.expired,
        effect,
        receipt,
        // A note may quote edited arguments, and they can be redacted only as data.
        notes: call.edited ? notes?.map((note) => note.replace(call.arguments, "those in args")) : notes,
        attachments: output.media?.length,
      });
      this.#calls.delete(record.callId);
      const batch = this.#batches.get(threadOf(record));
      if (batch?.delete(record.callId) && batch.size === 0) this.#closeTurn(record);
      // A sub-agent that was stopped has no record of its own end.
      for (const open of [this.#runs.get(record.callId), this.#turns.get(record.callId)]) {
        if (open && open.end === undefined)
          Object.assign(open, { end: record.at }, open.kind === "run" && { status: "cancelled" });
      }
    }
  }

  /** Returns the turn that the call belongs to. */
  #addModelCall(
    record: JournalRecord,
    model: string,
    status: string,
    spend: Spend | undefined,
    details: TraceSpan["details"],
  ): TraceSpan | undefined {
    const thread = threadOf(record);
    const run = this.#runs.get(thread);
    const start = record.at - (spend?.ms ?? 0);
    if (!this.#turns.has(thread) && record.type !== "aside_replied") {
      const turns = run && Number(run.details.turns ?? 0) + 1;
      if (run) run.details.turns = turns;
      this.#turns.set(
        thread,
        this.#open(record, { kind: "turn", name: turns ? `turn ${turns}` : "turn", parentId: run?.id, start }),
      );
    }
    this.#mark(record, {
      kind: "model",
      name: model,
      status,
      start,
      details: { agent: this.#agents.get(thread), ...details, ...spend?.usage, costUsd: spend?.costUsd },
    });
    if (spend) for (const total of [this.trace.usage, this.#usageOf(model)]) addSpend(total, spend);
    return this.#turns.get(thread);
  }

  #usageOf(model: string): Usage {
    this.trace.usageByModel[model] ??= emptyUsage();
    return this.trace.usageByModel[model];
  }

  #openCall(record: JournalRecord, call: Call, parentId: string | undefined): TraceSpan {
    const { id, tool, origin } = call;
    const span = this.#open(record, { id, kind: "tool", name: tool, parentId });
    if (call.arguments) span.details.args = argumentsOf(call) as Json;
    if ("step" in origin) span.details.step = origin.step;
    if ("point" in origin) Object.assign(span.details, { point: origin.point, extension: origin.extension });
    this.#calls.set(id, span);
    return span;
  }

  #closeTurn(record: JournalRecord): void {
    const turn = this.#turns.get(threadOf(record));
    if (turn) turn.end = record.at;
    this.#turns.delete(threadOf(record));
  }

  #parentOf(record: JournalRecord): TraceSpan | undefined {
    return this.#turns.get(threadOf(record)) ?? this.#runs.get(threadOf(record));
  }

  /** A span that is over by the time that it is recorded. */
  #mark(record: JournalRecord, opening: Opening): void {
    this.#open(record, { parentId: this.#parentOf(record)?.id, end: record.at, ...opening });
  }

  #open({ seq, at }: JournalRecord, opening: Opening): TraceSpan {
    const span = { id: `${opening.kind}-${seq}`, seq, start: at, details: {}, ...opening };
    this.trace.spans.push(span);
    return span;
  }
}

function detailsOf(reply: AssistantMessage): TraceSpan["details"] {
  const beside = { commentary: commentaryOf(reply), vendorTools: vendorToolsOf(reply), sources: sourcesOf(reply) };
  return {
    text: answerOf(reply),
    ...Object.fromEntries(Object.entries(beside).filter(([, { length }]) => length > 0)),
  };
}

function resultOf({ json, text }: ToolOutput): Json {
  return json ? JSON.parse(text) : text;
}
