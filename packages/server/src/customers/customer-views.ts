import type { Citation, PendingCall, Termination } from "@nonoka/core";
import { hasConversation } from "@nonoka/core/internal";
import type { RunResult, SessionInfo, SessionView } from "@nonoka/runtime";
import { type Audience, isOperation } from "./audience.js";

// What a customer is told of a session or a run. Each is built field by field, so that nothing new gets through unseen.

/** The message may quote a tool's error, a provider or a draft. */
export function terminationFor(termination: Termination | undefined): Termination | undefined {
  return termination && { reason: termination.reason, message: "The run ended before it was finished." };
}

/** A page makes a link of it, and an address of another scheme may be a script or an internal file. */
export function sourceFor({ url, title }: Citation): Citation {
  return { url: url && /^https?:\/\//i.test(url) ? url : undefined, title };
}

export function infoFor(session: SessionInfo): object {
  return { ...described(session), pending: session.pending, reason: session.reason };
}

export function viewFor(audience: Audience, view: SessionView): object {
  const pending = view.pending.map((call) => pendingFor(audience, call));
  return {
    ...described(view),
    pending,
    activeAgent: view.activeAgent,
    answer: view.answer,
    termination: terminationFor(view.termination),
  };
}

/** `seesPlans`: the caller may run plans, and so could get any step's result for themselves. */
export function resultFor(audience: Audience, result: RunResult<unknown>, seesPlans: boolean): object {
  const { sessionId, status, paradigm } = result;
  const common = { sessionId, status, paradigm };
  if (result.status === "paused")
    return { ...common, pending: result.pending.map((call) => pendingFor(audience, call)) };
  if (result.status === "waiting") return common;
  if (result.status !== "completed") return { ...common, termination: terminationFor(result.termination) };
  if (result.paradigm === "workflow") return common;
  if (result.paradigm === "plan") return { ...common, data: seesPlans ? result.data : undefined };
  return { ...common, data: result.data, sources: result.sources?.map(sourceFor) };
}

function described(session: SessionInfo | SessionView): object {
  const { id, agent, owner, tenant, status, interrupted, paradigm, createdAt, updatedAt, length, keptMessages } =
    session;
  // Only a conversation's title is made of the customer's own words.
  const title = hasConversation(paradigm) ? session.title : "";
  return { id, agent, owner, tenant, title, status, interrupted, paradigm, createdAt, updatedAt, length, keptMessages };
}

function pendingFor(audience: Audience, call: PendingCall): object {
  const { id, kind, tool, callId, by, expiresAt, isQuestion, args, idempotencyKey } = call;
  const common = { id, kind, tool, callId, by, expiresAt, isQuestion };
  if (isOperation(tool)) return common;
  if (audience.isAsked(call)) return { ...common, args, idempotencyKey, reason: audience.reasonOf(call) };
  return audience.seesDetails(tool, callId) ? { ...common, args } : common;
}
