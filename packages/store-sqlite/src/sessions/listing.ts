import type { RunStatus } from "@nonoka/core";
import { type DueQuery, parseSummary, type RowPage, type SessionQuery, type SessionRow } from "@nonoka/core/store";
import type { Database, Statement } from "better-sqlite3";
import { NEWEST, OLDEST, pageOf, placeOf } from "../database/page.js";
import { LENGTH } from "./schema.js";

export interface Listing {
  describe(id: string): SessionRow | undefined;
  list(query: SessionQuery): RowPage;
  due(query: DueQuery): RowPage;
}

interface StoredRow {
  key: number;
  createdAt: number;
  id: string;
  /** JSON, unless the row is damaged. */
  summary: unknown;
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
  waiting: true,
  completed: true,
  failed: true,
  cancelled: true,
} satisfies Record<RunStatus, true>) as RunStatus[];

/**
 * Released sessions come from the index in order, those with entries and those with only a time. Only the ones whose
 * holder vanished have to be sorted, and live leases lie outside every range.
 */
const DUE_PAGE = [
  ...["(unread > 0) = 1", "(unread > 0) = 0 AND due_at <= @now"].flatMap((reason) => [
    `lease_expires_at IS NULL AND due_at = @dueAt AND key > @key AND ${reason}`,
    `lease_expires_at IS NULL AND due_at > @dueAt AND ${reason}`,
  ]),
  "lease_expires_at <= @clock AND (due_at, key) > (@dueAt, @key) AND ((unread > 0) = 1 OR due_at <= @now)",
]
  .map((range) => `SELECT due_at, key FROM sessions INDEXED BY sessions_by_due WHERE due_at IS NOT NULL AND ${range}`)
  .join(" UNION ALL ");

export function prepareListing(db: Database): Listing {
  const selectOne = db.prepare<[string], StoredRow>(
    `SELECT ${COLUMNS} FROM sessions WHERE id = ? AND (length > 0 OR status IS NOT NULL OR summary IS NOT NULL)`,
  );
  const selectDue = db.prepare<[object], StoredRow & { dueAt: number }>(
    `SELECT ${COLUMNS}, page.due_at AS dueAt
     FROM (${DUE_PAGE} ORDER BY due_at, key LIMIT CAST(@limit + 1 AS INTEGER)) AS page CROSS JOIN sessions USING (key)
     ORDER BY dueAt, key`,
  );
  const pageStatements = new Map<string, Statement<[object], StoredRow>>();
  const selectIndexed = db.prepare<[number], Record<string, unknown>>(
    "SELECT agent, owner, tenant, status, created_at AS createdAt FROM sessions WHERE key = ?",
  );

  function sessionRow({ key, id, summary, length, token, holder, expiresAt }: StoredRow): SessionRow {
    let parsed = parseSummary(typeof summary === "string" ? summary : "", {});
    // The index's columns are read only for a damaged row, so a sound one does not pay for them.
    if (parsed.damaged || !STATUSES.includes(parsed.status)) parsed = parseSummary("", knownOf(selectIndexed.get(key)));
    const row: SessionRow = { ...parsed, id, length };
    if (expiresAt !== null && expiresAt > Date.now()) row.lease = { token, holder };
    return row;
  }

  return {
    describe(id) {
      const row = selectOne.get(id);
      return row && sessionRow(row);
    },

    list(query) {
      const { status, agent, owner, tenant, limit } = query;
      const [createdAt, key] = placeOf(query.cursor) ?? NEWEST;
      const sql = pageSql(query);
      const select = pageStatements.get(sql) ?? db.prepare<[object], StoredRow>(sql);
      pageStatements.set(sql, select);
      const found = select.all({ status, agent, owner, tenant, createdAt, key, limit });
      const { rows, cursor } = pageOf(found, limit, (row) => row.createdAt);
      return { rows: rows.map(sessionRow), cursor };
    },

    due(query) {
      const clock = Date.now();
      const { limit, now = clock } = query;
      const [dueAt, key] = placeOf(query.cursor) ?? OLDEST;
      const { rows, cursor } = pageOf(selectDue.all({ clock, now, dueAt, key, limit }), limit, (row) => row.dueAt);
      return { rows: rows.map(sessionRow), cursor };
    },
  };
}

/**
 * Every index is split by status, and SQLite merges the ordered parts when no status is asked for. So eight
 * indexes serve all sixteen combinations of filters, and a new session has half as many to enter.
 */
function pageSql(query: SessionQuery): string {
  const filters = (["tenant", "owner", "agent"] as const).filter((column) => query[column] !== undefined);
  const prefix = `SELECT ${COLUMNS} FROM sessions INDEXED BY sessions_by_${filters.join("_") || "status"}
    WHERE ${filters.map((column) => `${column} = @${column} AND `).join("")}`;
  const statuses = query.status === undefined ? STATUSES.map((name) => `'${name}'`) : ["@status"];
  // Two ranges, because SQLite would answer (created_at, key) < (…) by scanning all rows of equal time.
  const parts = statuses.flatMap((value) => [
    `${prefix} status = ${value} AND created_at = @createdAt AND key < @key`,
    `${prefix} status = ${value} AND created_at < @createdAt`,
  ]);
  return `${parts.join(" UNION ALL ")} ORDER BY createdAt DESC, key DESC LIMIT CAST(@limit + 1 AS INTEGER)`;
}

/** Any column of a damaged row may hold anything. */
function knownOf({ agent, owner, tenant, status, createdAt }: Record<string, unknown> = {}) {
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  return {
    agent: text(agent) ?? "",
    owner: text(owner),
    tenant: text(tenant),
    status: STATUSES.find((name) => name === status) ?? "failed",
    createdAt: typeof createdAt === "number" ? createdAt : 0,
  };
}
