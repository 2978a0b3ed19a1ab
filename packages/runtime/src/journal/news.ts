import type { Json, UserMessage } from "@nonoka/core";
import {
  type CheckedDecision,
  type Delivery,
  type RecordDraft,
  type RequestDigests,
  type Session,
  waitOf,
} from "@nonoka/core/internal";

/**
 * What a session records from its inbox. By then its id may be another session's, so each says whom it is for. `at` is
 * present if the sender has a clock of its own.
 */
export type News =
  | { type: "event"; name: string; data: Json; at?: number | undefined; owner?: string; tenant?: string | null }
  | MessageNews
  | { type: "decisions"; decisions: readonly CheckedDecision[] }
  | { type: "hold"; until: number }
  | { type: "announced"; pendingIds: readonly string[] };

export interface MessageNews extends Delivery {
  type: "message";
  message: UserMessage;
  to: Partial<Pick<Session, "nonce" | "createdAt" | "owner" | "tenant">>;
  request?: RequestDigests | undefined;
  at?: number | undefined;
}

/** Somebody is waiting to see it in the journal. */
export function isAwaited({ type }: News): boolean {
  return type === "message" || type === "decisions";
}

/** Undefined if the news is not for this session, or is stale. */
export function recordOf(session: Session, position: number, postedAt: number, news: News): RecordDraft | undefined {
  switch (news.type) {
    case "announced":
      return { type: "pending_announced", position, pendingIds: news.pendingIds };
    case "hold":
      return { type: "messages_held", position, until: news.until };
    case "decisions": {
      const decisions = news.decisions.filter((each) => !isSameDecision(session, each));
      const areOpen = decisions.length > 0 && decisions.every((each) => isOpenTo(session, each));
      return areOpen ? { type: "decisions_received", position, decisions } : undefined;
    }
    case "message": {
      const { to, at: sentAt = postedAt, type: _, ...sent } = news;
      const isNew = !(sent.request && sent.request.key in session.requests);
      return isNew && isAddressee(session, to) ? { type: "message_received", position, sentAt, ...sent } : undefined;
    }
    case "event": {
      const { name, data, at = postedAt, owner = session.owner, tenant = session.tenant } = news;
      const isForIt = owner === session.owner && (tenant ?? undefined) === session.tenant;
      return isForIt ? { type: "event_received", position, name, data, sentAt: at } : undefined;
    }
  }
}

/** The same word from the same person. Another's is a second decision, however alike the two are. */
export function isSameDecision(
  { decisions }: Session,
  { pendingId, digest, by }: Pick<CheckedDecision, "pendingId" | "digest" | "by">,
): boolean {
  const earlier = decisions[pendingId];
  return earlier?.digest === digest && earlier.by === by;
}

function isOpenTo({ calls, decisions }: Session, { callId, pendingId }: CheckedDecision): boolean {
  const call = calls[callId];
  return call !== undefined && waitOf(call)?.id === pendingId && !(pendingId in decisions);
}

function isAddressee(session: Session, { nonce, createdAt, owner, tenant }: MessageNews["to"]): boolean {
  if (nonce !== undefined) return nonce === session.nonce;
  return createdAt === session.createdAt && owner === session.owner && tenant === session.tenant;
}
