import type { Clock, RunEvent, RunInfo } from "@nonoka/core";
import { TIMEZONE } from "../mornings.js";

export function say(clock: Clock, who: string, text: string): void {
  const time = new Date(clock.now()).toLocaleTimeString("en-GB", { timeZone: TIMEZONE, timeStyle: "short" });
  console.log(`  ${time}  ${who.padEnd(12)} ${text}`);
}

/** Tells what the tools do, and how each run ends. */
export function narrate(clock: Clock, event: RunEvent, { sessionId }: RunInfo): void {
  if (event.type === "tool_progress") say(clock, sessionId, event.message);
  if (event.type !== "run_ended" || event.path?.length) return;
  const ending = event.termination ? `${event.status}: ${event.termination.message}` : `ends: ${event.output?.text}`;
  if (sessionId.startsWith("mornings@")) say(clock, "schedule", `${sessionId} ${ending}`);
  else say(clock, sessionId, ending);
}
