import { pendingCallsOf, type Session } from "@nonoka/core/internal";
import type { SessionSummary } from "@nonoka/core/store";

/** The session's row in the store's index. */
export function summaryOf(session: Session): SessionSummary {
  const { root, owner, forkedFrom, createdAt, updatedAt, title, usage } = session;
  const { status, paradigm, termination } = root.run;
  return {
    agent: root.agent,
    owner,
    forkedFrom,
    createdAt,
    updatedAt,
    status,
    paradigm,
    title,
    usage: { ...usage },
    pending: status === "paused" ? pendingCallsOf(session).length : 0,
    reason: termination?.reason,
  };
}
