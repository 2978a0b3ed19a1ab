import { NonokaError } from "@nonoka/core";
import { Connections } from "./connections.js";
import { checkOptions, type PostgresOptions } from "./options.js";
import { missingPrivileges } from "./privileges.js";
import { versionOf } from "./schema.js";
import { assertUsable, unsafeSettings } from "./settings.js";

/**
 * The settings by which this server can lose commits: one finding each, with its fix. It changes nothing, and throws what
 * a store would if the server cannot be reached, is read-only, has a newer schema, or denies a privilege.
 *
 * @example
 * ```ts
 * import { checkPostgres } from "@nonoka/store-postgres";
 *
 * for (const finding of await checkPostgres({ url: "postgres://app@127.0.0.1/shop" })) console.warn(finding);
 * ```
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
      const [missing] = await missingPrivileges(query, schema);
      if (missing)
        throw new NonokaError(
          "store_unavailable",
          `Postgres at ${where} denies this role ${missing} in the schema "${schema}". Have the tables' owner run "nonoka migrate --grant ROLE".`,
        );
      return unsafeSettings(query, where);
    });
  } finally {
    await connections.close();
  }
}
