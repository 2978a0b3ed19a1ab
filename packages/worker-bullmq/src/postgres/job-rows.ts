import type { QueueAddress } from "../address.js";
import { parseJob, type StoredJobs } from "../backend.js";
import type { JobData } from "../jobs.js";
import { JOB_TEXT } from "./job-text.js";
import type { QueuePool } from "./pool.js";

/** How many jobs, and about how much of their data, one statement deals with. */
const BATCH = 250;
const BATCH_BYTES = 1024 * 1024;

/** A job's text is left out once those before it have filled the reply. */
const READ = `
  SELECT id, CASE WHEN sum(octet_length(text)) OVER (ORDER BY id) - octet_length(text) < ${BATCH_BYTES} THEN text END AS text
  FROM (SELECT id, ${JOB_TEXT} AS text FROM job WHERE queue = $1 AND id = ANY($2)) AS jobs WHERE text IS NOT NULL`;

export class JobRows implements StoredJobs {
  readonly #address: QueueAddress;
  readonly #pool: QueuePool;

  constructor(address: QueueAddress, pool: QueuePool) {
    this.#address = address;
    this.#pool = pool;
  }

  async *scan(): AsyncGenerator<string[]> {
    for (let last: string | undefined = ""; last !== undefined; ) {
      const rows = await this.#run(`SELECT id FROM job WHERE queue = $1 AND id > $2 ORDER BY id LIMIT ${BATCH}`, last);
      const ids: string[] = rows.map(({ id }) => id);
      yield ids;
      last = ids.at(-1);
    }
  }

  async read<Part>(ids: readonly string[], pick: (data: JobData) => Part): Promise<[id: string, Part][]> {
    const found: [string, Part][] = [];
    for (let left = ids; left.length > 0; ) {
      const rows = await this.#run(READ, left);
      for (const { id, text } of rows) {
        const data = text && parseJob(text);
        if (data) found.push([id, pick(data)]);
      }
      left = rows.filter(({ text }) => text === null).map(({ id }) => id);
    }
    return found;
  }

  async *removeWaiting(ids: ReadonlySet<string>): AsyncGenerator<string> {
    const all = [...ids];
    for (let from = 0; from < all.length; from += BATCH) {
      // Locked rows are left for `remove`, so that this cannot deadlock with a worker that moves many jobs.
      const rows = await this.#run(
        `DELETE FROM job WHERE queue = $1 AND id IN (
           SELECT id FROM job WHERE queue = $1 AND id = ANY($2) AND state <> 'active' FOR UPDATE SKIP LOCKED
         ) RETURNING id`,
        all.slice(from, from + BATCH),
      );
      yield* rows.map(({ id }) => id);
    }
  }

  /** BullMQ's `remove` looks at the lock before it deletes, so a worker could take the job in between. */
  async remove(id: string): Promise<boolean> {
    const text =
      "DELETE FROM job WHERE queue = $1 AND id = $2 AND (lock_token IS NULL OR locked_until_ms <= $3) RETURNING id";
    return (await this.#run(text, id, Date.now())).length > 0;
  }

  async forgetError(id: string): Promise<void> {
    await this.#run("UPDATE job SET failed_reason = NULL, stacktrace = NULL WHERE queue = $1 AND id = $2", id);
  }

  async forgetEvents(): Promise<void> {
    await this.#run("DELETE FROM event WHERE queue = $1");
  }

  async #run(text: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.#address.within(this.#pool.query<Row>(text, [this.#address.name, ...values]))).rows;
  }
}

type Row = { id: string; text?: string | null };
