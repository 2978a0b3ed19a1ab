import { NonokaError } from "@nonoka/core";
import pg from "pg";
import { Connections, type Query } from "./connections.js";
import { LONG_MS } from "./database.js";
import { checkOptions, type PostgresOptions } from "./options.js";
import { migrate } from "./schema.js";
import { assertUsable } from "./settings.js";

export type MigrateOptions = PostgresOptions & {
  /** A role that is to use the tables, and cannot create them. */
  grantTo?: string | undefined;
};

/** Creates or upgrades Nonoka's tables, as a store does at first use if its role may. Gives the versions before and after. */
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
      if (grantTo !== undefined) await query(grants(`"${schema}"`, pg.escapeIdentifier(grantTo)));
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

function grants(schema: string, role: string): string {
  return `
    GRANT USAGE ON SCHEMA ${schema} TO ${role};
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ${schema} TO ${role};
    GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA ${schema} TO ${role};`;
}
