import type { Database } from "better-sqlite3";
import { type Append, prepareAppend } from "./appends.js";
import { type Blobs, prepareBlobs } from "./blobs.js";
import { type Inboxes, prepareInboxes } from "./inboxes.js";
import { type Leases, prepareLeases } from "./leases.js";
import { type Listing, prepareListing } from "./listing.js";
import { prepareRecords, type Records } from "./records.js";
import { prepareRemains } from "./remains.js";
import { prepareSessionRows } from "./session-rows.js";
import { Tails } from "./tails.js";
import { prepareTombstones } from "./tombstones.js";

export interface Tables {
  append: Append;
  tails: Tails;
  leases: Leases;
  records: Records;
  blobs: Blobs;
  inboxes: Inboxes;
  listing: Listing;
  /** Clears some of what has expired, if it is time to. Must run in a transaction. */
  sweep(): void;
  removeRemains(bytes: number): boolean;
  rolledBack(): void;
}

const SWEEP_EVERY_MS = 1000;
/** Bounds how long a sweep holds up the write that it comes with. */
const SWEEP_COUNT = 100;

export function prepareTables(db: Database): Tables {
  const rows = prepareSessionRows(db);
  const records = prepareRecords(db, rows);
  const blobs = prepareBlobs(db);
  const inboxes = prepareInboxes(db, rows);
  const tombstones = prepareTombstones(db);
  const remains = prepareRemains(db);
  const tails = new Tails(db);
  let nextSweepAt = 0;
  return {
    append: prepareAppend(db, rows, records, blobs, inboxes, tails),
    tails,
    leases: prepareLeases(db, rows, inboxes, tombstones, remains, tails),
    records,
    blobs,
    inboxes,
    listing: prepareListing(db),
    sweep() {
      if (performance.now() < nextSweepAt) return;
      const now = Date.now();
      const mayBeMore = Math.max(inboxes.sweep(now, SWEEP_COUNT), tombstones.sweep(now, SWEEP_COUNT)) === SWEEP_COUNT;
      if (!mayBeMore) nextSweepAt = performance.now() + SWEEP_EVERY_MS;
    },
    removeRemains: remains.remove,
    rolledBack: () => tails.forgetAll(),
  };
}
