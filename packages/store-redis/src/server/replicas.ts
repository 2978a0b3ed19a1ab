import type { Redis } from "ioredis";
import { type Client, primariesOf } from "./clients.js";
import { ReplicaWaiter } from "./replica-waiter.js";
import { infoField } from "./settings.js";

/** A replica that has dropped off may be about to take over. This is also how long Redis bears with a silent one. */
const MISSED_FOR_MS = 60_000;

/**
 * Knows which primaries have replicas, and waits for them. A primary is known by its history, the `master_replid` that
 * a restart or a promotion changes. So the replica of a successor never vouches for a write that it may not have.
 */
export class Replicas {
  readonly #timeoutMs: number;
  readonly #waitIsOptional: boolean;
  readonly #lastSeenAt = new Map<string, number>();
  readonly #waiters = new Map<string, ReplicaWaiter>();

  /** `waitIsOptional`: a server that denies WAIT is used without it. */
  constructor(timeoutMs: number, waitIsOptional: boolean) {
    this.#timeoutMs = timeoutMs;
    this.#waitIsOptional = waitIsOptional;
  }

  /** From a primary's INFO replication: its history, if it has a replica to wait for. */
  historyToAwait(info: string): string | undefined {
    const history = infoField(info, "master_replid");
    if (history === undefined) return undefined;
    const now = performance.now();
    // A replica that is still taking its first copy can neither acknowledge nor take over.
    if (info.includes("state=online")) this.#lastSeenAt.set(history, now);
    return now - (this.#lastSeenAt.get(history) ?? -Infinity) < MISSED_FOR_MS ? history : undefined;
  }

  /** Resolves once a replica has all that its primary had at the call. `key` is any key of that primary. */
  acknowledge(client: Client, history: string, key: string): Promise<void> {
    let waiter = this.#waiters.get(history);
    if (!waiter) {
      waiter = new ReplicaWaiter(history, this.#timeoutMs, this.#waitIsOptional);
      this.#waiters.set(history, waiter);
    }
    return waiter.acknowledge(() => findPrimary(client, history), key);
  }

  close(): void {
    for (const waiter of this.#waiters.values()) waiter.close();
  }
}

async function findPrimary(client: Client, history: string): Promise<Redis> {
  const matching = primariesOf(client).map(async (node) => {
    if (infoField(await node.info("replication"), "master_replid") === history) return node;
    throw new Error("another primary");
  });
  return Promise.any(matching).catch(() => {
    throw new Error("the primary that took the write has gone");
  });
}
