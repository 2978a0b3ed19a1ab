import type { Json } from "../json/json.js";
import { textOf } from "../messages/message.js";
import type { Delivery, SentMessage } from "./records.js";
import type { Rules } from "./reducer.js";
import { addMessage, addToTask, isUnfinished, nameAfter, type Session } from "./session.js";
import { noteDecision, waitingForAnswers } from "./waits.js";

export interface Received {
  /** The position of the last inbox entry that has a record. An entry up to there is never taken again. */
  position: number;
  /** The events that no wait has taken, by the position of their records, and what they count for together. */
  events: Record<number, KeptEvent>;
  eventBytes: number;
  /** The messages that the model has yet to see, oldest first. */
  messages: KeptMessage[];
  /** None of them starts a run before this time. */
  heldUntil?: number | undefined;
}

export interface KeptMessage extends SentMessage, Delivery {
  sentAt: number;
  requestKey?: string | undefined;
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
  | "event_received"
  | "message_received"
  | "messages_held"
  | "messages_delivered"
  | "decisions_received"
  | "pending_offered"
  | "pending_announced"
  | "result_sent"
> = {
  event_received({ received, waits }, _, { seq, position, name, data, sentAt }) {
    const bytes = bytesOfEvent(data);
    received.position = position;
    received.events[seq] = { seq, name, data, sentAt, bytes };
    received.eventBytes += bytes;
    waits.log.push(seq);
  },

  message_received({ received, requests }, { run }, record) {
    const { seq, position, message, afterRun, seenLength, sentAt, request, replaces = Infinity } = record;
    received.position = position;
    if (received.messages.some((kept) => kept.seq === replaces))
      received.messages = received.messages.filter((kept) => kept.seq < replaces || kept.message.source);
    received.messages.push({ seq, message, afterRun, seenLength, sentAt, requestKey: request?.key });
    if (request) requests[request.key] = { digest: request.digest, run: run.number };
  },

  messages_held({ received }, _, { position, until }) {
    received.position = position;
    received.heldUntil = until;
  },

  messages_delivered(session, root, { messages }) {
    for (const { seq, message } of messages) {
      takeMessage(session, seq);
      if (!session.title) nameAfter(session, textOf(message));
      if (!message.source && isUnfinished(session)) addToTask(root.run, textOf(message));
      addMessage(root, message);
    }
  },

  decisions_received(session, _, record) {
    session.received.position = record.position;
    for (const decision of record.decisions) {
      noteDecision(session, decision, record);
      session.waits.decided[decision.callId] = decision;
    }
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

/** From here on, a repeat of its request is about the run that has taken it. */
export function takeMessage({ received, requests, root }: Session, seq: number): void {
  const index = received.messages.findIndex((kept) => kept.seq === seq);
  const [taken] = index < 0 ? [] : received.messages.splice(index, 1);
  const request = requests[taken?.requestKey ?? ""];
  if (request) request.run = root.run.number;
}

export function takeEvent({ received }: Session, seq: number): void {
  received.eventBytes -= received.events[seq]?.bytes ?? 0;
  delete received.events[seq];
}
