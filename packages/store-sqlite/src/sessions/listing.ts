import type { RunStatus } from "@nonoka/core";
import type { SessionQuery, SessionRow } from "@nonoka/core/store";
import type { Database, Statement } from "better-sqlite3";
import { pageOf, placeOf } from "../database/page.js";
import { LENGTH } from "./schema.js";

export interface Listing {
  describe(id: string): SessionRow | undefined;
  list(query: SessionQuery): { rows: SessionRow[]; cursor: string | undefined };
}

interface StoredRow {
  key: number;
  createdAt: number;
  id: string;
  summary: string;
  length: number;
  token: string;
  holder: string;
  expiresAt: number | null;
}

const COLUMNS = `key, created_at AS createdAt, id, summary, ${LENGTH} AS length,
  lease_token AS token, lease_holder AS holder, lease_expires_at AS expiresAt`;

const STATUSES = Object.keys({
  running: true,
  paused: true,
  completed: true,
  failed: true,
  cancelled: true,
} satisfies Record<RunStatus, true>);

export function prepareListing(db: Database): Listing {
  const selectOne = db.prepare<[string], StoredRow>(
    `SELECT ${COLUMNS} FROM sessions WHERE id = ? AND summary IS NOT NULL`,
  );
  const pageStatements = new Map<string, Statement<[object], StoredRow>>();
  return {
    describe(id) {
      const row = selectOne.get(id);
      return row && sessionRow(row);
    },

    list(query) {
      const { status, agent, owner, limit } = query;
      const [createdAt, key] = placeOf(query.cursor);
      const sql = pageSql(query);
      const select = pageStatements.get(sql) ?? db.prepare<[object], StoredRow>(sql);
      pageStatements.set(sql, select);
      const { rows, cursor } = pageOf(select.all({ status, agent, owner, createdAt, key, limit }), limit);
      return { rows: rows.map(sessionRow), cursor };
    },
  };
}

/**
 * Every index is split by status, and SQLite merges the ordered parts when no status is asked for. So four
 * indexes serve all eight combinations of filters, and a new session has half as many to enter.
 */
function pageSql({ status, agent, owner }: SessionQuery): string {
  const filters = [...(owner === undefined ? [] : ["owner"]), ...(agent === undefined ? [] : ["agent"])];
  const prefix = `SELECT ${COLUMNS} FROM sessions INDEXED BY sessions_by_${filters.join("_") || "status"}
    WHERE ${filters.map((column) => `${column} = @${column} AND `).join("")}`;
  const statuses = status === undefined ? STATUSES.map((name) => `'${name}'`) : ["@status"];
  // Two ranges, because SQLite would answer (created_at, key) < (…) by scanning all rows of equal time.
  const parts = statuses.flatMap((value) => [
    `${prefix} status = ${value} AND created_at = @createdAt AND key < @key`,
    `${prefix} status = ${value} AND created_at < @createdAt`,
  ]);
  return `${parts.join(" UNION ALL ")} ORDER BY createdAt DESC, key DESC LIMIT CAST(@limit + 1 AS INTEGER)`;
}

function sessionRow({ id, summary, length, token, holder, expiresAt }: StoredRow): SessionRow {
  const row: SessionRow = { ...JSON.parse(summary), id, length };
  if (expiresAt !== null && expiresAt > Date.now()) row.lease = { token, holder };
  return row;
}
