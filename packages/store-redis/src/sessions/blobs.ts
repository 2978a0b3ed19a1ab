import type { JournalWrite, StoredBlob } from "@nonoka/core/store";
import type { Connection } from "../server/connection.js";
import { Semaphore } from "../server/semaphore.js";
import { READ_BLOB, STAGE_BLOB } from "./blob-scripts.js";
import { sessionKeys } from "./keys.js";

/** Other commands wait behind at most this many blobs (2 MiB), and one append sends at most half that many at once. */
const IN_FLIGHT = 8;

type Writer = Pick<JournalWrite, "token" | "seq">;

/** A script stops the whole server, so each blob travels in a command of its own, ahead of its append. */
export class Blobs {
  readonly #redis: Connection;
  readonly #inFlight = new Semaphore(IN_FLIGHT);

  constructor(redis: Connection) {
    this.#redis = redis;
  }

  /** Stops at the first refusal, and leaves it to the append to tell a repeat from a writer that is fenced. */
  async stageAll(id: string, writer: Writer, blobs: readonly StoredBlob[]): Promise<void> {
    const remaining = [...blobs];
    const sendRemaining = async (): Promise<void> => {
      try {
        for (let blob = remaining.pop(); blob; blob = remaining.pop()) {
          if (!(await this.#inFlight.run(this.stage.bind(this, id, writer, blob)))) return;
        }
      } finally {
        remaining.length = 0;
      }
    };
    const senders = Array.from({ length: IN_FLIGHT / 2 }, sendRemaining);
    // A failure is reported only once nothing is on its way.
    await Promise.allSettled(senders);
    await Promise.all(senders);
  }

  async stage(id: string, { token, seq }: Writer, { key, data }: StoredBlob): Promise<boolean> {
    const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
    return Number(await this.#redis.run(STAGE_BLOB, sessionKeys(this.#redis, id), [token, seq, key, bytes])) === 1;
  }

  async read(id: string, key: string): Promise<Buffer | undefined> {
    const read = () => this.#redis.run<Buffer | null>(READ_BLOB, sessionKeys(this.#redis, id), [key], "bytes");
    return (await this.#inFlight.run(read)) ?? undefined;
  }
}
