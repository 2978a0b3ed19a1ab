import { userInfo } from "node:os";
import { type Decision, NonokaError, type PendingCall, receipt } from "@nonoka/core";
import { findInexactNumber, isObject, messageOf, parseExactJson } from "@nonoka/core/internal";

const FLAGS = ["approve", "reject", "retry", "result", "receipt"] as const;
type Flag = (typeof FLAGS)[number];

export type DecisionFlags = Partial<Record<Flag, readonly string[]>>;

/** From `--approve CALL=JSON` and its like. `--approve all` covers the approvals that no other flag names. */
export function decisionsFrom(flags: DecisionFlags, pending: readonly PendingCall[]): Record<string, Decision> {
  const decisions = new Map<string, Decision>();
  for (const flag of FLAGS) {
    for (const given of new Set(flags[flag])) {
      const [name = "", ...rest] = given.split("=");
      const id = name.trim();
      if (flag === "approve" && given === "all") continue;
      if (decisions.has(id)) throw invalid(`"${id}" is given two decisions. Keep one.`);
      decisions.set(id, decisionFrom(flag, rest.length > 0 ? rest.join("=") : undefined));
    }
  }
  if (flags.approve?.includes("all")) {
    for (const call of pending)
      if (call.kind === "approval" && !hasExpired(call) && !decisions.has(call.id))
        decisions.set(call.id, { type: "approve" });
  }
  return Object.fromEntries(decisions);
}

export function decisionFrom(flag: Flag, value: string | undefined): Decision {
  switch (flag) {
    case "approve":
      return value === undefined ? { type: "approve" } : { type: "approve", args: parseArguments(value) };
    case "reject":
      return { type: "reject", reason: value || undefined };
    case "retry":
      if (value !== undefined) throw invalid("--retry takes a call's id alone.");
      return { type: "retry" };
    case "result":
      return { type: "result", result: parseJson("The result", value) };
    case "receipt":
      return { type: "result", result: receipt(parseObject("The receipt", value)) };
  }
}

/** It stays pending until a worker or a resume closes it, but takes no answer. */
export function hasExpired({ expiresAt = Infinity }: PendingCall): boolean {
  return expiresAt <= Date.now();
}

/** Who to record as having decided. */
export function decider(by: string | undefined): string {
  try {
    return by || userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return `uid ${process.getuid?.()}`;
  }
}

function parseArguments(text: string): Record<string, unknown> {
  const args = parseObject("The arguments", text);
  const inexact = findInexactNumber(text);
  if (inexact) throw invalid(`${inexact} is too large to keep exactly. Put it in double quotes.`);
  return args;
}

function parseObject(what: string, text: string | undefined): Record<string, unknown> {
  const value = parseJson(what, text);
  if (isObject(value)) return value;
  throw invalid(`${what} must be a JSON object, such as {"cents":4000}.`);
}

/** A number that would be rounded, such as a 64-bit id, becomes a string of its digits. */
function parseJson(what: string, text: string | undefined): unknown {
  if (text === undefined) throw invalid(`${what} is missing. Give it after the call's id, as in 'CALL={"ok":true}'.`);
  try {
    return parseExactJson(text);
  } catch (error) {
    throw invalid(`${what} must be JSON (${messageOf(error)}). Text and keys need double quotes, as in "sent".`);
  }
}

function invalid(message: string): NonokaError {
  return new NonokaError("invalid_decision", message);
}
