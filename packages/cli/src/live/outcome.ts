import type { JournalRecord, ModelError, Termination } from "@nonoka/core";
import type { RunResult } from "@nonoka/runtime";
import { describeCompaction } from "../runs/wording.js";
import { ADVICE, adviceForRefusal } from "./advice.js";
import { isLocalError } from "./local-error.js";
import type { Probe } from "./probes.js";

/** What was seen while a probe ran. */
export interface Evidence {
  replies: number;
  textPieces: number;
  /** The text of the last reply. */
  said?: string;
  /** The last error from the provider, which a later request may have got past. */
  error?: ModelError;
  /** What the runtime did to get an answer. */
  changes: string[];
  compaction?: JournalRecord<"context_compacted">["reason"];
  leftOut?: "image" | "tool";
  /** Whether the server has answered a request with this key, in this probe or an earlier one. */
  isKeyAccepted?: boolean;
  /** The error that the model's first probe failed with. */
  firstError?: string | undefined;
  /** Calls that have started, and that the config's middleware has not passed on to the tool. */
  heldCalls: number;
  /** What the model was told of a call that a hook denied. */
  denial?: string;
  /** Why the budget allows no further request. */
  exhausted?: string | undefined;
}

export type ProbeStatus =
  | "passed"
  /** The model did the task, but not on the request as it was first made. */
  | "passed_with_changes"
  /** The config says that the model lacks the feature. */
  | "skipped"
  /** The server turned the request away. */
  | "refused"
  /** The server took the request, and the model did not do what was asked. */
  | "wrong_answer"
  /** No reply came, and no refusal either. */
  | "no_answer"
  | "not_tried";

export interface Outcome {
  status: ProbeStatus;
  summary: string;
  /** The server's own words, or the network's. */
  error?: string | undefined;
  /** The model's own words. */
  answer?: string | undefined;
  changes?: string[] | undefined;
  advice?: string | undefined;
  /** The model's other probes would end the same way. */
  isFinal?: boolean;
}

export function outcomeOf(probe: Probe, result: RunResult<unknown>, evidence: Evidence): Outcome {
  const changes = [...evidence.changes];
  const { compaction } = evidence;
  if (compaction && changes.length === 0) changes.push(describeCompaction(compaction));
  const outcome = judge(probe, result, evidence);
  if (outcome.status === "passed" && probe.name === "stream" && evidence.textPieces < 2)
    changes.push("The answer came in one piece, so it cannot be shown as it is written.");
  if (changes.length === 0) return outcome;
  return outcome.status === "passed"
    ? { status: "passed_with_changes", summary: "Worked, but not as first asked.", changes }
    : { ...outcome, changes };
}

function judge(probe: Probe, result: RunResult<unknown>, evidence: Evidence): Outcome {
  const { error, leftOut } = evidence;
  if (result.status === "cancelled") return { status: "not_tried", summary: "Cancelled.", isFinal: true };
  if (leftOut && error) return failedRequest(probe, error, evidence);
  if (leftOut === "image")
    return { status: "skipped", summary: "Skipped: its provider's capabilities say that it takes no images." };
  if (result.status === "failed") return failedRun(probe, result.termination, evidence);
  if (result.status !== "completed" || evidence.replies === 0)
    return { status: "not_tried", summary: "Not tried: the config's hooks or middleware took it over." };
  const fault = probe.findFault(result.data);
  return fault ? wrongAnswer(probe, fault, evidence) : { status: "passed", summary: "Worked." };
}

function failedRun(probe: Probe, { reason, message }: Termination, evidence: Evidence): Outcome {
  const { error, exhausted } = evidence;
  switch (reason) {
    case "model_error":
    case "context_overflow":
      if (error) return failedRequest(probe, error, evidence);
      break;
    case "model_timeout":
      return { status: "no_answer", summary: "No reply came in time.", advice: ADVICE.timeout, isFinal: true };
    case "output_truncated":
      return { ...wrongAnswer(probe, "ran into the limit on a reply's tokens", evidence), advice: ADVICE.cutOff };
    case "refused":
      return wrongAnswer(probe, "declined the task", { ...evidence, said: message });
    case "invalid_output":
      return wrongAnswer(probe, evidence.said?.trim() ? "did not keep to the schema" : "said nothing", evidence);
    case "max_turns":
    case "max_steps":
    case "loop_detected":
      return wrongAnswer(probe, "never came to an answer", evidence);
  }
  return exhausted
    ? { status: "not_tried", summary: `Stopped. ${exhausted}`, error: error?.message, isFinal: true }
    : { status: "not_tried", summary: "Stopped by the config's hooks or middleware.", error: message };
}

function wrongAnswer(probe: Probe, fault: string, evidence: Evidence): Outcome {
  const { said, error, compaction, denial, heldCalls } = evidence;
  if (denial !== undefined || heldCalls > 0)
    return {
      status: "not_tried",
      summary: "Not tried: the config's hooks or middleware blocked its tool.",
      error: denial,
    };
  // The model is not to blame for missing what its server would not take.
  if (error && compaction && compaction !== "reasoning") return failedRequest(probe, error, evidence);
  return {
    status: "wrong_answer",
    summary: `The server took the request, but the model ${fault}.`,
    answer: said || undefined,
    advice: ADVICE.wrongAnswer[probe.name],
  };
}

function failedRequest(probe: Probe, failure: ModelError, { isKeyAccepted, firstError }: Evidence): Outcome {
  const { kind, status, message: error } = failure;
  const final = (outcome: ProbeStatus, summary: string, advice: string): Outcome => ({
    status: outcome,
    summary,
    error,
    advice,
    isFinal: true,
  });
  const ownAdvice = (advice: string): string =>
    firstError && isSameError(error, firstError) ? ADVICE.repeated : advice;
  const refusal: Outcome = {
    status: "refused",
    summary: status ? "The server refused the request." : "The request was refused.",
    error,
    advice: ownAdvice(adviceForRefusal(probe.name, failure)),
  };
  if (isLocalError(failure)) return final("not_tried", "Not sent: the config has a mistake.", ADVICE.config);
  switch (kind) {
    case "auth":
      if (status === 403 && isKeyAccepted) return refusal;
      // Without a status, the key was missing or malformed, and nothing was sent.
      return status
        ? final("refused", "The server refused the key.", ADVICE.auth)
        : final("no_answer", "The key could not be used.", ADVICE.auth);
    case "quota":
      return final("refused", "The server refused: the account is out of credit.", ADVICE.quota);
    case "rate_limit":
      return final("refused", "The server refused: a rate limit is reached.", ADVICE.rateLimit);
    case "network":
      return final("no_answer", "The server could not be reached, or its reply broke off.", ADVICE.network);
    case "bad_reply":
      return {
        status: "wrong_answer",
        summary: "The server took the request, but could not use what the model wrote.",
        error,
        advice: ownAdvice(ADVICE.wrongAnswer[probe.name]),
      };
    case "server":
    case "unknown":
      return { status: "no_answer", summary: "The request ended in an error.", error, advice: ADVICE.server };
    case "context_overflow":
    case "invalid_request":
      if (status === 404 && probe.name === "stream")
        return final("refused", "The server has no such model or address.", ADVICE.notFound);
      return refusal;
  }
}

/** A server may put a request's id or the time in its message. */
function isSameError(one: string, other: string): boolean {
  const wordsOf = (text: string): string => text.replace(/(?<!HTTP )\b[\w-]*\d[\w-]*/g, "");
  return wordsOf(one) === wordsOf(other);
}
