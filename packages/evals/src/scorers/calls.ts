import { NonokaError } from "@nonoka/core";
import { hasFields, nameOf } from "../cases/fits.js";
import type { EvalCall } from "../sessions/conversation.js";
import { builtIn, type Scorer, unless } from "./scorer.js";
import { quote } from "./wording.js";

export interface ExpectedCall {
  tool: string;
  /** The call must have these arguments, and may have more. */
  args?: Readonly<Record<string, unknown>> | undefined;
}

export type CallsMode =
  /** These calls and no others, in this order. */
  | "strict"
  /** These calls and no others. */
  | "unordered"
  /** No calls but these, though some may be left out. */
  | "subset"
  /** These calls, and perhaps others. */
  | "superset";

const MODES: readonly string[] = ["strict", "unordered", "subset", "superset"] satisfies CallsMode[];
const MAX_LISTED = 5;

/** The agent makes these calls. Each entry stands for one call, so a tool that may be called twice is listed twice. */
export function callsMatch(expected: readonly (string | ExpectedCall)[], mode: CallsMode = "strict"): Scorer {
  if (!Array.isArray(expected) || !MODES.includes(mode))
    throw new NonokaError("invalid_argument", `callsMatch takes a list of calls, and one of: ${MODES.join(", ")}.`);
  const wanted = expected.map((each): ExpectedCall => (typeof each === "string" ? { tool: each } : each));
  return builtIn("calls", ({ calls }) => {
    const pairs = pairUp(wanted, calls);
    const paired = new Set(pairs.values());
    const missing = mode === "subset" ? [] : wanted.filter((_, at) => !paired.has(at));
    const extra = mode === "superset" ? [] : calls.filter((call) => !pairs.has(call));
    const namesakes = calls.filter((call) => !pairs.has(call) && missing.some(({ tool }) => tool === nameOf(call)));
    const faults = [
      missing.length > 0 && `Missing: ${list(missing)}.`,
      extra.length > 0 ? `Not expected: ${list(extra)}.` : namesakes.length > 0 && `It called ${list(namesakes)}.`,
    ].filter(Boolean);
    if (faults.length > 0 || mode !== "strict") return unless(faults.join(" "));
    const at = calls.findIndex((call, index) => !fits(call, wanted[index] as ExpectedCall));
    return unless(
      at >= 0 && `Call ${at + 1} is ${list(calls.slice(at, at + 1))}, and should be ${list(wanted.slice(at, at + 1))}.`,
    );
  });
}

/**
 * Gives as many calls as can be the position of an expected one. To take the first that fits is not enough: an entry
 * with no arguments could take the only call that fits a stricter one.
 */
function pairUp(wanted: readonly ExpectedCall[], calls: readonly EvalCall[]): Map<EvalCall, number> {
  const candidates = wanted.map((each) => calls.filter((call) => fits(call, each)));
  const pairs = new Map<EvalCall, number>();
  function place(at: number, tried: Set<EvalCall>): boolean {
    const fitting = candidates[at] ?? [];
    const isFreed = (call: EvalCall): boolean => !tried.has(call) && place(pairs.get(call) as number, tried.add(call));
    const call = fitting.find((each) => !pairs.has(each)) ?? fitting.find(isFreed);
    if (call) pairs.set(call, at);
    return call !== undefined;
  }
  for (const at of wanted.keys()) place(at, new Set());
  return pairs;
}

function fits(call: EvalCall, { tool, args }: ExpectedCall): boolean {
  return nameOf(call) === tool && (args === undefined || hasFields(call.args, args));
}

function list(calls: readonly { tool: string; args?: unknown }[]): string {
  const shown = calls.slice(0, MAX_LISTED).map((call) => nameOf(call) + (call.args ? ` ${quote(call.args)}` : ""));
  return shown.join(", ") + (calls.length > MAX_LISTED ? ` and ${calls.length - MAX_LISTED} more` : "");
}
