import type { Redis } from "ioredis";
import { unlessDenied } from "./settings.js";

/**
 * WAIT covers only its own connection's last write, so this makes one, which follows all earlier writes to the replicas.
 * It leaves no key, and stays out of the append-only file. DEL comes first because a full Redis still allows it.
 */
const BARRIER = `
if not redis.call('INFO', 'replication'):find('master_replid:' .. ARGV[1], 1, true) then
  return redis.error_reply('the primary that took the write has gone')
end
redis.set_repl(redis.REPL_REPLICA)
redis.call('DEL', KEYS[1])
redis.call('SET', KEYS[1], '')
redis.call('DEL', KEYS[1])`;

/**
 * Waits for the replicas of one primary. WAIT blocks its connection, so it has one of its own, and reads and lease
 * renewals go on meanwhile. The writes that arrive during one WAIT share the next.
 */
export class ReplicaWaiter {
  readonly #history: string;
  readonly #timeoutMs: number;
  readonly #waitIsOptional: boolean;
  #client: Redis | undefined;
  #lastRound: Promise<unknown> = Promise.resolve();
  #nextRound: Promise<void> | undefined;

  constructor(history: string, timeoutMs: number, waitIsOptional: boolean) {
    this.#history = history;
    this.#timeoutMs = timeoutMs;
    this.#waitIsOptional = waitIsOptional;
  }

  acknowledge(findPrimary: () => Promise<Redis>, key: string): Promise<void> {
    if (!this.#nextRound) {
      this.#nextRound = this.#lastRound.then(() => {
        this.#nextRound = undefined;
        return this.#round(findPrimary, key);
      });
      this.#lastRound = this.#nextRound.catch(() => this.close());
    }
    return this.#nextRound;
  }

  close(): void {
    this.#client?.disconnect();
    this.#client = undefined;
  }

  async #round(findPrimary: () => Promise<Redis>, key: string): Promise<void> {
    const unacknowledged = (): Error => new Error(`NOREPLICAS no acknowledgement in ${this.#timeoutMs} ms`);
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(unacknowledged()), this.#timeoutMs);
    });
    try {
      if (this.#client?.status !== "ready") {
        this.close();
        this.#client = connectionLike(await Promise.race([findPrimary(), late]));
      }
      const barrier = this.#client.eval(BARRIER, 1, `${key}:barrier`, this.#history);
      const wait = this.#client.wait(1, this.#timeoutMs);
      const replies = Promise.all([barrier, this.#waitIsOptional ? unlessDenied(wait) : wait]);
      const [, replicas] = await Promise.race([replies, late]);
      if (Number(replicas) === 0) throw unacknowledged();
    } finally {
      clearTimeout(timer);
    }
  }
}

/** It never reconnects: a WAIT that was sent again on a new socket would have no write to wait for. */
function connectionLike(node: Redis): Redis {
  const client = node.duplicate({
    lazyConnect: true,
    enableOfflineQueue: true,
    enableAutoPipelining: false,
    retryStrategy: null,
    socketTimeout: undefined,
    commandTimeout: undefined,
    disconnectTimeout: 0,
  });
  return client.on("error", () => {});
}
