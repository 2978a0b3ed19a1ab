import type { Capability, Duration, WaitKind } from "@nonoka/core";
import { type Call, type EffectFacts, isOpen, parseDuration, type Repeat, waitOf } from "@nonoka/core/internal";
import { digest } from "../journal/digest.js";
import type { Journal } from "../journal/writer.js";
import type { RunScope } from "../observe/scope.js";
import { knownEffect, pathOf } from "./finish.js";
import { fingerprintOf } from "./toolset.js";

/** A call that cannot go on without a person, a host, time or an event. */
export interface WaitRequest {
  call: Call;
  tool: Capability | undefined;
  kind: WaitKind;
  /** The arguments to show, if not the call's own, and what they were before the schema completed them. */
  text?: string;
  written?: string;
  reason?: string | undefined;
  /** Who may answer. Any of the staff by default. */
  by?: string | undefined;
  /** The deadline, and the name of the event that it is for. */
  until?: number | undefined;
  event?: string | undefined;
  priority?: number | undefined;
  /** By default, what the call already has. */
  facts?: EffectFacts;
  repeats?: Repeat;
  /** An attempt has just failed. */
  failed?: boolean;
}

/** Makes the call pending. One that already waits for the same thing keeps its id. */
export function stageWait(journal: Journal, request: WaitRequest): void {
  const { call, tool, kind, text = call.arguments, written, reason, facts = knownEffect(call), repeats } = request;
  const fingerprint = tool ? fingerprintOf(tool) : "";
  const current = waitOf(call);
  // It may have expired while it was being prepared.
  if (!isOpen(call)) return;
  if (current?.kind === kind && (kind !== "approval" || current.fingerprint === fingerprint)) return;
  // The digest keeps an answer that was meant for another session, or for other arguments, from fitting this one.
  const binding = digest(`${journal.session.nonce} ${call.tool} ${text}`).slice(0, 8);
  const isUnderWay = call.attempts > 0 || call.effect !== "none";
  journal.stage({
    type: "tool_waiting",
    path: pathOf(call),
    callId: call.id,
    tool: call.tool,
    pendingId: `${call.id}-${kind}-${call.waits + 1}-${binding}`,
    kind,
    arguments: text,
    written,
    fingerprint,
    execution: (isUnderWay ? call.execution : tool?.execution) ?? {},
    reason: reason || undefined,
    by: request.by,
    isQuestion: (kind === "external" && tool?.isQuestion) || undefined,
    until: request.until,
    event: request.event,
    priority: request.priority,
    ...facts,
    repeats,
    failed: request.failed || undefined,
  });
}

export function deadlineAfter({ env }: RunScope, expiresIn: Duration | undefined): number | undefined {
  const ms = parseDuration(expiresIn);
  return ms === undefined ? undefined : env.clock.now() + ms;
}
