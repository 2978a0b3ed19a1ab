import { randomUUID } from "node:crypto";
import { type JournalRecord, NonokaError } from "@nonoka/core";
import { CallLog, JOURNAL_FORMAT, mediaBytesOf } from "@nonoka/core/internal";
import { acquireLease } from "../journal/lease.js";
import { mapRecordMedia, partsMetBy } from "../journal/media-parts.js";
import type { StoreReads } from "../journal/outages.js";
import { JournalReader } from "../journal/reader.js";
import { withMediaData } from "../journal/stored-media.js";
import { Journal } from "../journal/writer.js";
import { assertSessionId, type Ownership, requireRow } from "./access.js";
import type { Environment } from "./environment.js";
import { readInheritedEffects } from "./inherit-effects.js";
import { assertNoSchedule } from "./schedule-session.js";
import { pinnedReads } from "./visit.js";

export interface ForkOptions extends Ownership {
  /** The `seq` of the last record to copy. By default, the latest at which no call is open. */
  at?: number | undefined;
  /** The copy's id. A new one by default. */
  sessionId?: string | undefined;
}

/** A copy of more text and media than this is written in several commits. */
const COMMIT_BYTES = 2 * 1024 * 1024;

/**
 * The copy has idempotency keys of its own, and knows of the effects that the original had after the point. If its run
 * was under way, it is paused with nothing pending.
 */
export async function forkSession(env: Environment, givenId: string, options: ForkOptions): Promise<string> {
  const { at, sessionId = randomUUID() } = options;
  assertSessionId(sessionId);
  const source = await requireRow(env, givenId, options);
  assertNoSchedule(source);
  const reads = pinnedReads(env, source);
  const { created, length } = await findForkPoint(reads, source.id, at);
  if (source.length < (created.forkedFrom?.length ?? 0)) throw forkIncomplete(source.id);
  const lease = await acquireLease(env.store, sessionId, env.leaseMs);
  const journal = lease && new Journal(env, lease);
  try {
    if (!journal || lease.length > 0)
      throw new NonokaError("invalid_argument", `The id "${sessionId}" is taken. Give the fork another.`);
    const forkedFrom = { sessionId: source.id, length };
    const firstId = created.firstId ?? created.forkedFrom?.sessionId;
    const blank = { ...journal.session, firstNonce: created.nonce, originals: [forkedFrom] };
    const inherited = await readInheritedEffects(env.reads, blank);
    for await (const records of copiesOf(reads, source.id, length)) {
      for (const record of records) {
        if (record.seq === 0) journal.stage({ ...created, format: JOURNAL_FORMAT, forkedFrom, firstId });
        else journal.stage(record, record.at);
      }
      if (journal.session.length === length) break;
      await journal.commit();
    }
    if (journal.session.root.run.status === "running" || journal.session.root.run.status === "waiting") {
      // As a resume, so that the time since the original's last record is not counted against the copy.
      journal.stage({ type: "run_resumed", format: JOURNAL_FORMAT, holder: "", takeover: false });
      journal.stage({ type: "run_paused", pending: [] });
    }
    // In one commit: the copy must never be usable without what it has to know.
    journal.stage({ type: "session_forked", nonce: randomUUID() });
    for (const record of inherited) journal.stage(record);
    await journal.commitAndRelease();
    return sessionId;
  } catch (error) {
    if (lease && journal?.hasWritten) await env.store.delete(sessionId, lease.token).catch(() => {});
    throw error;
  } finally {
    await journal?.close();
  }
}

/** A process can die while it copies a large session. */
export function forkIncomplete(id: string): NonokaError {
  return new NonokaError("fork_incomplete", `Session "${id}" is a fork that was cut short. Delete it, and fork again.`);
}

async function findForkPoint(
  reads: StoreReads,
  id: string,
  at: number | undefined,
): Promise<{ created: JournalRecord<"session_created">; length: number }> {
  const log = new CallLog();
  let created: JournalRecord<"session_created"> | undefined;
  let seen = 0;
  // A session that `send` has just created has no other record.
  let length = 1;
  for await (const page of new JournalReader(reads, id).pages()) {
    for (const record of page.filter(({ seq }) => seq <= (at ?? Infinity))) {
      if (record.type === "session_created") created = record;
      log.add(record);
      if (++seen > 1 && log.open.size === 0) length = seen;
    }
    if (seen > (at ?? Infinity)) break;
  }
  if (!created) throw new NonokaError("store_corrupt", `Session "${id}" has lost its first record.`);
  if (at === undefined || (at > 0 && length === at + 1)) return { created, length };
  const why = at > 0 && seen === at + 1 ? "a call is open there" : "no run has such a record";
  throw new NonokaError(
    "invalid_argument",
    `Session "${id}" cannot be forked at ${at}: ${why}. Try ${Math.max(length - 1, 1)}.`,
  );
}

/** A session's first records, with their media, as many at a time as make a commit. */
async function* copiesOf(reads: StoreReads, id: string, length: number): AsyncGenerator<JournalRecord[]> {
  const reader = new JournalReader(reads, id);
  let copies: JournalRecord[] = [];
  let media = 0;
  let committed = 0;
  for await (const page of reader.pages()) {
    for (const record of page) {
      const bytes = mediaBytesOf(partsMetBy((change) => mapRecordMedia(record, change)));
      copies.push(bytes > 0 ? await withMediaData(reads, id, (change) => mapRecordMedia(record, change)) : record);
      media += bytes;
      if (record.seq < length - 1 && reader.characters + media - committed < COMMIT_BYTES) continue;
      yield copies;
      copies = [];
      committed = reader.characters + media;
    }
  }
}
