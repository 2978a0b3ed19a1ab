import { NonokaError } from "@nonoka/core";
import pg from "pg";
import { Connections, type Query } from "./connections.js";
import { LONG_MS } from "./database.js";
import { checkOptions, type PostgresOptions } from "./options.js";
import { missingPrivileges } from "./privileges.js";
import { migrate } from "./schema.js";
import { assertUsable } from "./settings.js";

export type MigrateOptions = PostgresOptions & {
  /** A role that is to use the tables, and cannot create them. */
  grantTo?: string | undefined;
};

/**
 * Creates or upgrades Nonoka's tables, as a store does at first use if its role may. Gives the versions before and after.
 *
 * @example
 * ```ts
 * import { migratePostgres } from "@nonoka/store-postgres";
 *
 * await migratePostgres({ url: "postgres://admin@127.0.0.1/shop", grantTo: "app" });
 * ```
 */
export async function migratePostgres(options: MigrateOptions): Promise<{ from: number; to: number }> {
  checkOptions(options, ["grantTo"]);
  const { grantTo } = options;
  const connections = new Connections(options);
  const { where, schema } = connections;
  try {
    await connections.use(async (query) => {
      await assertUsable(query, where);
      if (grantTo !== undefined) await assertRole(query, grantTo);
    });
    return await connections.use(async (query) => {
      const versions = await migrate(query, schema);
      if (grantTo !== undefined) await grant(query, schema, grantTo);
      return versions;
    }, LONG_MS);
  } finally {
    await connections.close();
  }
}

async function assertRole(query: Query, role: string): Promise<void> {
  if ((await query("SELECT 1 FROM pg_catalog.pg_roles WHERE rolname = $1", [role])).length > 0) return;
  throw new NonokaError(
    "invalid_argument",
    `Postgres has no role ${JSON.stringify(role)}. Create it, or check its spelling and case.`,
  );
}

async function grant(query: Query, schema: string, role: string): Promise<void> {
  const to = `SCHEMA "${schema}" TO ${pg.escapeIdentifier(role)}`;
  await query(`
    GRANT USAGE ON ${to};
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN ${to};
    GRANT EXECUTE ON ALL FUNCTIONS IN ${to};`);
  // Postgres only warns of a grant by a role that may not make it.
  if ((await missingPrivileges(query, schema, role)).length > 0)
    throw new NonokaError(
      "invalid_argument",
      `This role may not grant rights in the schema "${schema}". Migrate with the role that owns its tables.`,
    );
}
