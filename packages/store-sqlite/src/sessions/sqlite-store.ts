import type { CheckpointStore, JournalWrite } from "@nonoka/core/store";
import { Connection } from "../database/connection.js";
import type { SqliteOptions } from "../database/options.js";
import { DELETING, SYNCED, UNSYNCED, type WriteMode } from "../database/transactions.js";
import { SESSIONS_SCHEMA } from "./schema.js";
import { prepareTables, type Tables } from "./tables.js";

/** May use the disk's reserve, because a delete starts by taking the lease. */
const ACQUIRING: WriteMode = { sync: false, mayUseReserve: true };

/**
 * Sessions in a SQLite file, which any number of processes on one machine can share.
 *
 * @example
 * ```ts
 * import { Runner } from "@nonoka/runtime";
 * import { sqliteStore } from "@nonoka/store-sqlite";
 *
 * const runner = new Runner({ checkpoint: sqliteStore({ path: "data/sessions.db" }) });
 * ```
 */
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

  /** Each early inbox or tombstone begins with a post or an acquire, so sweeping at those two keeps up with them. */
  function sweepAndWrite<T>(mode: WriteMode, change: (tables: Tables) => T): Promise<T> {
    return db.write(mode, (tables) => {
      tables.sweep();
      return change(tables);
    });
  }

  // Leases are never synced: a power cut that loses one has also ended its holder.
  return {
    local: true,
    acquire: (id, claim) => sweepAndWrite(ACQUIRING, ({ leases }) => leases.acquire(id, claim)),
    append: (id, write) =>
      appendAlone(id, write)
        ? Promise.resolve({ status: "ok", unread: 0 })
        : db.write(write.sync ? SYNCED : UNSYNCED, ({ append }) => append(id, write)),
    renew: (id, token, ttlMs) => db.write(UNSYNCED, ({ leases }) => leases.renew(id, token, ttlMs)),
    release: (id, token) => db.write(UNSYNCED, ({ leases }) => leases.release(id, token)),
    async delete(id, token, tombstone) {
      const isDeleted = await db.remove(DELETING, ({ leases }) => leases.delete(id, token, tombstone));
      // Even if there was nothing to delete: this may be the repeat of a delete that could not erase.
      await db.erased();
      return isDeleted;
    },
    post: (id, entry) => sweepAndWrite(SYNCED, ({ inboxes }) => inboxes.post(id, entry)),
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
