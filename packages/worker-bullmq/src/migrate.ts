import { QueueAddress, type QueueOptions } from "./address.js";
import { refuse } from "./checks.js";

export interface MigrateQueueOptions extends Omit<QueueOptions, "name"> {
  /** A role that is to use the tables, and cannot create them. */
  grantTo?: string | undefined;
}

/**
 * Creates or upgrades the tables of the queues in one Postgres schema, as a queue does at first use if its role may.
 * Gives BullMQ's versions of them before and after.
 *
 * @example
 * ```ts
 * import { migrateQueue } from "@nonoka/worker-bullmq";
 *
 * await migrateQueue({ url: "postgres://admin@127.0.0.1/shop", grantTo: "app" });
 * ```
 */
export async function migrateQueue({
  grantTo,
  ...options
}: MigrateQueueOptions): Promise<{ from: number; to: number }> {
  const address = new QueueAddress(options);
  if (address.server !== "Postgres") refuse("Only a queue on Postgres has tables to migrate. Give a postgres:// url.");
  return (await import("./postgres/prepare.js")).migrateAndGrant(address, grantTo);
}
