import { type CheckpointStore, type JournalRecord, NonokaError } from "@nonoka/core";

/** `before`: the process dies with the commit unwritten. `after`: it dies before it hears that the commit landed. */
export interface CrashPoint {
  commit: number;
  when: "before" | "after";
}

export interface MortalStore extends CheckpointStore {
  /** The records of the commit that it died at. */
  readonly diedAt: readonly JournalRecord[] | undefined;
  readonly commits: number;
}

/** No process has this pid, so the next Runner knows the holder to be dead, as it would after a real `kill -9`. */
const DEAD_PID = "2147483646";

/** One process's view of a store. From the crash point on it can write nothing, not even to give its lease up. */
export function mortalStore(store: CheckpointStore, point: CrashPoint | undefined): MortalStore {
  let holder = "";
  const deadHolder = (): string => holder.replace(/^\d+/, DEAD_PID);
  const disguise = (text: string): string => text.replaceAll(holder, deadHolder());

  function assertAlive(): void {
    if (mortal.diedAt) throw new NonokaError("store_unavailable", "The process has been crashed.");
  }

  const mortal: MortalStore & { diedAt: MortalStore["diedAt"]; commits: number } = {
    ...store,
    diedAt: undefined,
    commits: 0,
    async acquire(sessionId, claim) {
      assertAlive();
      holder = claim.holder;
      return store.acquire(sessionId, { ...claim, holder: deadHolder() });
    },
    async append(sessionId, write) {
      assertAlive();
      const disguised = {
        ...write,
        records: write.records.map(disguise),
        snapshot: write.snapshot && disguise(write.snapshot),
      };
      if (++mortal.commits !== point?.commit) return store.append(sessionId, disguised);
      if (point.when === "after") await store.append(sessionId, disguised);
      mortal.diedAt = write.records.map((line) => JSON.parse(line));
      throw new NonokaError("store_unavailable", "The process has been crashed.");
    },
    async release(sessionId, token) {
      assertAlive();
      return store.release(sessionId, token);
    },
  };
  return mortal;
}
