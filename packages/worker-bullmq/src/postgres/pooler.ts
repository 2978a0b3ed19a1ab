import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError } from "@nonoka/core";
import type { Client } from "pg";
import type { QueueAddress } from "../address.js";

const LONGEST_WAIT_MS = 2000;

/**
 * BullMQ needs LISTEN and a search_path. Under transaction pooling, both would stay on a server connection that goes on
 * to serve other programs. So this comes before either, and tries whether a notification arrives.
 */
export async function assertOwnSession(
  address: QueueAddress,
  client: Client,
  connect: () => Promise<Client>,
): Promise<void> {
  const { rows } = await address.within(client.query("SELECT pg_backend_pid() AS pid"));
  // A pooler makes up the process id that it gives its clients.
  if ("processID" in client && client.processID === Number(rows[0].pid)) return;

  const channel = `nonoka_${randomUUID().replaceAll("-", "")}`;
  const sender = await connect();
  const heard = once(client, "notification").then(
    () => true,
    () => false,
  );
  await address.within(client.query(`LISTEN ${channel}`));
  await address.within(sender.query(`NOTIFY ${channel}`));
  const gaveUp = sleep(Math.min(address.timeoutMs, LONGEST_WAIT_MS), false, { ref: false });
  const isHeard = await Promise.race([heard, gaveUp]);
  await address.within(client.query(`UNLISTEN ${channel}`));
  if (isHeard) return;
  throw new NonokaError(
    "queue_unavailable",
    `The queue's Postgres at ${address.where} does not deliver notifications, as happens behind PgBouncer's transaction pooling. Give the queue a url that reaches Postgres directly or through session pooling: in nonoka.yaml, add "queue: postgres://…". The store can stay behind the pooler.`,
  );
}
