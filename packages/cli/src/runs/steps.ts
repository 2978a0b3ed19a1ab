import { isObject } from "@nonoka/core/internal";
import { moment } from "../terminal/figures.js";
import { oneLine } from "../terminal/plain-text.js";

/** What a workflow records only so that it can be replayed. */
const BOOKKEEPING = ["w.map", "w.now", "w.random", "w.patched", "w.fail"];
const WAITS = ["w.sleep", "w.waitFor"];

export function isBookkeeping(tool: string): boolean {
  return BOOKKEEPING.includes(tool);
}

/** Whether the call does nothing but wait for a time or an event. */
export function isWait(tool: string): boolean {
  return WAITS.includes(tool);
}

/** A step's key, and its tool if that says any more. */
export function callName(step: string | undefined, tool: string): string {
  if (step === undefined || step === tool) return oneLine(tool);
  return tool === "w.step" || isWait(tool) ? oneLine(step) : `${oneLine(step)} · ${oneLine(tool)}`;
}

/** Whether they say more than the step's key does. */
export function hasArguments(tool: string): boolean {
  return tool !== "w.step" && !isWait(tool) && !isBookkeeping(tool);
}

export function describeWait({ event, until }: { event?: unknown; until?: unknown }): string {
  const awaited = typeof event === "string" ? `waits for the event ${oneLine(event, 200)}` : "sleeps";
  return typeof until === "number" ? `${awaited} until ${moment(until)}` : awaited;
}

/** Whether a call that succeeded has left a workflow for a worker to run, as a background tool's result says. */
export function hasStartedSession(tool: string, { text, json }: { text: string; json?: true | undefined }): boolean {
  if (tool === "w.start") return true;
  const result: unknown = json && text.length < 1000 && JSON.parse(text);
  return isObject(result) && result.status === "started" && "sessionId" in result && "note" in result;
}
