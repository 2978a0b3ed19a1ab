import { Cluster, Redis } from "ioredis";
import type { QueueAddress } from "../address.js";

export type Client = Redis | Cluster;

/** How long an idle BullMQ worker may ask Redis to hold its reply back. */
const LONGEST_BLOCK_MS = 10_000;

/** A worker's client holds its commands through an outage. Any other fails them at once. */
export async function connect(address: QueueAddress, isForWorker: boolean): Promise<Client> {
  const shared = { lazyConnect: true, enableOfflineQueue: isForWorker };
  const settings = {
    maxRetriesPerRequest: isForWorker ? null : 0,
    disconnectTimeout: 0,
    // After a failover or a partition the address may work, while this socket is silent or leads to a replica.
    socketTimeout: address.timeoutMs + (isForWorker ? LONGEST_BLOCK_MS : 0),
    reconnectOnError: ({ message }: Error) => message.includes("READONLY"),
  };
  const retryStrategy = (attempt: number): number => Math.min(attempt * 50, 500);
  const node = await open(address, new Redis(new URL(address.url).href, { ...shared, ...settings, retryStrategy }));
  const info = await orDisconnect(address, node, node.info("cluster"));
  if (!info.includes("cluster_enabled:1")) return node;
  node.disconnect();
  const { host, port, username, password, tls } = node.options;
  return open(
    address,
    new Cluster([{ host, port }], {
      ...shared,
      clusterRetryStrategy: retryStrategy,
      dnsLookup: (hostname, done) => done(null, hostname),
      redisOptions: { ...settings, username, password, tls },
    }),
  );
}

async function open<T extends Client>(address: QueueAddress, client: T): Promise<T> {
  // The event says why, where `connect` only says that the connection closed.
  const failed = new Promise<never>((_, reject) => client.on("error", reject));
  await orDisconnect(address, client, Promise.race([failed, client.connect()]));
  return client;
}

async function orDisconnect<T>(address: QueueAddress, client: Client, work: Promise<T>): Promise<T> {
  try {
    return await address.within(work);
  } catch (error) {
    client.disconnect();
    throw error;
  }
}
