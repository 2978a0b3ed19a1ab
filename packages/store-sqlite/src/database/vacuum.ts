import type { Database } from "better-sqlite3";

/** The size of the file without its free pages, which is what a `VACUUM` has to copy. */
export function bytesInUse(db: Database): number {
  const sql = `SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size`;
  return db.prepare<[], number>(sql).pluck().get() ?? 0;
}

/** `VACUUM` renumbers the rows of a table that has no key and no index. None of ours is like that. */
export function vacuumWouldRenumber(db: Database): boolean {
  const sql = `SELECT 1 FROM sqlite_schema AS tables
    WHERE type = 'table' AND rootpage > 0 AND name NOT GLOB 'sqlite_*'
    AND NOT EXISTS (SELECT 1 FROM pragma_table_info(tables.name) WHERE pk)
    AND NOT EXISTS (SELECT 1 FROM pragma_index_list(tables.name))`;
  return db.prepare(sql).get() !== undefined;
}
