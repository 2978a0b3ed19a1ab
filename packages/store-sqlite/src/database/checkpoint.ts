import Sqlite, { type Database } from "better-sqlite3";

/** Copies the log into the file, and cuts it to nothing. Throws as a lock does if another connection is using it. */
export function emptyLog(db: Database): void {
  const isBlocked = db.pragma("wal_checkpoint(TRUNCATE)", { simple: true });
  if (isBlocked) throw new Sqlite.SqliteError("the log is in use", "SQLITE_BUSY");
}

/** Lets the next write start at the top of the log, in space that the log already has, if that is possible now. */
export function rewindLog(db: Database): void {
  try {
    db.pragma("wal_checkpoint(RESTART)");
  } catch {}
}
