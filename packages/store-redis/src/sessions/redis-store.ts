import type { CheckpointStore } from "@nonoka/core";
import type { Acquisition, JournalWrite, LeaseClaim, SessionRow, WriteReceipt } from "@nonoka/core/store";
import { Connection } from "../server/connection.js";
import { checkDuration, encodeName, type RedisOptions } from "../server/options.js";
import type { Script } from "../server/script.js";
import { placeOf } from "./place.js";
import { type Observation, SessionIndex } from "./session-index.js";
import * as scripts from "./session-scripts.js";

export type RedisStoreOptions = RedisOptions & {
  /** Removes a completed, failed or cancelled session this long after it was last held. By default none is removed. */
  retentionMs?: number | undefined;
};

type Reply = (string | number | null)[];

const CENTURY_MS = 100 * 365 * 24 * 60 * 60 * 1000;

/** Sessions in Redis or Redis Cluster. They are as durable as the server's settings: see `checkRedis`. */
export function redisStore(options: RedisStoreOptions): CheckpointStore {
  const redis = new Connection(options);
  checkDuration("retentionMs", options.retentionMs, CENTURY_MS);
  const { retentionMs = 0 } = options;
  const index = new SessionIndex(redis, retentionMs, observe);

  async function run<T = Reply>(script: Script, id: string, args?: (string | number)[]): Promise<T> {
    const slot = `${redis.prefix}{session:${encodeName(id)}}`;
    return redis.run(script, [`${slot}:state`, `${slot}:journal`], args);
  }

  async function acquire(id: string, { token, holder, ttlMs, replace = token }: LeaseClaim): Promise<Acquisition> {
    const [status, first, second] = await run(scripts.ACQUIRE, id, [token, holder, Math.ceil(ttlMs), replace]);
    if (status === "busy") return { status, lease: { token: String(first), holder: String(second) } };
    return { status: "acquired", length: Number(first), cancelledRun: runNumber(second) };
  }

  /** One round trip, unless the script finds that the status would change: the index must hear of that first. */
  async function append(id: string, write: JournalWrite): Promise<WriteReceipt> {
    const { summary, seq, records } = write;
    const reply = await run(scripts.APPEND, id, appendArgs(write, retentionMs, false));
    if (reply[0] !== "unannounced" || !summary) return receiptOf(reply);

    const place = placeOf(id, String(reply[1]), summary.createdAt);
    await index.announce(place, summary, seq);
    const receipt = receiptOf(await run(scripts.APPEND, id, appendArgs(write, retentionMs, true)));
    // A new session has no earlier status to drop.
    if (receipt.status === "ok" && seq > 0) index.settle(place, summary.status, seq + records.length);
    return receipt;
  }

  async function read(id: string, from: number, limit: number): Promise<string[]> {
    // LRANGE counts negative positions from the end, and takes only integers.
    const [first, last] = [Math.max(from, 0), Math.min(from + limit, 2 ** 32) - 1];
    return last < first ? [] : run(scripts.READ, id, [first, last]);
  }

  async function observe(id: string): Promise<Observation> {
    const [life, summary, length, token, holder] = await run<(string | null)[]>(scripts.OBSERVE, id);
    if (!life || !summary) return { life: life ?? undefined };
    const row: SessionRow = { ...JSON.parse(summary), id, length: Number(length) };
    if (token) row.lease = { token, holder: holder ?? "" };
    return { life, row };
  }

  async function remove(id: string, token: string): Promise<boolean> {
    const removed = await run<[life: string, summary: string | null] | null>(scripts.DELETE, id, [token]);
    if (removed?.[1]) index.forget(placeOf(id, removed[0], JSON.parse(removed[1]).createdAt));
    return removed !== null;
  }

  return {
    local: false,
    acquire: (id, claim) => redis.operation(() => acquire(id, claim)),
    append: (id, write) => redis.operation(() => append(id, write)),
    renew: (id, token, ttlMs) =>
      redis.operation(() => run(scripts.RENEW, id, [token, Math.ceil(ttlMs)]).then(receiptOf)),
    release: (id, token) => redis.operation(async () => void (await run(scripts.RELEASE, id, [token]))),
    requestCancel: (id, number) => redis.operation(async () => void (await run(scripts.REQUEST_CANCEL, id, [number]))),
    read: (id, from, limit) => redis.operation(() => read(id, from, limit)),
    readSnapshot: (id) =>
      redis.operation(async () => (await run<string | null>(scripts.READ_SNAPSHOT, id)) ?? undefined),
    describe: (id) => redis.operation(async () => (await observe(id)).row),
    list: (query) => redis.operation(() => index.list(query)),
    delete: (id, token) => redis.operation(() => remove(id, token)),
    close: () => redis.close(),
  };
}

function appendArgs(write: JournalWrite, retentionMs: number, announced: boolean): (string | number)[] {
  const { token, ttlMs, seq, release, summary, snapshot, records } = write;
  return [
    ...[token, Math.ceil(ttlMs), seq, String(release === true), String(announced)],
    ...(summary ? [summary.status, JSON.stringify(summary), retentionMs] : ["", "", ""]),
    ...[String(snapshot !== undefined), snapshot ?? ""],
    ...records,
  ];
}

function receiptOf([status, cancelled]: Reply): WriteReceipt {
  return status === "ok" ? { status, cancelledRun: runNumber(cancelled) } : { status: "fenced" };
}

function runNumber(reply: Reply[number] | undefined): number | undefined {
  return reply ? Number(reply) : undefined;
}
