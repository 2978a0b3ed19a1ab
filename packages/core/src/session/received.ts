import type { Json } from "../json/json.js";
import type { UserMessage } from "../messages/message.js";
import type { Rules } from "./reducer.js";
import { addMessage, type Session } from "./session.js";
import { waitingForAnswers } from "./waits.js";

export interface Received {
  /** The position of the last inbox entry that has a record. An entry up to there is never taken again. */
  position: number;
  /** The events that no wait has taken, by the position of their records, and what they count for together. */
  events: Record<number, KeptEvent>;
  eventBytes: number;
  /** The messages that the model has yet to see, oldest first. */
  messages: UserMessage[];
}

export interface KeptEvent {
  seq: number;
  name: string;
  data: Json | undefined;
  sentAt: number;
  bytes: number;
}

/** A session has room for this much of events that no wait has taken. Each counts for at least `MIN_EVENT_BYTES`. */
export const MAX_KEPT_EVENT_BYTES = 32_000_000;
export const MIN_EVENT_BYTES = 320;

export function bytesOfEvent(data: Json | undefined): number {
  return Math.max(new TextEncoder().encode(JSON.stringify(data)).length, MIN_EVENT_BYTES);
}

/** What comes in through the inbox, and what goes out to others. */
export const receivedRules: Rules<
  "event_received" | "message_received" | "messages_delivered" | "pending_offered" | "pending_announced" | "result_sent"
> = {
  event_received({ received, waits }, _, { seq, position, name, data, sentAt }) {
    const bytes = bytesOfEvent(data);
    received.position = position;
    received.events[seq] = { seq, name, data, sentAt, bytes };
    received.eventBytes += bytes;
    waits.log.push(seq);
  },

  message_received({ received }, _, { position, message }) {
    received.position = position;
    received.messages.push(message);
  },

  messages_delivered({ received }, root) {
    for (const message of received.messages.splice(0)) addMessage(root, message);
  },

  pending_offered({ waits }, _, { retryAt }) {
    waits.offer = { retryAt, times: (waits.offer?.times ?? 0) + 1 };
  },

  pending_announced(session, _, { position, pendingIds }) {
    const ids = new Set(pendingIds);
    const waits = waitingForAnswers(session).map(({ wait }) => wait);
    session.received.position = position;
    for (const wait of waits) if (ids.has(wait.id)) wait.isAnnounced = true;
    if (waits.every(({ isAnnounced }) => isAnnounced)) session.waits.offer = undefined;
  },

  result_sent(_, { run }) {
    if (run.replyTo) run.replyTo.owedFor = undefined;
  },
};

export function takeEvent({ received }: Session, seq: number): void {
  received.eventBytes -= received.events[seq]?.bytes ?? 0;
  delete received.events[seq];
}
