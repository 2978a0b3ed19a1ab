import type { PendingCall, RunStatus } from "@nonoka/core";
import { hasConversation, OWNER } from "@nonoka/core/internal";
import type { RunResult, SessionInfo } from "@nonoka/runtime";
import { isFor } from "../access/permissions.js";
import { Audience } from "../customers/audience.js";
import { resultFor } from "../customers/customer-views.js";
import { describeError, errorFor } from "../http/errors.js";
import type { CallToolResult } from "./sdk.js";
import type { ToolCall } from "./tool-call.js";

export const STATUS_TOOL = "run_status";
export const CANCEL_TOOL = "cancel_run";

/** A run's result, as the HTTP routes give it to this caller. */
export interface Outcome {
  sessionId: string;
  status: RunStatus;
  data?: unknown;
  pending?: readonly PendingCall[];
  /** The request had been made before, and this call started nothing. */
  repeated?: true;
  /** Tells the calling model what to do about it. */
  next?: string | undefined;
}

const NEXT: Partial<Record<RunStatus, string>> = {
  running: `The run goes on. Do not start it again: call ${STATUS_TOOL} to wait for its result.`,
  waiting: `The run waits for a time or an event, and goes on by itself. Call ${STATUS_TOOL} later.`,
  failed: "What the run did before it failed is not undone, and a new request may do it again.",
  cancelled: "What the run did before it was cancelled is not undone, and a new request may do it again.",
};
const REPEATED =
  "This request was sent before, and this is that run. Only if it was not a retry, send it with a new requestId.";

export function outcomeOf(
  call: ToolCall,
  session: Pick<SessionInfo, "agent" | "owner">,
  result: RunResult<unknown>,
): Outcome {
  const audience = new Audience(call.api, call.caller, session);
  const shown = audience.isStaff ? result : resultFor(audience, result, false);
  // Neither is of use to a model, which pays for every word.
  const { usage: _, paradigm: __, ...outcome } = shown as RunResult<unknown>;
  if (result.status !== "paused") return outcome;
  const takesPrompt = hasConversation(result.paradigm);
  const mayReply = takesPrompt && isFor(call.caller, { by: OWNER }, session.owner);
  const forPeople = result.pending.filter(({ isQuestion }) => !(isQuestion && mayReply));
  const next = [
    forPeople.length < result.pending.length &&
      "The agent asks a question. To answer, call its tool again with this sessionId, and the answer as the prompt.",
    forPeople.length > 0 &&
      `The run waits for ${[...new Set(forPeople.map(describeWait))].join(", and for ")}. You cannot answer, and must ` +
        `not start it again. Tell the user that a person answers ${call.whereToAnswer(result.sessionId)}. ` +
        `Afterwards, ${STATUS_TOOL} gives the result.`,
  ];
  return { ...outcome, next: next.filter(Boolean).join(" ") || undefined };
}

function describeWait({ kind, by }: PendingCall): string {
  const who = by === undefined ? "the staff" : by === OWNER ? "the user" : `staff with the role ${JSON.stringify(by)}`;
  const what = {
    approval: "approve a call",
    external: "give a call's result",
    in_doubt: "say whether a call happened",
  };
  return `${who} to ${what[kind]}`;
}

/** Some clients show their model only the text, and others only the structured content, so each has everything. */
export function toolResultOf(outcome: Outcome, tool: string): CallToolResult {
  const next = [outcome.repeated && REPEATED, outcome.next ?? NEXT[outcome.status]].filter(Boolean).join(" ");
  const structuredContent = { ...outcome, next: next || undefined };
  const { data, ...rest } = structuredContent;
  const texts = typeof data === "string" && data ? [data, JSON.stringify(rest)] : [JSON.stringify(structuredContent)];
  const isError = outcome.status === "failed" || (outcome.status === "cancelled" && tool !== CANCEL_TOOL);
  return { content: texts.map((text) => ({ type: "text", text })), structuredContent, isError };
}

/** A refusal is a result, not a protocol error, so that the model reads it and can put its call right. */
export function toolErrorOf({ caller }: ToolCall, error: unknown): CallToolResult {
  const structuredContent = { error: describeError(errorFor(caller.kind, error)) };
  return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent, isError: true };
}
