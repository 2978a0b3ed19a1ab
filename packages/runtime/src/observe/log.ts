import { type JournalRecord, redact, type TerminationReason } from "@nonoka/core";
import type { Logger, RunScope } from "./scope.js";

type Source = Pick<RunScope, "env"> & { info: Pick<RunScope["info"], "sessionId" | "agent"> };

/** What a log line may hold. Prompts, arguments and results are left to the journal. */
const LOGGED_FIELDS = new Set(
  "seq path paradigm takeover pending status termination finish spend model kind point reason tokensBefore tokensAfter callId tool step origin effect attempt pendingId decision by name until wakeAt final expired from to".split(
    " ",
  ),
);

/** Endings whose message may quote a result or an answer. */
const QUOTES_CONTENT: readonly TerminationReason[] = [
  "step_failed",
  "refused",
  "invalid_output",
  "extension_rejected",
  "reflection_exhausted",
  "invalid_workflow",
  "error",
];

export function logRecord(scope: RunScope, record: JournalRecord): void {
  if (!scope.env.logger) return;
  const fields = Object.fromEntries(Object.entries(record).filter(([key]) => LOGGED_FIELDS.has(key)));
  if (record.type === "model_failed") fields.error = record.message;
  if (["tool_waiting", "repeat_detected", "step_skipped"].includes(record.type)) delete fields.reason;
  if ("termination" in record && record.termination && QUOTES_CONTENT.includes(record.termination.reason)) {
    fields.termination = { reason: record.termination.reason, step: record.termination.step };
  }
  log(scope, scope.env.logger, levelOf(record), fields, record.type);
}

export function logWarning(scope: Source, message: string): void {
  if (scope.env.logger) log(scope, scope.env.logger, "warn", {}, message);
  // Quoted, since the text may come from a tool and is bound for a terminal.
  else process.emitWarning(JSON.stringify(redact(message)), "NonokaWarning");
}

function levelOf(record: JournalRecord): keyof Logger {
  switch (record.type) {
    case "run_ended":
      return record.status === "failed" ? "error" : "info";
    case "run_resumed":
      return record.takeover ? "warn" : "info";
    case "tool_finished":
      return record.status === "ok" ? "info" : "warn";
    case "model_failed":
    case "repeat_detected":
    case "tool_retrying":
      return "warn";
    case "session_created":
    case "model_briefed":
    case "loop_steered":
    case "pending_offered":
    case "pending_announced":
    case "tool_requested":
    case "tool_started":
      return "debug";
    default:
      return "info";
  }
}

function log({ info }: Source, logger: Logger, level: keyof Logger, fields: object, message: string): void {
  try {
    logger[level]({ sessionId: info.sessionId, agent: info.agent, ...redact(fields) }, redact(message));
  } catch {
    // A broken logger has nowhere to be reported, and must not cost a run.
  }
}
