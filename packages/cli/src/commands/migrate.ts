import type { PostgresSchema } from "@nonoka/config";
import { NonokaError } from "@nonoka/core";
import { migratePostgres } from "@nonoka/store-postgres";
import { migrateQueue } from "@nonoka/worker-bullmq";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";

export async function migrate(cli: Invocation, options: { grant?: string; url?: string }): Promise<number> {
  const { terminal, project, json } = cli;
  const { grant: grantTo } = options;
  const config = await project.config();
  const all = config.postgresSchemas();
  if (all.length === 0)
    throw new NonokaError(
      "invalid_config",
      `${config.path} has no postgres:// URL, and only Postgres needs migrating.`,
    );
  const adminUrl = options.url ?? (process.env.NONOKA_MIGRATE_URL?.trim() || undefined);

  const migrated = [];
  for (const { part, url, schema } of adminUrl === undefined ? all : reachedBy(cli, adminUrl, all)) {
    const { from, to } = await (part === "queue" ? migrateQueue : migratePostgres)({ url, schema, grantTo }).catch(
      withAdvice,
    );
    migrated.push({ part, schema, from, to });
    const change =
      from === to ? "is up to date" : from === 0 ? "was created" : `was upgraded from version ${from} to ${to}`;
    if (!json) terminal.print(`✓ The ${part}'s schema "${schema}" ${change}.`, "green");
  }
  if (json) terminal.json({ migrated, grantedTo: grantTo });
  else if (grantTo !== undefined) terminal.print(`The role "${grantTo}" may now read and write their tables.`);
  return EXIT.completed;
}

/** The usual advice for a missing privilege is to run this very command. */
function withAdvice(error: unknown): never {
  if (!(error instanceof NonokaError)) throw error;
  const advice = "Give the URL of a role that may create tables, in NONOKA_MIGRATE_URL or with --url.";
  throw new NonokaError(error.code, error.message.replace(/Have a role that may create tables.*/s, advice));
}

/** An administrator's URL often names the database "postgres", where the tables would be of no use. */
function reachedBy({ terminal }: Invocation, url: string, all: readonly PostgresSchema[]): PostgresSchema[] {
  const database = databaseOf(url);
  const here = all.filter((each) => databaseOf(each.url) === database);
  for (const { part, url: elsewhere } of all.filter((each) => !here.includes(each))) {
    const fault = `The ${part} is in the database "${databaseOf(elsewhere)}", and the URL to migrate with names "${database}".`;
    if (here.length === 0) throw new NonokaError("invalid_argument", `${fault} Correct that URL.`);
    terminal.warn(`${fault} Migrate again with a URL for that database.`);
  }
  return here.map((each) => ({ ...each, url }));
}

/** By default, Postgres takes the database that has the user's name. */
function databaseOf(url: string): string {
  const match = /^postgres(?:ql)?:\/\/(?:([^:/?#]*)[^/?#]*@)?[^@/?#]*(?:\/([^@?#]*))?(?:\?[^@=#]*=[^#]*)?$/i.exec(url);
  if (match) return match[2] || match[1] || "";
  // The URL is not shown, since it may hold a password.
  throw new NonokaError(
    "invalid_argument",
    "A Postgres URL must look like postgres://user:password@host:5432/database, with the password percent-encoded.",
  );
}
