import type {
  Acquisition,
  CheckpointStore,
  InboxEntry,
  InboxPost,
  JournalPage,
  LeaseClaim,
  PostOutcome,
  ReadLimit,
  Tombstone,
  WriteReceipt,
} from "@nonoka/core/store";
import { type Args, Connection } from "../server/connection.js";
import { checkDuration, type RedisOptions } from "../server/options.js";
import { Appender } from "./appender.js";
import { Blobs } from "./blobs.js";
import { DueIndex } from "./due-index.js";
import { CENTURY_MS, wholeMs } from "./durations.js";
import { sessionKeys } from "./keys.js";
import { type JournalItem, joinLongRecords } from "./long-records.js";
import { Marks } from "./marks.js";
import { observationOf, observe } from "./observe.js";
import { placeOf } from "./place.js";
import { READ, READ_INBOX, READ_SNAPSHOT } from "./read-scripts.js";
import { SessionIndex } from "./session-index.js";
import { SessionWriter, type WriteResult } from "./session-writer.js";
import { ACQUIRE, DELETE, POST, RELEASE, RENEW } from "./write-scripts.js";

export type RedisStoreOptions = RedisOptions & {
  /**
   * Removes a completed, failed or cancelled session this long after it was last held, unless it has a `wakeAt` or
   * unread entries. By default none is removed.
   */
  retentionMs?: number | undefined;
};

/**
 * Sessions in Redis or Redis Cluster. A server that can lose acknowledged writes is refused: see `assumeDurable`.
 *
 * @example
 * ```ts
 * import { Runner } from "@nonoka/runtime";
 * import { redisStore } from "@nonoka/store-redis";
 *
 * const runner = new Runner({ checkpoint: redisStore({ url: "redis://127.0.0.1:6379" }) });
 * ```
 */
export function redisStore(options: RedisStoreOptions): CheckpointStore {
  const redis = new Connection(options);
  checkDuration("retentionMs", options.retentionMs, CENTURY_MS);
  const { retentionMs = 0 } = options;
  const index = new SessionIndex(redis, retentionMs);
  const marks = new Marks(redis);
  const writer = new SessionWriter(redis, marks);
  const blobs = new Blobs(redis);
  const appender = new Appender(writer, index, blobs, retentionMs);
  const dueIndex = new DueIndex(redis, marks, writer, index);

  async function acquire(id: string, { token, holder, ttlMs, replace = token }: LeaseClaim): Promise<Acquisition> {
    const { outcome, details } = await writer.run(ACQUIRE, id, () => [token, holder, wholeMs(ttlMs), replace]);
    const [first, second, tombstone] = details;
    if (outcome === "busy") return { status: "busy", lease: { token: String(first), holder: String(second) } };
    return { status: "acquired", length: Number(first), unread: Number(second), tombstone: tombstone?.toString() };
  }

  async function read(id: string, from: number, limit: ReadLimit, isRepeat = false): Promise<JournalPage> {
    // LRANGE counts negative positions from the end.
    const args = [Math.min(Math.max(from, 0), 2 ** 32), ...limitArgs(limit)];
    const [length, items] = await redis.run<[number | string, JournalItem[]]>(READ, sessionKeys(redis, id), args);
    const records = await joinLongRecords(items, (key) => blobs.read(id, key));
    // A session that was deleted between the two steps must not look damaged.
    if (records.length < items.length && !isRepeat) return read(id, from, limit, true);
    return { records, length: Number(length) };
  }

  async function post(id: string, entry: InboxPost): Promise<PostOutcome> {
    const { text, maxUnread = Infinity, keepMs } = entry;
    const limits = [Math.min(maxUnread, 2 ** 32), keepMs === undefined ? "" : wholeMs(keepMs)];
    const args = [JSON.stringify(entry.id), text, ...limits];
    const { outcome } = await writer.run(POST, id, () => args, { sync: true, addsData: true });
    return outcome as PostOutcome;
  }

  async function readInbox(id: string, limit: ReadLimit): Promise<InboxEntry[]> {
    type Entry = [position: number | string, atAndId: string, text: string];
    const { details } = await writer.run<[Entry[]]>(READ_INBOX, id, () => limitArgs(limit));
    return details[0].map(([position, atAndId, text]) => ({
      position: Number(position),
      id: JSON.parse(atAndId.slice(atAndId.indexOf(" "))),
      text,
      at: Number.parseInt(atAndId, 10),
    }));
  }

  async function remove(id: string, token: string, tombstone: Tombstone | undefined): Promise<boolean> {
    const args = tombstone ? [token, wholeMs(tombstone.keepMs), tombstone.text] : [token];
    const { outcome, details } = await writer.run(DELETE, id, () => args, { sync: true });
    if (outcome !== "deleted") return false;
    const { life, row } = observationOf(id, details);
    // The session is gone either way, and a listing clears an entry that is left.
    if (life && row) await index.forget(placeOf(id, life, row.createdAt), row).catch(() => {});
    return true;
  }

  return {
    local: false,
    acquire: (id, claim) => redis.operation(() => acquire(id, claim)),
    append: (id, write) => redis.operation(() => appender.append(id, write).then(receiptOf)),
    renew: (id, token, ttlMs) =>
      redis.operation(() => writer.run(RENEW, id, () => [token, wholeMs(ttlMs)]).then(receiptOf)),
    release: (id, token) => redis.operation(async () => void (await writer.run(RELEASE, id, () => [token]))),
    read: (id, from, limit) => redis.operation(() => read(id, from, limit)),
    readSnapshot: (id) =>
      redis.operation(async () => (await redis.run<string | null>(READ_SNAPSHOT, sessionKeys(redis, id))) ?? undefined),
    readBlob: (id, key) => redis.operation(() => blobs.read(id, key)),
    post: (id, entry) => redis.operation(() => post(id, entry)),
    readInbox: (id, limit) => redis.operation(() => readInbox(id, limit)),
    describe: (id) => redis.operation(async () => (await observe(redis, id)).row),
    list: (query) => redis.operation(() => index.list(query)),
    due: (query) => redis.operation(() => dueIndex.list(query)),
    delete: (id, token, tombstone) => redis.operation(() => remove(id, token, tombstone)),
    close: () => redis.close(),
  };
}

function limitArgs({ count, bytes }: ReadLimit): Args {
  return [count, bytes].map((limit) => Math.min(Math.floor(limit), Number.MAX_SAFE_INTEGER));
}

function receiptOf({ outcome, details: [unread] }: WriteResult): WriteReceipt {
  return outcome === "ok" ? { status: "ok", unread: Number(unread) } : { status: "fenced" };
}
