import type { Capability, PendingKind } from "@nonoka/core";
import type { Call } from "@nonoka/core/internal";
import { digest } from "../journal/digest.js";
import type { Scope } from "../run/scope.js";
import { fingerprintOf } from "./toolset.js";

/** A call that cannot go on without a person or a host. */
export interface Wait {
  call: Call;
  tool: Capability | undefined;
  kind: PendingKind;
  /** The arguments to show. */
  text: string;
  reason?: string | undefined;
  isOver?: boolean;
  /** The earlier call that this one repeats, and its key if this one takes that over. */
  repeats?: string | undefined;
  key?: string | undefined;
}

/** Makes the call pending. One that already waits for the same thing keeps its id. */
export function stageWait(
  { journal, path }: Scope,
  { call, tool, kind, text, reason, isOver, repeats, key }: Wait,
): void {
  const fingerprint = tool ? fingerprintOf(tool) : "";
  if (call.pending?.kind === kind && (kind !== "approval" || call.pending.fingerprint === fingerprint)) return;
  // The digest keeps an answer that was meant for another session, or for other arguments, from fitting this one.
  const binding = digest(`${journal.session.nonce} ${call.tool} ${text}`).slice(0, 8);
  journal.stage({
    type: "tool_waiting",
    path,
    callId: call.id,
    tool: call.tool,
    pendingId: `${call.id}-${kind}-${call.waits + 1}-${binding}`,
    kind,
    arguments: text,
    fingerprint,
    execution: (call.attempts > 0 ? call.execution : tool?.execution) ?? {},
    reason: reason || undefined,
    attemptOver: isOver || undefined,
    repeats,
    key,
  });
}
