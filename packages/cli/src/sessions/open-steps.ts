import type { Runner, SessionView } from "@nonoka/runtime";
import { openTrace } from "./pages.js";

/** A longer journal is not worth reading again for the sake of a few names. */
const MAX_RECORDS = 5000;

/** The keys of a session's open steps, by call id. A resumed run's events do not say them again. */
export async function openStepsOf(
  runner: Runner,
  { id, status, paradigm, length }: SessionView,
): Promise<Map<string, string>> {
  const steps = new Map<string, string>();
  if ((paradigm !== "workflow" && status !== "waiting") || length > MAX_RECORDS) return steps;
  for await (const { id: callId, kind, end, details } of (await openTrace(runner, id)).spans)
    if (kind === "tool" && end === undefined && typeof details.step === "string") steps.set(callId, details.step);
  return steps;
}
