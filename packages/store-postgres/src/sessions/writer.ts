import type { Database } from "../database/database.js";
import { VERSION } from "../database/schema.js";
import { encodeText } from "../database/text.js";
import { Batch } from "./batch.js";

/** One of the operations in `write-functions.ts`. */
export interface Operation {
  kind: "acquire" | "append" | "renew" | "release" | "post" | "delete";
  sessionId: string;
  /** About how many bytes it carries. */
  size?: number;
  fields(batch: Batch): object;
}

interface Queued {
  operation: Operation;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** While the server works on one batch, this process can work on the results of another. */
const BATCHES_AT_ONCE = 2;
const MAX_OPERATIONS = 500;
const MAX_BATCH_BYTES = 1024 * 1024;
/** A large write gets time for a link of 8 Mbit a second. */
const BYTES_PER_MS = 1000;

/** Sends the writes of all of this process's sessions, as few statements that each commit many. All are synced. */
export class Writer {
  readonly #database: Database;
  readonly #underWay = new Set<Promise<void>>();
  #queue: Queued[] = [];
  #batches = 0;
  #isScheduled = false;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Gives null if the token does not hold the lease, or there is no such session. */
  write<Result>(operation: Operation): Promise<Result | null> {
    // A large write would hold up the small ones, among them the renewals of leases.
    if ((operation.size ?? 0) > MAX_BATCH_BYTES) return this.writeAlone(operation);
    return new Promise((resolve, reject) => {
      this.#queue.push({ operation, resolve: resolve as Queued["resolve"], reject });
      this.#schedule();
    });
  }

  writeAlone<Result>(operation: Operation, timeoutMs?: number): Promise<Result | null> {
    return new Promise((resolve, reject) => {
      this.#track(this.#send([{ operation, resolve: resolve as Queued["resolve"], reject }], timeoutMs));
    });
  }

  async drain(): Promise<void> {
    while (this.#queue.length > 0 || this.#underWay.size > 0) {
      this.#flush();
      await Promise.all(this.#underWay);
    }
  }

  /** At the end of this turn of the event loop, so that whatever else becomes ready in it goes along. */
  #schedule(): void {
    if (this.#isScheduled || this.#batches >= BATCHES_AT_ONCE || this.#queue.length === 0) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      this.#flush();
    });
  }

  #flush(): void {
    while (this.#batches < BATCHES_AT_ONCE && this.#queue.length > 0) {
      let bytes = 0;
      const past = this.#queue.findIndex(({ operation }, index) => {
        bytes += operation.size ?? 0;
        return index === MAX_OPERATIONS || bytes > MAX_BATCH_BYTES;
      });
      this.#batches++;
      const sending = this.#send(this.#queue.splice(0, past < 0 ? Infinity : past)).then(() => {
        this.#batches--;
        this.#schedule();
      });
      this.#track(sending);
    }
  }

  #track(sending: Promise<void>): void {
    const done: Promise<void> = sending.then(() => void this.#underWay.delete(done));
    this.#underWay.add(done);
  }

  /** Never rejects. Every process locks sessions in the same order, so two batches cannot deadlock. */
  async #send(queued: Queued[], timeoutMs?: number): Promise<void> {
    const database = this.#database;
    queued.sort(
      ({ operation: a }, { operation: b }) => Number(a.sessionId > b.sessionId) - Number(a.sessionId < b.sessionId),
    );
    try {
      const batch = new Batch();
      const ops = queued.map(({ operation: { kind, sessionId, fields } }) => ({
        kind,
        id: encodeText(sessionId),
        ...fields(batch),
      }));
      const { texts, bytes } = batch;
      const [[json] = []] = await database.query(
        `SELECT ${database.schema}.write($1, $2, $3, $4, $5)`,
        [VERSION, database.assumeDurable, JSON.stringify(ops), texts, bytes],
        timeoutMs ?? database.connections.timeoutMs + Math.floor((texts.length + bytes.length) / BYTES_PER_MS),
      );
      const results: unknown[] = JSON.parse(json as string);
      for (const [index, { resolve }] of queued.entries()) resolve(results[index]);
    } catch (error) {
      this.#fail(queued, error);
    }
  }

  #fail(queued: readonly Queued[], error: unknown): void {
    const code = (error as { code?: string }).code;
    // One operation's fault, or its need for space, must not fail the others.
    if (queued.length > 1 && (code === "invalid_argument" || code === "store_full")) {
      this.#track(this.#sendEach(queued));
      return;
    }
    // When the server is unavailable, the queued writes fail too, or each batch would wait its own timeout.
    for (const { reject } of code === "store_unavailable" ? [...queued, ...this.#queue.splice(0)] : queued)
      reject(error);
  }

  async #sendEach(queued: readonly Queued[]): Promise<void> {
    for (const each of queued) await this.#send([each]);
  }
}
