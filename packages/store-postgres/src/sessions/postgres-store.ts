import type { CheckpointStore } from "@nonoka/core";
import type { JournalWrite, PostOutcome, WriteReceipt } from "@nonoka/core/store";
import { Database, LONG_MS } from "../database/database.js";
import { checkDuration, checkOptions, type PostgresOptions } from "../database/options.js";
import { decodeText, encodeText } from "../database/text.js";
import type { Batch } from "./batch.js";
import { describeSession, dueSessions, listSessions } from "./listing.js";
import { readBlob, readInbox, readRecords, readSnapshot } from "./reads.js";
import { Sweeper } from "./sweeper.js";
import { Writer } from "./writer.js";

export type PostgresStoreOptions = PostgresOptions & {
  /** How long to keep a finished session. For ever by default. */
  retentionMs?: number | undefined;
};

type Acquired =
  | { status: "busy"; token: string; holder: string }
  | { status: "acquired"; length: number; unread: number; tombstone: string | null };

const FENCED: WriteReceipt = Object.freeze({ status: "fenced" });

/**
 * Keeps sessions in Postgres, for any number of machines. It connects, and creates its tables, at first use.
 *
 * @example
 * ```ts
 * import { postgresStore } from "@nonoka/store-postgres";
 *
 * const runner = new Runner({ checkpoint: postgresStore({ url: "postgres://app@db.internal/shop" }) });
 * ```
 */
export function postgresStore(options: PostgresStoreOptions): CheckpointStore {
  checkOptions(options, ["retentionMs"]);
  const { retentionMs } = options;
  checkDuration("retentionMs", retentionMs, Number.MAX_SAFE_INTEGER);
  const database = new Database(options);
  const writer = new Writer(database);
  const sweeper = new Sweeper(database);

  return {
    local: false,

    async acquire(sessionId, { token, holder, ttlMs, replace }) {
      const fields = { token: encodeText(token), holder: encodeText(holder), replace: encodeText(replace), ms: ttlMs };
      const answer = (await writer.write<Acquired>({ kind: "acquire", sessionId, fields: () => fields })) as Acquired;
      sweeper.nudge();
      if (answer.status === "acquired") return { ...answer, tombstone: decodeText(answer.tombstone) };
      return { status: "busy", lease: { token: decodeText(answer.token), holder: decodeText(answer.holder) } };
    },

    async append(sessionId, write) {
      const fields = (batch: Batch): object => appendFields(batch, write, retentionMs);
      return (
        (await writer.write<WriteReceipt>({
          kind: "append",
          sessionId,
          size: sizeOf(write),
          fields,
        })) ?? FENCED
      );
    },

    async renew(sessionId, token, ms) {
      const fields = { token: encodeText(token), ms };
      return (await writer.write<WriteReceipt>({ kind: "renew", sessionId, fields: () => fields })) ?? FENCED;
    },

    async release(sessionId, token) {
      await writer.write({ kind: "release", sessionId, fields: () => ({ token: encodeText(token) }) });
    },

    async post(sessionId, { id, text, maxUnread, keepMs }) {
      const fields = (batch: Batch): object => ({
        entry: encodeText(id),
        first: batch.addText(text),
        max_unread: maxUnread,
        ms: keepMs,
      });
      return (await writer.write<PostOutcome>({ kind: "post", sessionId, size: text.length, fields })) ?? "no_session";
    },

    async delete(sessionId, token, tombstone) {
      const fields = (batch: Batch): object => ({
        token: encodeText(token),
        first: batch.addText(tombstone?.text),
        ms: tombstone?.keepMs,
      });
      return (await writer.writeAlone<true>({ kind: "delete", sessionId, fields }, LONG_MS)) ?? false;
    },

    read: (sessionId, from, limit) => readRecords(database, sessionId, from, limit),
    readSnapshot: (sessionId) => readSnapshot(database, sessionId),
    readBlob: (sessionId, key) => readBlob(database, sessionId, key),
    readInbox: (sessionId, limit) => readInbox(database, sessionId, limit),
    describe: (sessionId) => describeSession(database, sessionId),

    async list(query) {
      const page = await listSessions(database, query);
      sweeper.nudge();
      return page;
    },

    async due(query) {
      const page = await dueSessions(database, query);
      sweeper.nudge();
      return page;
    },

    async close() {
      await Promise.all([writer.drain(), sweeper.stop()]);
      await database.close();
    },
  };
}

function appendFields(batch: Batch, write: JournalWrite, retentionMs: number | undefined): object {
  const { token, ttlMs: ms, seq, records, summary, snapshot, blobs, consumed, release } = write;
  const fields = {
    token: encodeText(token),
    ms,
    seq,
    first: batch.addTexts(records),
    count: records.length,
    snapshot: batch.addText(snapshot),
    blobs: blobs?.map((blob) => batch.addBlob(blob)),
    consumed,
    release,
  };
  if (!summary) return fields;
  // JSON for Postgres must be well-formed. The summary keeps each name as it was given.
  const [agent, owner, tenant] = [summary.agent, summary.owner, summary.tenant].map((name) =>
    encodeText(name?.toWellFormed()),
  );
  const { status, createdAt: created_at, wakeAt: wake_at } = summary;
  const indexed = { agent, owner, tenant, status, created_at, wake_at, retention_ms: retentionMs };
  return { ...fields, ...indexed, summary: batch.addText(JSON.stringify(summary)) };
}

function sizeOf({ records, snapshot = "", blobs = [] }: JournalWrite): number {
  let size = snapshot.length;
  for (const record of records) size += record.length;
  for (const { data } of blobs) size += data.length;
  return size;
}
