import { argumentsOf, type Call, callOf, canonicalJson, type RecordedDecision } from "@nonoka/core";
import { digest } from "../journal/digest.js";
import type { Scope } from "../run/scope.js";

/** The last batches, newest first, and for each cycle length how many batches running have matched that far back. */
type LoopState = { recent: string[]; streaks: number[] };

const NAME = "nonoka:loops";
const MAX_CYCLE = 3;
const WARN_AT = 3;
const FAIL_AT = 5;

/** Decides as an extension would, with durable state like one. Results count too, so any progress breaks a streak. */
export function detectLoop({ agent, thread, journal }: Scope): RecordedDecision[] {
  if (!agent.loopDetection) return [];
  const calls = thread.run.batch.map((id) => callOf(journal.session, id));
  if (calls.some((call) => call.execution?.pagination))
    return [{ extension: NAME, state: { recent: [], streaks: [] } }];

  const before = (thread.run.extensionState[NAME] as LoopState | undefined) ?? { recent: [], streaks: [] };
  const signature = digest(calls.map(signatureOf).sort().join("\n")).slice(0, 12);
  const streaks = before.recent.map((earlier, index) => (earlier === signature ? (before.streaks[index] ?? 0) + 1 : 0));
  const state = { recent: [signature, ...before.recent].slice(0, MAX_CYCLE), streaks };

  const length = 1 + streaks.findIndex((streak, index) => streak >= (index + 1) * (WARN_AT - 1));
  const times = 1 + (streaks[length - 1] ?? 0) / length;
  if (!Number.isInteger(times)) return [{ extension: NAME, state }];

  const what =
    length === 1 ? `the same call (${calls.map((call) => call.tool).join(", ")})` : `the same cycle of ${length} calls`;
  const finding = `${what} ${times} times running, with the same results`;
  if (times >= FAIL_AT)
    return [{ extension: NAME, state, failure: { reason: "loop_detected", message: `The model made ${finding}.` } }];
  const last = times === FAIL_AT - 1 ? " If you repeat it once more, the run ends." : "";
  return [
    {
      extension: NAME,
      state,
      feedback: `You have made ${finding}. Try something else, or answer with what you have.${last}`,
    },
  ];
}

function signatureOf(call: Call): string {
  const { text = "", media } = call.result?.output ?? {};
  return `${call.tool} ${canonicalJson(argumentsOf(call))} ${media ? JSON.stringify(media) : ""} ${text}`;
}
