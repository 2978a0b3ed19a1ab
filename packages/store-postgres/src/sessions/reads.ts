import type { InboxEntry, JournalPage, ReadLimit } from "@nonoka/core/store";
import type { Database } from "../database/database.js";
import { NOW } from "../database/sql.js";
import { decodeText, encodeText, SEPARATOR } from "../database/text.js";

/** A session that has expired is gone, whether or not it has been swept yet. */
export const IS_KEPT = `(s.expires_at IS NULL OR s.expires_at > ${NOW})`;
const IS_THE_SESSION = `s.id = $1 AND ${IS_KEPT}`;
/** A read of records gets this many times `timeoutMs`: its size is unknown, and one record may have 32 MB. */
const READ_TIMEOUT_FACTOR = 4;

export async function readRecords(
  database: Database,
  sessionId: string,
  from: number,
  limit: ReadLimit,
): Promise<JournalPage> {
  const { schema, connections } = database;
  // A long record's size is known without reading it. The page is one row, because the driver's cost is per row.
  // A record whose place in the page is not the one that its seq gives it comes after a gap, and is left out.
  const [row] = await database.query(
    `SELECT s.length, (
       SELECT string_agg(record, chr(2) ORDER BY seq) FROM (
         SELECT seq, record, row_number() OVER page AS place, sum(octet_length(record)) OVER page AS bytes
         FROM ${schema}.records
         WHERE session_key = s.key AND seq >= $2::bigint AND seq < least($2::bigint + $3::bigint, s.length)
         WINDOW page AS (ORDER BY seq ROWS UNBOUNDED PRECEDING)
       ) r WHERE seq = $2::bigint + place - 1 AND (bytes <= $4::bigint OR place = 1)
     ) FROM ${schema}.sessions s WHERE ${IS_THE_SESSION}`,
    [encodeText(sessionId), from, ...limitsOf(limit)],
    connections.timeoutMs * READ_TIMEOUT_FACTOR,
  );
  const records = row?.[1]?.split(SEPARATOR).map((record) => decodeText(record)) ?? [];
  return { records, length: Number(row?.[0] ?? 0) };
}

export async function readInbox(database: Database, sessionId: string, limit: ReadLimit): Promise<InboxEntry[]> {
  const { schema } = database;
  const rows = await database.query(
    `SELECT i.position, i.id, i.text, i.at FROM ${schema}.sessions s JOIN LATERAL (
       SELECT *, sum(octet_length(text)) OVER (ORDER BY position) AS bytes FROM ${schema}.inbox
       WHERE session_key = s.key AND position > s.consumed AND position <= s.consumed + $2::bigint
     ) i ON i.bytes <= $3::bigint OR i.position = s.consumed + 1
     WHERE ${IS_THE_SESSION} AND (s.inbox_until IS NULL OR s.inbox_until > ${NOW}) ORDER BY i.position`,
    [encodeText(sessionId), ...limitsOf(limit)],
  );
  return (rows as string[][]).map(([position, id = "", text = "", at]) => ({
    position: Number(position),
    id: decodeText(id),
    text: decodeText(text),
    at: Number(at),
  }));
}

export async function readSnapshot(database: Database, sessionId: string): Promise<string | undefined> {
  const { schema } = database;
  const [row] = await database.query(
    `SELECT snapshot FROM ${schema}.sessions s JOIN ${schema}.snapshots ON session_key = s.key WHERE ${IS_THE_SESSION}`,
    [encodeText(sessionId)],
  );
  return decodeText(row?.[0]);
}

export async function readBlob(database: Database, sessionId: string, key: string): Promise<Uint8Array | undefined> {
  const { schema } = database;
  const [row] = await database.query(
    `SELECT encode(b.data, 'base64') FROM ${schema}.sessions s JOIN ${schema}.blobs b ON session_key = s.key
     WHERE ${IS_THE_SESSION} AND b.key = $2`,
    [encodeText(sessionId), encodeText(key)],
  );
  return row && Buffer.from(row[0] as string, "base64");
}

function limitsOf({ count, bytes }: ReadLimit): number[] {
  return [count, bytes].map((most) => Math.min(Math.floor(most), Number.MAX_SAFE_INTEGER));
}
