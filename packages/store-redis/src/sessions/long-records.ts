import { createHash } from "node:crypto";
import type { StoredBlob } from "@nonoka/core/store";

const PIECE_BYTES = 256 * 1024;
/** No UTF-8 text has this byte, so it tells a reference from a record. */
export const REFERENCE_BYTE = 0xff;

/** A record as READ gives it: its text, or its reference without the first byte. */
export type JournalItem = string | [reference: string];

/**
 * Redis copies all that passes through a script, and serves nobody meanwhile. So a long record is kept in pieces among
 * the session's blobs, and the journal holds a reference, "bytes:digest". The digest makes a repeated append comparable.
 */
export function splitLongRecords(records: readonly string[]): { items: (string | Buffer)[]; pieces: StoredBlob[] } {
  const pieces: StoredBlob[] = [];
  const items = records.map((record) => {
    if (Buffer.byteLength(record) <= PIECE_BYTES) return record;
    const bytes = Buffer.from(record);
    const reference = `${bytes.length}:${createHash("sha256").update(bytes).digest("base64url")}`;
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      pieces.push({ key: pieceKey(reference, at), data: bytes.subarray(at, at + PIECE_BYTES) });
    }
    return Buffer.concat([Buffer.of(REFERENCE_BYTE), Buffer.from(reference)]);
  });
  return { items, pieces };
}

/** The records, up to the first that lacks a piece. */
export async function joinLongRecords(
  items: JournalItem[],
  readPiece: (key: string) => Promise<Buffer | undefined>,
): Promise<string[]> {
  const records: string[] = [];
  for (const item of items) {
    const record = typeof item === "string" ? item : await join(item[0], readPiece);
    if (record === undefined) break;
    records.push(record);
  }
  return records;
}

async function join(
  reference: string,
  readPiece: (key: string) => Promise<Buffer | undefined>,
): Promise<string | undefined> {
  // No string is a gigabyte long, so a larger size is damage.
  const size = /^(\d{1,9}):/.exec(reference)?.[1];
  if (size === undefined) return undefined;
  const count = Math.ceil(Number(size) / PIECE_BYTES);
  const pieces = await Promise.all(
    Array.from({ length: count }, (_, index) => readPiece(pieceKey(reference, index * PIECE_BYTES))),
  );
  return pieces.every((piece) => piece !== undefined) ? Buffer.concat(pieces).toString() : undefined;
}

/** The key of a caller's blob has no colon, so the two never collide. */
function pieceKey(reference: string, offset: number): string {
  return `${reference}:${offset}`;
}
