import { type JournalRecord, NonokaError } from "@nonoka/core";
import { emptySession, type RecordDraft, type SentMessage, type Session } from "@nonoka/core/internal";
import { JournalReader } from "../journal/reader.js";
import { Journal } from "../journal/writer.js";
import { stageDelivery } from "../programs/react/deliver-messages.js";
import { closeOpenCalls } from "./cancel.js";
import type { Environment } from "./environment.js";
import { effectsSince } from "./inherit-effects.js";

/** How to take a conversation back to just before one of its messages. The journal itself only grows. */
export interface Rewind {
  record: RecordDraft<"history_rewound">;
  /** The position of that message. */
  target: number;
  /** The messages that entered the conversation with it or after it. */
  later: SentMessage[];
}

export async function planRewind(env: Environment, session: Session, target: number): Promise<Rewind> {
  const reader = new JournalReader(env.reads, session.id);
  const { from, later } = await findEntrance(reader, session, target);
  const past = await reader.replay(emptySession(session.id), ({ seq }) => seq >= from);
  const { length } = past.root.context;
  // A call is open there if the message was the answer to a question.
  closeOpenCalls(Journal.scratch(env, past), "the user wrote the next message instead");

  const { context, compactions, active } = past.root;
  const isPrefix = compactions === session.root.compactions;
  const pieces = isPrefix ? [[0, length] as const, ...context.slice(length)] : context;
  const { effects } = await effectsSince(env.reads, { sessionId: session.id, length: from }, "rewound");
  const closing = context.length - length || undefined;
  return { record: { type: "history_rewound", from, pieces, closing, effects, active }, target, later };
}

/** Messages from before the one that is replaced stay. So do the results of background work, which has happened all the same. */
export function stageRewind(journal: Journal, { record, target, later }: Rewind): void {
  const all = new Map([...later, ...journal.session.received.messages].map((sent) => [sent.seq, sent]));
  const staying = [...all.values()].filter(({ seq, message }) => seq < target || (seq > target && message.source));
  journal.stage(record);
  stageDelivery(
    journal,
    staying.sort((a, b) => a.seq - b.seq),
  );
}

/** Where the message entered the conversation as it stands. For one that has yet to, that is the journal's end. */
async function findEntrance(
  reader: JournalReader,
  session: Session,
  target: number,
): Promise<{ from: number; later: SentMessage[] }> {
  if (session.received.messages.some(({ seq }) => seq === target)) return { from: session.length, later: [] };
  let from: number | undefined;
  let later: { at: number; sent: SentMessage }[] = [];
  for await (const page of reader.pages(target)) {
    for (const record of page) {
      if (record.type === "history_rewound") {
        if (record.from <= (from ?? -1)) from = undefined;
        later = later.filter(({ at }) => at < record.from);
      }
      const entering = messagesIn(record);
      const isAnswer = record.type === "tool_finished" && record.tookMessage === target;
      if (isAnswer || entering.some(({ seq }) => seq === target)) from = record.seq;
      if (from !== undefined) later.push(...entering.map((sent) => ({ at: record.seq, sent })));
    }
  }
  if (from !== undefined) return { from, later: later.map(({ sent }) => sent) };
  throw new NonokaError(
    "invalid_argument",
    `Record ${target} of session "${session.id}" brought no message that is still in the conversation. Check rewindTo.`,
  );
}

function messagesIn(record: JournalRecord): readonly SentMessage[] {
  if (record.type === "messages_delivered") return record.messages;
  if (record.type !== "run_started" || record.path || !record.prompt) return [];
  return [{ seq: record.received ?? record.seq, message: record.prompt }];
}
