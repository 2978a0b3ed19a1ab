import {
  batchOf,
  type Call,
  canonicalJson,
  type RecordedDecision,
  resultOf,
  sameArguments,
} from "@nonoka/core/internal";
import type { AgentScope } from "./scope.js";

const NAME = "nonoka:loops";
const WARN_AT = 3;
const FAIL_AT = 5;

/**
 * Decides as an extension would. Its state counts, for each cycle length, the batches in a row that have matched the
 * one that far back. Results count too, so any progress breaks a streak. While there is none, it records nothing.
 */
export function detectLoop({ agent, thread: { run }, journal }: AgentScope): RecordedDecision | undefined {
  if (!agent.loopDetection) return undefined;
  const calls = batchOf(journal.session, run);
  const before = (run.extensionState[NAME] ?? []) as number[];
  const state = run.earlierBatches.map((earlier, index) =>
    isSameBatch(calls, earlier) ? (before[index] ?? 0) + 1 : 0,
  );
  if (!state.some(Boolean) && !before.some(Boolean)) return undefined;

  // A cycle of n calls has come round once more with every n matching batches.
  const cycles = state.map((streak, index) => ({ length: index + 1, times: 1 + streak / (index + 1) }));
  const { length, times } = cycles.find((cycle) => cycle.times >= WARN_AT) ?? {};
  if (times === undefined || !Number.isInteger(times)) return { extension: NAME, state };

  const what =
    length === 1 ? `the same call (${calls.map((call) => call.tool).join(", ")})` : `the same cycle of ${length} calls`;
  const finding = `${what} ${times} times running, with the same results`;
  if (times >= FAIL_AT)
    return { extension: NAME, state, failure: { reason: "loop_detected", message: `The model made ${finding}.` } };
  const last = times === FAIL_AT - 1 ? " If you repeat it once more, the run ends." : "";
  return {
    extension: NAME,
    state,
    feedback: `You have made ${finding}. Try something else, or answer with what you have.${last}`,
  };
}

function isSameBatch(calls: readonly Call[], earlier: readonly Call[]): boolean {
  if (calls.length !== earlier.length) return false;
  for (let at = 0; at < calls.length; at++) if (!isSameCall(calls[at] as Call, earlier[at] as Call)) return false;
  return true;
}

function isSameCall(call: Call, earlier: Call): boolean {
  const now = resultOf(call)?.output;
  const then = resultOf(earlier)?.output;
  const isExpected = call.execution?.pagination && resultOf(call)?.status === "ok";
  if (
    isExpected ||
    now?.text !== then?.text ||
    call.tool !== earlier.tool ||
    !sameArguments(call.arguments, earlier.arguments)
  )
    return false;
  return canonicalJson(now?.media) === canonicalJson(then?.media);
}
