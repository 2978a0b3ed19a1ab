import { Connections } from "./connections.js";
import { checkOptions, type PostgresOptions } from "./options.js";
import { versionOf } from "./schema.js";
import { assertUsable, unsafeSettings } from "./settings.js";

/**
 * The settings by which this server can lose commits: one finding each, with its fix. It changes nothing, and throws what
 * a store would if the server cannot be reached, is read-only, or has a newer schema.
 */
export async function checkPostgres(options: PostgresOptions): Promise<string[]> {
  checkOptions(options);
  const connections = new Connections(options);
  const { where, schema } = connections;
  try {
    return await connections.use(async (query) => {
      await assertUsable(query, where);
      await query(
        "DO $$ BEGIN IF current_setting('transaction_read_only') = 'on' THEN RAISE read_only_sql_transaction; END IF; END $$",
      );
      await versionOf(query, schema);
      return unsafeSettings(query, where);
    });
  } finally {
    await connections.close();
  }
}
