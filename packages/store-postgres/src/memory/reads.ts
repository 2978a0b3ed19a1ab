import { type MemoryEntry, NonokaError } from "@nonoka/core";
import type { Row } from "../database/connections.js";
import { type Database, LONG_MS } from "../database/database.js";
import { decodeText } from "../database/text.js";
import { digestOf, termNumbers } from "./digests.js";

const COLUMNS = "id, text, metadata, created_at::bigint, key";

/**
 * Ranks as SQLite does. A term counts for more the rarer it is in the scope, and for less in a long entry. The sum has a
 * fixed order, so that entries with the same terms tie exactly, and the newest comes first.
 */
function searchSql(schema: string): string {
  return `
    WITH matches AS (
      SELECT place, found.*, count(*) OVER (PARTITION BY place)::float8 AS entries
      FROM unnest($2::bigint[]) WITH ORDINALITY AS asked (term, place), LATERAL (
        -- OFFSET keeps this one look-up in the index for each term, whatever the planner guesses of the scope's size.
        SELECT scope_digest, id_digest, key, term_count FROM ${schema}.memories WHERE terms @> ARRAY[term] OFFSET 0
      ) found
      WHERE scope_digest = $1
    ), best AS (
      SELECT id_digest, sum(ln(1 + (total - entries + 0.5) / (entries + 0.5)) / ln(8 + term_count::float8) ORDER BY place) AS score
      FROM matches, (SELECT count(*)::float8 AS total FROM ${schema}.memories WHERE scope_digest = $1) scope
      GROUP BY id_digest, key ORDER BY score DESC, key DESC LIMIT $3
    )
    SELECT ${COLUMNS} FROM best JOIN ${schema}.memories USING (id_digest)
    WHERE scope_digest = $1 ORDER BY score DESC, key DESC`;
}

export async function searchEntries(
  db: Database,
  scope: string,
  terms: string[],
  limit: number,
): Promise<MemoryEntry[]> {
  const values = [digestOf(scope), termNumbers(scope, terms), limit];
  const rows = await db.use(
    async (query) => {
      // The planner's guess grows with the whole table, and would have it compile the query, or read the table, for each search.
      await query("BEGIN READ ONLY; SET LOCAL jit = off; SET LOCAL enable_seqscan = off");
      const found = await query(searchSql(db.schema), values);
      await query("COMMIT");
      return found;
    },
    timeoutFor(db, limit),
  );
  return rows.map(entryOf);
}

export async function listEntries(
  db: Database,
  scope: string,
  limit: number,
  cursor: string | undefined,
): Promise<{ entries: MemoryEntry[]; cursor: string | undefined }> {
  const rows = await db.query(
    `SELECT ${COLUMNS} FROM ${db.schema}.memories m WHERE scope_digest = $1 AND (created_at, key) < ($2, $3)
     ORDER BY m.created_at DESC, key DESC LIMIT $4`,
    [digestOf(scope), ...placeOf(cursor), limit + 1],
    timeoutFor(db, limit),
  );
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { entries: rows.slice(0, limit).map(entryOf), cursor: last?.slice(-2).join(":") };
}

/** A page of 1,000 entries can hold hundreds of megabytes. */
function timeoutFor({ connections }: Database, limit: number): number {
  return limit > 100 ? Math.max(LONG_MS, connections.timeoutMs) : connections.timeoutMs;
}

function placeOf(cursor: string | undefined): string[] {
  if (cursor === undefined) return ["Infinity", "0"];
  if (/^-?\d{1,16}:\d{1,18}$/.test(cursor)) return cursor.split(":");
  throw new NonokaError("invalid_argument", "This cursor is not from this store. Pass the one from the page before.");
}

function entryOf([id, text, metadata, createdAt]: Row): MemoryEntry {
  const entry = { id: decodeText(id ?? ""), text: decodeText(text ?? ""), createdAt: Number(createdAt) };
  return metadata ? { ...entry, metadata: JSON.parse(metadata) } : entry;
}
