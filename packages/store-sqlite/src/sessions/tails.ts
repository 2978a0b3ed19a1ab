import type { JournalWrite } from "@nonoka/core/store";
import type { Database, Statement } from "better-sqlite3";
import { isConflict } from "../database/errors.js";
import { isCurrentSql } from "../database/schema.js";
import { SESSIONS_SCHEMA } from "./schema.js";

/** Where this connection's last append left a session. */
interface Tail {
  key: number;
  length: number;
  expiresAt: number;
}

/** An append leaves the lease alone until this share of its time has gone. */
const LEASE_SLACK = 0.1;
/** There is a statement for each number of records up to this. */
const MAX_RECORDS = 8;

export function needsExtending(expiresAt: number, ttlMs: number): boolean {
  return Math.abs(Date.now() + ttlMs - expiresAt) > ttlMs * LEASE_SLACK;
}

/**
 * Makes the usual append, which only adds a few records, in one statement. What is remembered here only says when to
 * try: the statement itself checks the lease, the inbox and the format, and the table refuses a taken position.
 */
export class Tails {
  readonly #db: Database;
  readonly #tails = new Map<string, Tail>();
  readonly #inserts: Statement[] = [];

  constructor(db: Database) {
    this.#db = db;
  }

  remember(id: string, tail: Tail): void {
    this.#tails.set(id, tail);
  }

  forget(id: string): void {
    this.#tails.delete(id);
  }

  forgetAll(): void {
    this.#tails.clear();
  }

  /**
   * Adds the records and gives the session's key, if this is a usual append and the inbox is empty. Otherwise it changes
   * nothing, and gives undefined.
   */
  extend(id: string, write: JournalWrite): number | undefined {
    const { token, ttlMs, seq, records, summary, snapshot, blobs, release } = write;
    const tail = this.#tails.get(id);
    const count = records.length;
    if (tail?.length !== seq || count === 0 || count > MAX_RECORDS) return undefined;
    if (summary || release || snapshot !== undefined || blobs?.length) return undefined;
    if (needsExtending(tail.expiresAt, ttlMs)) return undefined;
    try {
      this.#inserts[count] ??= this.#db.prepare(insertSql(count));
      if (this.#inserts[count].run(seq, records, tail.key, token, tail.expiresAt).changes === 0) return undefined;
    } catch (error) {
      this.forget(id);
      // Another connection has appended under this token. The full append tells a repeat from a stale write.
      if (isConflict(error)) return undefined;
      throw error;
    }
    tail.length += count;
    return tail.key;
  }
}

function insertSql(count: number): string {
  const values = Array.from({ length: count }, (_, offset) => `(${offset}, ?)`).join(", ");
  return `INSERT INTO step_updates (position, record)
    SELECT ((key << 32) | ?) + column1, column2 FROM (VALUES ${values}) CROSS JOIN sessions
    WHERE key = ? AND lease_token = ? AND lease_expires_at = ? AND unread = 0 AND ${isCurrentSql(SESSIONS_SCHEMA)}`;
}
