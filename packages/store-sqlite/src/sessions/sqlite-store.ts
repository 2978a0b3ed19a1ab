import type { CheckpointStore, JournalWrite } from "@nonoka/core/store";
import { Connection, type SqliteOptions } from "../database/connection.js";
import { SESSIONS_SCHEMA } from "./schema.js";
import { prepareTables, type Tables } from "./tables.js";

/** Sessions in a SQLite file, which any number of processes on one machine can share. */
export function sqliteStore(options: SqliteOptions): CheckpointStore {
  const db = new Connection(options, SESSIONS_SCHEMA, prepareTables);

  function appendAlone(id: string, write: JournalWrite): boolean {
    try {
      return !write.sync && db.alone()?.tails.extend(id, write) !== undefined;
    } catch {
      // Nothing was written. The queue waits for a lock, and reports any other failure.
      return false;
    }
  }

  /** Whatever expires is made by a post or under a lease, so sweeping with those two keeps up with it. */
  function sweepAndWrite<T>(sync: boolean, change: (tables: Tables) => T): Promise<T> {
    return db.write(sync, (tables) => {
      tables.sweep();
      return change(tables);
    });
  }

  // Leases are never synced: a power cut that loses one has also ended its holder.
  return {
    local: true,
    acquire: (id, claim) => sweepAndWrite(false, ({ leases }) => leases.acquire(id, claim)),
    append: (id, write) =>
      appendAlone(id, write)
        ? Promise.resolve({ status: "ok", unread: 0 })
        : db.write(write.sync, ({ append }) => append(id, write)),
    renew: (id, token, ttlMs) => db.write(false, ({ leases }) => leases.renew(id, token, ttlMs)),
    release: (id, token) => db.write(false, ({ leases }) => leases.release(id, token)),
    delete: (id, token, tombstone) => db.write(true, ({ leases }) => leases.delete(id, token, tombstone)),
    post: (id, entry) => sweepAndWrite(true, ({ inboxes }) => inboxes.post(id, entry)),
    read: (id, from, limit) => db.read(({ records }) => records.read(id, from, limit)),
    readSnapshot: (id) => db.read(({ records }) => records.readSnapshot(id)),
    readBlob: (id, key) => db.read(({ blobs }) => blobs.read(id, key)),
    readInbox: (id, limit) => db.read(({ inboxes }) => inboxes.read(id, limit)),
    describe: (id) => db.read(({ listing }) => listing.describe(id)),
    list: (query) => db.read(({ listing }) => listing.list(query)),
    due: (query) => db.read(({ listing }) => listing.due(query)),
    close: () => db.close(),
  };
}
