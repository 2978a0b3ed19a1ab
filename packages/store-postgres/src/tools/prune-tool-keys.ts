import { type Duration, NonokaError } from "@nonoka/core";
import { DURATION, parseDuration } from "@nonoka/core/internal";
import { Database, LONG_MS } from "../database/database.js";
import { checkOptions, type PostgresOptions } from "../database/options.js";
import { NOW } from "../database/sql.js";

export type PruneOptions = PostgresOptions & {
  /** Must be longer than any session can still be resumed, edited or forked: a call whose key is gone can run again. */
  olderThan: Duration;
};

const BATCH = 1000;

/**
 * Deletes the old keys and results of transactional tools, a batch at a time. Gives their number.
 *
 * @example
 * ```ts
 * import { pruneToolKeys } from "@nonoka/store-postgres";
 *
 * await pruneToolKeys({ url: "postgres://app@127.0.0.1/shop", olderThan: "90d" });
 * ```
 */
export async function pruneToolKeys(options: PruneOptions): Promise<number> {
  checkOptions(options, ["olderThan"]);
  const ageMs = parseDuration(options.olderThan);
  if (!ageMs) throw new NonokaError("invalid_argument", `olderThan must be above 0: ${DURATION}.`);
  const db = new Database(options);
  const keys = `${db.schema}.tool_keys`;
  const remove = `
    WITH removed AS (
      DELETE FROM ${keys} WHERE key = ANY (ARRAY(SELECT key FROM ${keys} WHERE created_at < $1 ORDER BY created_at LIMIT ${BATCH}))
      RETURNING 1
    ) SELECT count(*) FROM removed`;
  try {
    const before = Number((await db.query(`SELECT ${NOW}`))[0]?.[0]) - ageMs;
    for (let total = 0; ; ) {
      const count = Number((await db.query(remove, [before], LONG_MS))[0]?.[0]);
      total += count;
      if (count < BATCH) return total;
    }
  } finally {
    await db.close();
  }
}
