import type { CheckpointStore } from "@nonoka/core";
import { type ConformanceCase, casesOf } from "./case.js";
import { blobChecks } from "./store-blobs.js";
import { deletionChecks } from "./store-deletion.js";
import { dueChecks } from "./store-due.js";
import { earlyInboxChecks } from "./store-early-inbox.js";
import { inboxChecks } from "./store-inbox.js";
import { journalChecks } from "./store-journal.js";
import { leaseChecks } from "./store-leases.js";
import { listingChecks } from "./store-listing.js";

/**
 * The promises of `CheckpointStore`, as cases for any test framework. `create` must give an empty store each time,
 * which the case closes.
 *
 * @example
 * ```ts
 * import { test } from "node:test";
 *
 * for (const { name, run } of storeConformance(() => memoryStore())) test(name, run);
 * ```
 */
export function storeConformance(create: () => CheckpointStore | Promise<CheckpointStore>): ConformanceCase[] {
  return casesOf(
    {
      ...leaseChecks,
      ...journalChecks,
      ...blobChecks,
      ...listingChecks,
      ...inboxChecks,
      ...earlyInboxChecks,
      ...dueChecks,
      ...deletionChecks,
    },
    create,
  );
}
