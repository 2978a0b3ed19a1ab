import type { InboxEntry, JournalPage, ReadLimit } from "@nonoka/core/store";
import type { Database } from "../database/database.js";
import { decodeText, encodeText } from "../database/text.js";
import { NOW } from "./tables.js";

/** A session that has expired is gone, whether or not it has been swept yet. */
export const IS_KEPT = `(s.expires_at IS NULL OR s.expires_at > ${NOW})`;
const IS_THE_SESSION = `s.id = $1 AND ${IS_KEPT}`;
/** What is read has no size that is known beforehand, and one record may have 32 MB. */
const SLOW_READS = 4;

export async function readRecords(
  database: Database,
  sessionId: string,
  from: number,
  limit: ReadLimit,
): Promise<JournalPage> {
  const { schema, connections } = database;
  // A long record's size is known without reading it.
  const rows = await database.query(
    `SELECT s.length, r.seq, r.record FROM ${schema}.sessions s LEFT JOIN LATERAL (
       SELECT seq, record, sum(octet_length(record)) OVER (ORDER BY seq) AS bytes FROM ${schema}.records
       WHERE session_key = s.key AND seq >= $2::bigint AND seq < least($2::bigint + $3::bigint, s.length)
     ) r ON r.bytes <= $4::bigint OR r.seq = $2::bigint
     WHERE ${IS_THE_SESSION} ORDER BY r.seq`,
    [encodeText(sessionId), from, ...limitsOf(limit)],
    connections.timeoutMs * SLOW_READS,
  );
  const gap = rows.findIndex(([, seq], index) => seq === null || Number(seq) !== from + index);
  const records = (gap < 0 ? rows : rows.slice(0, gap)).map(([, , record]) => decodeText(record as string));
  return { records, length: Number(rows[0]?.[0] ?? 0) };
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
