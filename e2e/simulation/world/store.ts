import { type CheckpointStore, NonokaError } from "@nonoka/core";
import type { JournalWrite } from "@nonoka/core/store";
import type { Site } from "./faults.js";
import { never, type Process } from "./process.js";

export const LEASE_MS = 3000;
export const WRITE_RETRY_MS = 200;

/** Far more than any process needs. One that spins never lets time pass, so it is made to hang, which is reported. */
const MAX_CALLS = 30_000;

const WRITES: Readonly<Record<string, Site | undefined>> = {
  append: "commit",
  acquire: "otherWrite",
  release: "otherWrite",
  post: "otherWrite",
  delete: "otherWrite",
};

type Method = (...args: unknown[]) => Promise<unknown>;

/**
 * One process's connection to the world's store. Of a record it knows only the holder's name, and of an inbox entry
 * only the type.
 */
export function connect(process: Process): CheckpointStore {
  const { world } = process;
  const store = withLostRecords(watched(underOwnName(world.store, process), process), world.truncated);
  let downUntil = 0;
  let calls = 0;

  async function call(name: string, method: Method, args: unknown[]): Promise<unknown> {
    if (process.isDead || ++calls > MAX_CALLS) return never();
    if (world.clock.now < downUntil) throw unreachable();
    const site = isTakeoverCount(name, args) ? "otherWrite" : WRITES[name];
    if (!site) return method(...args);

    if (world.faults.isStoreSlow) await process.sleep(world.dice.between(0, 3));
    const fault = process.fault(site);
    if (fault === "crash before a commit") return process.crash();
    if (fault === "store outage") downUntil = world.clock.now + WRITE_RETRY_MS * 4;
    if (fault === "store outage" || fault === "write refused") throw unreachable();
    const reply = await method(...args);
    if (fault === "crash after a commit" || fault === "crash after another write") return process.crash();
    if (fault === "reply lost") throw unreachable();
    if (world.faults.isStoreSlow) await process.sleep(world.dice.between(0, 3));
    return process.isDead ? never() : reply;
  }

  return new Proxy(store, {
    get(target, name: string) {
      const member = Reflect.get(target, name);
      return typeof member === "function" ? (...args: unknown[]) => call(name, member, args) : member;
    },
  });
}

/**
 * Whether this is the empty write that counts a takeover, before its first commit. If that crashed as often as commits
 * do, few runs would get anywhere.
 */
function isTakeoverCount(name: string, [, write]: unknown[]): boolean {
  return name === "append" && (write as JournalWrite).records.length === 0 && !(write as JournalWrite).release;
}

function unreachable(): NonokaError {
  return new NonokaError("store_unavailable", "The store cannot be reached.");
}

/** Every Runner here names itself `pid:start:place` after the real process. This gives each a name of its own. */
function underOwnName(store: CheckpointStore, { pid, isRemote }: Process): CheckpointStore {
  let real = "";
  let own = "";
  const rename = (text: string): string => text.replaceAll(real, own);
  return {
    ...store,
    acquire(session, claim) {
      real = claim.holder;
      own = isRemote ? `${pid}:0:elsewhere` : real.replace(/^\d+/, String(pid));
      return store.acquire(session, { ...claim, holder: own });
    },
    append: (session, write) =>
      store.append(session, {
        ...write,
        records: write.records.map(rename),
        snapshot: write.snapshot && rename(write.snapshot),
      }),
  };
}

/** Tells the history of leases and writes, which is how the oracle knows what has become durable. */
function watched(store: CheckpointStore, process: Process): CheckpointStore {
  const { world, number } = process;
  return {
    ...store,
    async acquire(session, claim) {
      const outcome = await store.acquire(session, claim);
      if (outcome.status !== "acquired") return outcome;
      process.leases++;
      const unread = outcome.unread > 0 ? await store.readInbox(session, { count: 1000, bytes: Infinity }) : [];
      const hasMail = unread.some(({ text }) => /^{"type":"(message|decisions)"/.test(text));
      world.record({ type: "acquired", process: number, session, hasMail });
      return outcome;
    },
    post(session, entry) {
      if (entry.text.startsWith('{"type":"decisions"')) world.tally.count("race", "decision goes through the inbox");
      return store.post(session, entry);
    },
    async append(session, write) {
      const { records, release, summary } = write;
      const { beforeRelease } = process;
      if (release && beforeRelease) {
        process.beforeRelease = undefined;
        await beforeRelease();
        // Back to this process's own time.
        await process.sleep(0);
      }
      const interlude = process.reach(release ? "as the lease is given up" : "between two writes");
      if (interlude) await interlude;
      const receipt = await store.append(session, write);
      // A run that kills its processes is failed by a write that keeps the lease.
      const rest =
        summary && (release || summary.status === "failed")
          ? { status: summary.status, reason: summary.reason }
          : undefined;
      if (receipt.status === "ok")
        world.record({ type: "written", process: number, session, records: records.length, rest });
      return receipt;
    },
  };
}

function withLostRecords(store: CheckpointStore, truncated: ReadonlyMap<string, number>): CheckpointStore {
  if (truncated.size === 0) return store;
  return {
    ...store,
    async read(session, from, limit) {
      const page = await store.read(session, from, limit);
      const left = Math.max(0, (truncated.get(session) ?? Infinity) - from);
      return { ...page, records: page.records.slice(0, left) };
    },
  };
}
