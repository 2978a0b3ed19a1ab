import { NonokaError } from "@nonoka/core";
import type {
  Acquisition,
  CheckpointStore,
  InboxEntry,
  InboxPost,
  JournalPage,
  JournalWrite,
  LeaseClaim,
  PostOutcome,
  ReadLimit,
  Tombstone,
  WriteReceipt,
} from "@nonoka/core/store";
import { type Args, Connection } from "../server/connection.js";
import { checkDuration, type RedisOptions } from "../server/options.js";
import { Blobs } from "./blobs.js";
import { DueIndex } from "./due-index.js";
import { sessionKeys } from "./keys.js";
import { Marks, markTime } from "./marks.js";
import { observe, type Reply } from "./observe.js";
import { placeOf } from "./place.js";
import { READ, READ_INBOX, READ_SNAPSHOT } from "./read-scripts.js";
import { SessionIndex } from "./session-index.js";
import { SessionWriter } from "./session-writer.js";
import { ACQUIRE, APPEND, DELETE, POST, RELEASE, RENEW } from "./write-scripts.js";

export type RedisStoreOptions = RedisOptions & {
  /**
   * Removes a completed, failed or cancelled session this long after it was last held, unless it has a `wakeAt` or
   * unread entries. By default none is removed.
   */
  retentionMs?: number | undefined;
};

const CENTURY_MS = 100 * 365 * 24 * 60 * 60 * 1000;

/** Sessions in Redis or Redis Cluster. A server that can lose acknowledged writes is refused: see `assumeDurable`. */
export function redisStore(options: RedisStoreOptions): CheckpointStore {
  const redis = new Connection(options);
  checkDuration("retentionMs", options.retentionMs, CENTURY_MS);
  const { retentionMs = 0 } = options;
  const index = new SessionIndex(redis, retentionMs);
  const marks = new Marks(redis);
  const writer = new SessionWriter(redis, marks);
  const blobs = new Blobs(redis);
  const dueIndex = new DueIndex(redis, marks, writer, index);

  async function acquire(id: string, { token, holder, ttlMs, replace = token }: LeaseClaim): Promise<Acquisition> {
    const { outcome, details } = await writer.run(ACQUIRE, id, () => [token, holder, wholeMs(ttlMs), replace]);
    const [first, second, tombstone] = details;
    if (outcome === "busy") return { status: "busy", lease: { token: String(first), holder: String(second) } };
    return { status: "acquired", length: Number(first), unread: Number(second), tombstone: tombstone?.toString() };
  }

  /** One round trip, unless it has blobs or the script finds that an index must hear of the write first. */
  async function append(id: string, write: JournalWrite): Promise<WriteReceipt> {
    const { summary, seq, sync } = write;
    let announced: { place: string; version: number } | undefined;
    async function announce([life, version]: Reply): Promise<void> {
      if (!summary || version === null) return;
      announced = { place: placeOf(id, String(life), summary.createdAt), version: Number(version) };
      await index.announce(announced.place, summary, announced.version);
    }
    const args = (): Args => [announced?.version ?? "", ...appendArgs(write, retentionMs)];
    if (write.blobs?.length) await blobs.stageAll(id, write, write.blobs);
    const reply = await writer.run(APPEND, id, args, { sync, announce });
    if (reply.outcome === "incomplete") {
      throw new NonokaError("store_unavailable", `Redis lost part of a write to session "${id}". Try again.`);
    }
    const [, version] = reply.details;
    // A new session has no earlier status to drop.
    if (summary && announced && version && seq > 0) index.settle(announced.place, summary.status, Number(version));
    return receiptOf(reply);
  }

  async function read(id: string, from: number, limit: ReadLimit): Promise<JournalPage> {
    // LRANGE counts negative positions from the end.
    const args = [Math.min(Math.max(from, 0), 2 ** 32), ...limitArgs(limit)];
    const [length, records] = await redis.run<[number | string, string[]]>(READ, sessionKeys(redis, id), args);
    return { records, length: Number(length) };
  }

  async function post(id: string, entry: InboxPost): Promise<PostOutcome> {
    const { text, maxUnread = Infinity, keepMs } = entry;
    const limits = [Math.min(maxUnread, 2 ** 32), keepMs === undefined ? "" : wholeMs(keepMs)];
    const { outcome } = await writer.run(POST, id, () => [JSON.stringify(entry.id), text, ...limits], { sync: true });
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
    const [life, summary] = details;
    if (summary) index.forget(placeOf(id, String(life), JSON.parse(String(summary)).createdAt));
    return outcome === "deleted";
  }

  return {
    local: false,
    acquire: (id, claim) => redis.operation(() => acquire(id, claim)),
    append: (id, write) => redis.operation(() => append(id, write)),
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

function appendArgs(write: JournalWrite, retentionMs: number): Args {
  const { token, ttlMs, seq, release, consumed = 0, summary, snapshot, records, blobs = [] } = write;
  const wakeAt = summary?.wakeAt === undefined ? "" : markTime(summary.wakeAt);
  return [
    ...[token, wholeMs(ttlMs), seq, String(release === true), Math.min(consumed, Number.MAX_SAFE_INTEGER)],
    ...(summary ? [summary.status, JSON.stringify(summary), wakeAt, retentionMs] : ["", "", "", ""]),
    ...[String(snapshot !== undefined), snapshot ?? "", blobs.map(({ key }) => key).join(" ")],
    ...records,
  ];
}

function limitArgs({ count, bytes }: ReadLimit): Args {
  return [count, bytes].map((limit) => Math.min(Math.floor(limit), Number.MAX_SAFE_INTEGER));
}

/** A duration as Redis takes it. */
function wholeMs(ms: number): number {
  return Math.min(Math.max(Math.ceil(ms), 1), CENTURY_MS);
}

function receiptOf({ outcome, details: [unread] }: { outcome: string; details: Reply }): WriteReceipt {
  return outcome === "ok" ? { status: "ok", unread: Number(unread) } : { status: "fenced" };
}
