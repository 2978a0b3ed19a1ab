import type { StoredBlob } from "@nonoka/core/store";
import type { Database } from "better-sqlite3";

export interface Blobs {
  /** Must run in a transaction. */
  add(sessionKey: number, blobs: readonly StoredBlob[]): void;
  read(id: string, key: string): Uint8Array | undefined;
}

export function prepareBlobs(db: Database): Blobs {
  const insert = db.prepare("INSERT INTO session_blobs VALUES (?, ?, ?) ON CONFLICT DO NOTHING");
  const select = db
    .prepare<[string, string], Buffer>(
      "SELECT data FROM sessions JOIN session_blobs ON session_key = key WHERE id = ? AND blob_key = ?",
    )
    .pluck();
  return {
    add(sessionKey, blobs) {
      for (const { key, data } of blobs) insert.run(sessionKey, key, data);
    },
    read: (id, key) => select.get(id, key),
  };
}
