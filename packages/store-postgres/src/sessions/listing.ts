import { NonokaError, type RunStatus } from "@nonoka/core";
import { type DueQuery, parseSummary, type RowPage, type SessionQuery, type SessionRow } from "@nonoka/core/store";
import type { Row } from "../database/connections.js";
import type { Database } from "../database/database.js";
import { hashOf, NOW } from "../database/sql.js";
import { decodeText, encodeText } from "../database/text.js";
import { IS_KEPT } from "./reads.js";

const IS_LEASED = `coalesce(s.lease_until > ${NOW}, false)`;
/** A query adds the value that it sorts by. */
const COLUMNS = `s.id, s.length, s.summary, s.agent, s.owner, s.tenant, s.status, s.created_at, CASE WHEN ${IS_LEASED} THEN s.lease_token END, s.lease_holder`;

export async function describeSession(database: Database, sessionId: string): Promise<SessionRow | undefined> {
  const [row] = await database.query(
    `SELECT ${COLUMNS} FROM ${database.schema}.sessions s WHERE s.id = $1 AND s.length > 0 AND ${IS_KEPT}`,
    [encodeText(sessionId)],
  );
  return row && sessionRow(row);
}

export async function listSessions(database: Database, { limit, cursor, ...filters }: SessionQuery): Promise<RowPage> {
  const values: unknown[] = [limit + 1, ...placeOf(cursor, Infinity)];
  const conditions = (["status", "agent", "owner", "tenant"] as const).flatMap((field) => {
    if (filters[field] === undefined) return [];
    const value = `$${values.push(encodeText(filters[field]))}`;
    // The name is compared inside coalesce, or the planner would count the two tests as independent and expect too few rows.
    return field === "status"
      ? `AND s.status = ${value}`
      : `AND coalesce(s.${field} = ${value}, false) AND ${hashOf(`s.${field}`)} = ${hashOf(value)}`;
  });
  const rows = await database.query(
    `SELECT ${COLUMNS}, s.created_at FROM ${database.schema}.sessions s
     WHERE (s.created_at, s.id) < ($2, $3) AND ${IS_KEPT} ${conditions.join(" ")} ORDER BY s.created_at DESC, s.id DESC LIMIT $1`,
    values,
  );
  return pageOf(rows, limit);
}

/** A session with unread entries is due whatever the time, which matters if `now` is behind the server's. */
export async function dueSessions(database: Database, { limit, cursor, now }: DueQuery): Promise<RowPage> {
  const time = `(SELECT coalesce($4::float8, ${NOW}))`;
  const select = (condition: string): string => `(
    SELECT ${COLUMNS}, s.due_at FROM ${database.schema}.sessions s
    WHERE ${condition} AND (s.due_at, s.id) > ($2, $3) AND NOT ${IS_LEASED} ORDER BY s.due_at, s.id LIMIT $1)`;
  const rows = await database.query(
    `WITH moment (now) AS MATERIALIZED ${time}
     ${select("s.due_at <= (TABLE moment)")} UNION ALL ${select("s.due_at > (TABLE moment) AND s.unread_since IS NOT NULL")}
     ORDER BY due_at, id LIMIT $1`,
    [limit + 1, ...placeOf(cursor, -Infinity), now],
  );
  return pageOf(rows, limit);
}

function placeOf(cursor: string | undefined, first: number): [rank: number, id: string] {
  if (cursor === undefined) return [first, ""];
  const [, rank, id] = /^(-?\d+(?:\.\d+)?(?:e[+-]\d+)?):([\w-]+)$/.exec(cursor) ?? [];
  if (id === undefined)
    throw new NonokaError("invalid_argument", "The cursor is not one that this store gave. Pass it on unchanged.");
  return [Number(rank), encodeText(Buffer.from(id, "base64url").toString())];
}

/** `rows` has one more than the limit if there is another page. */
function pageOf(found: readonly Row[], limit: number): RowPage {
  const rows = found.slice(0, limit).map(sessionRow);
  const last = found.length > limit ? rows.at(-1) : undefined;
  return { rows, cursor: last && `${found[limit - 1]?.at(-1)}:${Buffer.from(last.id).toString("base64url")}` };
}

function sessionRow(row: Row): SessionRow {
  const [id = "", length, summary = "", agent, owner, tenant, status, createdAt, token, holder = ""] = row.map(
    (value) => decodeText(value),
  );
  const known = { agent, owner, tenant, status: status as RunStatus, createdAt: Number(createdAt) };
  return {
    ...parseSummary(summary, known),
    id,
    length: Number(length),
    lease: token === undefined ? undefined : { token, holder },
  };
}
