import type { PendingCall, Termination } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import type { SessionView } from "@nonoka/runtime";

/** How a trial's latest run stands. */
export type Standing = Pick<SessionView, "status" | "pending" | "answer" | "termination">;

/** The model could not be had. That says nothing of the agent, and may be over when the eval is run again. */
export function isOutage(ending: { reason?: Termination["reason"] | undefined } | undefined): boolean {
  return ending?.reason === "model_error" || ending?.reason === "model_timeout";
}

export function isUsersTurn({ status, pending }: Standing): boolean {
  return status === "completed" || (status === "paused" && pending.length > 0 && pending.every(isQuestion));
}

/** The agent's answer, or the question that it waits on. */
export function lastWordsOf({ answer, pending }: Standing): string {
  const { args } = pending.find(isQuestion) ?? {};
  if (args === undefined) return answer ?? "";
  const { question, choices } = isObject(args) ? args : { question: undefined, choices: undefined };
  if (typeof question !== "string") return JSON.stringify(args);
  return Array.isArray(choices) ? `${question} (${choices.join(", ")})` : question;
}

function isQuestion(call: PendingCall): boolean {
  return call.isQuestion === true;
}
