import type { CheckpointStore } from "@nonoka/core";
import { Connection, type SqliteOptions } from "../database/connection.js";
import { prepareJournals } from "./journals.js";
import { prepareListing } from "./listing.js";
import { SESSIONS_SCHEMA } from "./schema.js";

/** Sessions in a SQLite file, which any number of processes on one machine can share. */
export function sqliteStore(options: SqliteOptions): CheckpointStore {
  const db = new Connection(options, SESSIONS_SCHEMA, (open) => ({
    ...prepareJournals(open),
    ...prepareListing(open),
  }));
  // Leases are never synced: a power cut that loses one has also ended its holder.
  return {
    local: true,
    acquire: (id, claim) => db.write(false, (tables) => tables.acquire(id, claim)),
    append: (id, write) => db.write(write.sync, (tables) => tables.append(id, write)),
    renew: (id, token, ttlMs) => db.write(false, (tables) => tables.renew(id, token, ttlMs)),
    release: (id, token) => db.write(false, (tables) => tables.release(id, token)),
    requestCancel: (id, run) => db.write(true, (tables) => tables.requestCancel(id, run)),
    delete: (id, token) => db.write(true, (tables) => tables.delete(id, token)),
    read: (id, from, limit) => db.read((tables) => tables.read(id, from, limit)),
    readSnapshot: (id) => db.read((tables) => tables.readSnapshot(id)),
    describe: (id) => db.read((tables) => tables.describe(id)),
    list: (query) => db.read((tables) => tables.list(query)),
    close: () => db.close(),
  };
}
