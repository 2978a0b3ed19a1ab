import { NonokaError } from "@nonoka/core";
import { memoryTables } from "../memory/tables.js";
import { sessionTables } from "../sessions/tables.js";
import { writeFunctions } from "../sessions/write-functions.js";
import { toolTables } from "../tools/tables.js";
import type { Query } from "./connections.js";

/** Each takes the quoted name of the schema, and gives the SQL that leads to the next version. Released ones never change. */
const MIGRATIONS: readonly ((schema: string) => string)[] = [
  (schema) => [sessionTables, writeFunctions, toolTables, memoryTables].map((part) => part(schema)).join("\n"),
];

export const VERSION = MIGRATIONS.length;

/** 0 if there are no tables yet. Throws `format_too_new` for a version that this package does not know. */
export async function versionOf(query: Query, name: string): Promise<number> {
  // From the catalog's rows, since a name that was looked up before another process made it may be cached as missing.
  const tables = await query(
    "SELECT 1 FROM pg_catalog.pg_tables WHERE schemaname = $1 AND tablename = 'schema_version'",
    [name],
  );
  const version = tables.length > 0 ? Number((await query(`SELECT version FROM "${name}".schema_version`))[0]?.[0]) : 0;
  if (version <= VERSION) return version;
  throw new NonokaError(
    "format_too_new",
    `The Postgres schema "${name}" is in version ${version}, and this Nonoka knows only ${VERSION}. Upgrade the @nonoka packages.`,
  );
}

/** Brings the schema up to date, in one transaction. Of many processes that start at once, one does it and the rest wait. */
export async function migrate(query: Query, name: string): Promise<{ from: number; to: number }> {
  const schema = `"${name}"`;
  await query("BEGIN ISOLATION LEVEL READ COMMITTED");
  // A process that freezes here must not keep the others out for ever.
  await query("SET LOCAL idle_in_transaction_session_timeout = '30s'");
  await query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [`nonoka ${name}`]);
  const from = await versionOf(query, name);
  if (from === 0) {
    // IF NOT EXISTS would need the right to create schemas, even where there is one already.
    const found = await query("SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = $1", [name]);
    if (found.length === 0) await query(`CREATE SCHEMA ${schema}`);
    await query(
      `CREATE TABLE ${schema}.schema_version (version integer PRIMARY KEY); INSERT INTO ${schema}.schema_version VALUES (0)`,
    );
  }
  for (const migration of MIGRATIONS.slice(from)) await query(migration(schema));
  if (from < VERSION) await query(`UPDATE ${schema}.schema_version SET version = ${VERSION}`);
  await query("COMMIT");
  return { from, to: VERSION };
}
