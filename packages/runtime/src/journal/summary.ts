import { pendingCallsOf, type Session } from "@nonoka/core/internal";
import type { SessionSummary } from "@nonoka/core/store";
import { wakeTimeOf } from "./wake-time.js";

/** The session's row in the store's index. */
export function summaryOf(session: Session): SessionSummary {
  const { root, owner, tenant, forkedFrom, createdAt, updatedAt, title, usage, takeovers, copying } = session;
  const { paradigm, termination } = root.run;
  // Half of a fork is nothing for a sweeper or an approver to go on with.
  const status = copying === undefined ? root.run.status : "failed";
  return {
    agent: root.agent,
    owner,
    tenant,
    forkedFrom,
    createdAt,
    updatedAt,
    status,
    paradigm,
    title,
    usage: { ...usage },
    pending: status === "paused" ? pendingCallsOf(session).length : 0,
    reason: termination?.reason,
    wakeAt: wakeTimeOf(session),
    eventBytes: session.received.eventBytes || undefined,
    keptMessages: session.received.messages.length || undefined,
    rewoundAt: session.rewoundAt,
    takeovers: (status === "running" && takeovers) || undefined,
  };
}
