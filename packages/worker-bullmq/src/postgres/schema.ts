import { NonokaError } from "@nonoka/core";
import {
  assertSchemaCompatibility,
  LATEST_SCHEMA_VERSION,
  type PgQueryable,
  runMigrations,
  SchemaVersionMismatchError,
} from "bullmq";
import pg, { type Client } from "pg";
import { refuse } from "../checks.js";

/** The one table that is not BullMQ's. It is made last, so a schema that has it is whole. */
const latestStart = (schema: string): string => `
  CREATE TABLE "${schema}".latest_start (
    queue text, name text, job_id text NOT NULL, previous_job_id text, at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (queue, name)
  );
  CREATE INDEX ON "${schema}".latest_start (at)`;

/** A process that freezes here must not keep the others out for ever. */
const BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '30s'";

/** BullMQ's version of the tables, or 0 if they are not all there. */
export async function versionOf(client: Client, schema: string): Promise<number> {
  if (!(await hasLatestStart(client, schema))) return 0;
  return assertSchemaCompatibility(client as PgQueryable, schema).catch((error) => {
    if (!(error instanceof SchemaVersionMismatchError)) throw error;
    throw new NonokaError(
      "format_too_new",
      `A newer BullMQ has migrated the Postgres schema "${schema}". Upgrade @nonoka/worker-bullmq.`,
    );
  });
}

export function isCurrent(version: number): boolean {
  return version >= LATEST_SCHEMA_VERSION;
}

/** Of many processes that start at once, one does it and the rest wait. Gives the version that it leaves. */
export async function migrate(client: Client, schema: string): Promise<number> {
  async function query(text: string, values?: unknown[]): Promise<unknown> {
    // Even IF NOT EXISTS needs the right to create schemas, which a role that was given its schema may lack.
    if (text.startsWith("CREATE SCHEMA") && (await finds(client, "pg_namespace WHERE nspname = $1", schema))) return;
    return client.query(text === "BEGIN" ? BEGIN : text, values);
  }
  const version = await runMigrations({ query } as PgQueryable, schema);
  await client.query(BEGIN);
  await client.query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [`nonoka ${schema}`]);
  if (!(await hasLatestStart(client, schema))) await client.query(latestStart(schema));
  await client.query("COMMIT");
  return version;
}

/** Found later, a missing right to write would let a worker start and never finish a job. */
export async function lacksPrivilege(client: Client, schema: string, role?: string): Promise<boolean> {
  const { rows } = await client.query(
    `SELECT 1 FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace,
       unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS privilege, coalesce($2::name, current_user) AS who
     WHERE nspname = $1 AND relname <> 'migration' AND CASE relkind
       WHEN 'r' THEN NOT has_table_privilege(who, c.oid, privilege)
       WHEN 'S' THEN NOT has_sequence_privilege(who, c.oid, 'USAGE') END`,
    [schema, role],
  );
  return rows.length > 0;
}

export async function assertRole(client: Client, role: string): Promise<void> {
  if (await finds(client, "pg_roles WHERE rolname = $1", role)) return;
  refuse(`Postgres has no role ${JSON.stringify(role)}. Create it, or check its spelling and case.`);
}

export async function grant(client: Client, schema: string, role: string): Promise<void> {
  const to = `SCHEMA "${schema}" TO ${pg.escapeIdentifier(role)}`;
  await client.query(`
    GRANT USAGE ON ${to};
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN ${to};
    GRANT USAGE ON ALL SEQUENCES IN ${to};
    GRANT EXECUTE ON ALL FUNCTIONS IN ${to}`);
  // Postgres only warns of a grant by a role that may not make it.
  if (await lacksPrivilege(client, schema, role))
    refuse(`This role may not grant rights in the schema "${schema}". Migrate with the role that owns its tables.`);
}

/** From the catalog's rows, since a name that was looked up before another process made it may be cached as missing. */
function hasLatestStart(client: Client, schema: string): Promise<boolean> {
  return finds(client, "pg_tables WHERE schemaname = $1 AND tablename = 'latest_start'", schema);
}

async function finds(client: Client, where: string, value: string): Promise<boolean> {
  return (await client.query(`SELECT 1 FROM pg_catalog.${where}`, [value])).rows.length > 0;
}
