import { NonokaError } from "@nonoka/core";
import type { Database } from "better-sqlite3";

/**
 * A group of tables with a version of its own. Versions are rows of `nonoka_schema`, because `user_version` belongs
 * to whichever application shares the file.
 */
export interface Schema {
  part: string;
  tables: readonly string[];
  /** Entry N takes version N to N + 1. Add to the end, and never edit one that has been released. */
  migrations: readonly string[];
}

const ERASURES = `CREATE TABLE IF NOT EXISTS nonoka_erasures (
  part TEXT PRIMARY KEY,
  requested INTEGER NOT NULL,
  finished INTEGER NOT NULL,
  must_vacuum INTEGER NOT NULL
) WITHOUT ROWID`;

/** The version in the file, 0 if there is none. Only reads, and throws if the file is not ours to change. */
export function versionOf(db: Database, schema: Schema): number {
  const names = db.prepare<[], string>("SELECT lower(name) FROM sqlite_schema").pluck().all();
  const version = names.includes("nonoka_schema") ? prepareVersionCheck(db, schema)() : 0;
  const taken = version === 0 && schema.tables.find((table) => names.includes(table));
  if (taken) {
    throw new NonokaError(
      "store_corrupt",
      `The database ${db.name} has a table "${taken}" that Nonoka did not create. Choose another path.`,
    );
  }
  return version;
}

export function migrate(db: Database, schema: Schema): void {
  const upgrade = db.transaction(() => {
    // Read again under the write lock: another process may have got here first.
    const version = versionOf(db, schema);
    for (const migration of schema.migrations.slice(version)) db.exec(migration);
    db.exec(ERASURES);
    // Format 1 left deleted text in free space, so it starts with an erasure to do.
    if (version <= 1) db.prepare("REPLACE INTO nonoka_erasures VALUES (?, ?, 0, ?)").run(schema.part, version, version);
    db.exec("CREATE TABLE IF NOT EXISTS nonoka_schema (part TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID");
    db.prepare("REPLACE INTO nonoka_schema VALUES (?, ?)").run(schema.part, schema.migrations.length);
  });
  upgrade.immediate();
}

/** SQL that is true as long as no newer release has migrated the file. */
export function isCurrentSql({ part, migrations }: Schema): string {
  return `(SELECT version FROM nonoka_schema WHERE part = '${part}') = ${migrations.length}`;
}

/** The function it returns reads the version, and throws if that is newer than ours. */
export function prepareVersionCheck(db: Database, { part, migrations }: Schema): () => number {
  const select = db.prepare<[], number>(`SELECT version FROM nonoka_schema WHERE part = '${part}'`).pluck();
  return () => {
    const version = select.get() ?? 0;
    if (version <= migrations.length) return version;
    throw new NonokaError(
      "format_too_new",
      `The database ${db.name} keeps its ${part} in format ${version}, and this version of Nonoka knows formats up ` +
        `to ${migrations.length}. Upgrade @nonoka/store-sqlite.`,
    );
  };
}
