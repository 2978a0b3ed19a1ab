import type { CheckpointStore } from "@nonoka/core";
import type { Life } from "./life.js";

/** No process has this pid, so the next Runner knows the holder to be dead, as it would after a real `kill -9`. */
const DEAD_PID = "2147483646";

/** One process's view of a store. From the crash point on it can write nothing, not even to give its lease up. */
export function mortalStore(store: CheckpointStore, life: Life): CheckpointStore {
  let holder = "";
  const deadHolder = (): string => holder.replace(/^\d+/, DEAD_PID);
  const toDeadPid = (text: string): string => text.replaceAll(holder, deadHolder());

  return {
    ...store,
    async acquire(sessionId, claim) {
      life.assertAlive();
      holder = claim.holder;
      return store.acquire(sessionId, { ...claim, holder: deadHolder() });
    },
    async append(sessionId, write) {
      const dies = life.reach("commit");
      const withDeadPid = {
        ...write,
        records: write.records.map(toDeadPid),
        snapshot: write.snapshot && toDeadPid(write.snapshot),
      };
      if (!dies) return store.append(sessionId, withDeadPid);
      if (dies === "after") await store.append(sessionId, withDeadPid);
      return life.die({ sessionId, lines: write.records });
    },
    async post(sessionId, message) {
      life.assertAlive();
      return store.post(sessionId, message);
    },
    async release(sessionId, token) {
      life.assertAlive();
      return store.release(sessionId, token);
    },
  };
}
