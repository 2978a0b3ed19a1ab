import { type Call, resultOf, stepOf } from "./call.js";
import { callsIn } from "./frames.js";
import type { ToolOutput } from "./records.js";
import type { Session } from "./session.js";

export type StepState =
  | { status: "open"; callId: string }
  | { status: "ok"; output: ToolOutput }
  | { status: "failed" | "skipped"; reason: string; interrupted?: true | undefined };

const MAX_REASON_LENGTH = 4000;

/** Where each step of the latest run's plan stands, by its id. A step that has not begun has no entry. */
export function stepStatesOf(session: Session): Record<string, StepState> {
  const { plan, frames } = session.root.run;
  const states: Record<string, StepState> = {};
  for (const call of callsIn(session, frames.plan)) states[stepOf(call) as string] = stepStateOf(call);
  for (const [step, reason] of Object.entries(plan?.skipped ?? {})) states[step] = { status: "skipped", reason };
  return states;
}

export function stepStateOf(call: Call): StepState {
  const result = resultOf(call);
  if (!result) return { status: "open", callId: call.id };
  const { status, output, notes = [], interrupted } = result;
  if (status === "ok") return { status, output };
  const reason = [output.text.slice(0, MAX_REASON_LENGTH).toWellFormed(), ...notes].join("\n");
  return { status: "failed", reason, interrupted };
}
