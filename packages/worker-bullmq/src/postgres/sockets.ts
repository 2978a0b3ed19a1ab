import { Socket } from "node:net";
import pg, { type Client, type ClientConfig } from "pg";
import type { QueueAddress } from "../address.js";

/** Makes connections that can all be cut. `pg` waits for the server to close one, which a silent server never does. */
export class Sockets {
  readonly config: ClientConfig;
  readonly #open = new Set<Socket>();

  constructor({ url, timeoutMs }: QueueAddress) {
    this.config = {
      connectionString: url,
      fallback_application_name: "nonoka queue",
      connectionTimeoutMillis: timeoutMs,
      keepAlive: true,
      stream: () => {
        const socket = new Socket();
        this.#open.add(socket.once("close", () => this.#open.delete(socket)));
        return socket;
      },
    };
  }

  cut(): void {
    for (const socket of this.#open) socket.destroy();
  }
}

/** Lets `work` open connections of its own, outside any pool, and closes them afterwards. */
export async function withClients<T>(
  address: QueueAddress,
  work: (connect: () => Promise<Client>) => Promise<T>,
): Promise<T> {
  const sockets = new Sockets(address);
  const clients: Client[] = [];
  function connect(): Promise<Client> {
    const client = new pg.Client(sockets.config).on("error", () => {});
    clients.push(client);
    return address.within(client.connect()).then(() => client);
  }
  try {
    return await work(connect);
  } catch (error) {
    throw address.errorFor(error);
  } finally {
    for (const client of clients) client.end().catch(() => {});
    setImmediate(() => sockets.cut());
  }
}
