import { checkKeyOwner, type KeyOwner } from "@nonoka/core/internal";
import { Database, LONG_MS } from "../database/database.js";
import { checkOptions, type PostgresOptions } from "../database/options.js";
import { hashOf } from "../database/sql.js";
import { encodeText } from "../database/text.js";

/**
 * Deletes the keys and results of an owner's calls, and gives their number. Call it after `runner.eraseOwner`.
 *
 * @example
 * ```ts
 * import { eraseToolKeys } from "@nonoka/store-postgres";
 *
 * await eraseToolKeys({ url: "postgres://app@127.0.0.1/shop", owner: "ann", tenant: "acme" });
 * ```
 */
export async function eraseToolKeys(options: PostgresOptions & KeyOwner): Promise<number> {
  checkOptions(options, ["owner", "tenant"]);
  checkKeyOwner(options);
  const db = new Database(options);
  const remove = `
    WITH removed AS (
      DELETE FROM ${db.schema}.tool_keys
      WHERE owner = $1 AND ${hashOf("owner")} = ${hashOf("$1")} AND tenant IS NOT DISTINCT FROM $2 RETURNING 1
    ) SELECT count(*) FROM removed`;
  try {
    const names = [encodeText(options.owner), encodeText(options.tenant ?? undefined)];
    return Number((await db.query(remove, names, LONG_MS))[0]?.[0]);
  } finally {
    await db.close();
  }
}
