import { Cluster, Command, Redis } from "ioredis";

export type Client = Redis | Cluster;

export function primariesOf(client: Client): Redis[] {
  return "nodes" in client ? client.nodes("master") : [client];
}

/** The primary that the client sends commands on this key to, if it has a connection to it. */
export function ownerOf(client: Client, key: string): Redis | undefined {
  if (!("nodes" in client)) return client;
  const slot = new Command("get", [key], { keyPrefix: client.options.keyPrefix ?? "" }).getSlot();
  const address = client.slots[Number(slot)]?.[0];
  return primariesOf(client).find((node) => addressOf(node) === address);
}

export function addressOf({ options: { host, port, path } }: Redis): string {
  return path ?? `${host}:${port}`;
}

/** Reconnects for as long as it is open. It never holds a command back to send after its caller has given up. */
export function createClient(url: string, timeoutMs: number): Redis {
  return new Redis(new URL(url).href, {
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    connectTimeout: timeoutMs,
    socketTimeout: timeoutMs,
    disconnectTimeout: 0,
    retryStrategy: retryDelay,
    // After a failover the address may lead to the new primary, while this socket leads to the old one.
    reconnectOnError: ({ message }) => message.includes("READONLY"),
  });
}

/** A client for the whole cluster that `node` belongs to. */
export function createClusterClient(node: Redis): Cluster {
  const { host, port, username, password, tls, family, connectTimeout, socketTimeout } = node.options;
  return new Cluster([{ host, port }], {
    lazyConnect: true,
    enableOfflineQueue: false,
    clusterRetryStrategy: retryDelay,
    // Certificates name hosts, so the name is kept rather than resolved.
    dnsLookup: (hostname, done) => done(null, hostname),
    redisOptions: { username, password, tls, family, connectTimeout, socketTimeout, disconnectTimeout: 0 },
  });
}

function retryDelay(attempt: number): number {
  return Math.min(attempt * 50, 500);
}
