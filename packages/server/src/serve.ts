import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";

export interface ServeOptions {
  /** 4820 by default. With 0, any free port. */
  port?: number | undefined;
  /** "127.0.0.1" by default, which only this machine can reach. */
  host?: string | undefined;
}

export interface Listener {
  /** Such as "http://127.0.0.1:4820". */
  readonly url: string;
  /** Closes the server too. Requests under way get two seconds to be answered. */
  close(): Promise<void>;
}

const GRACE_MS = 2000;

/** Listens with Node's HTTP server, for a Nonoka server or any app that has it mounted. */
export async function serve(
  server: { fetch: (request: Request) => Response | Promise<Response>; start?: () => void; close?: () => void },
  { port = 4820, host = "127.0.0.1" }: ServeOptions = {},
): Promise<Listener> {
  const http = createServer(getRequestListener((request) => server.fetch(request), { overrideGlobalObjects: false }));
  try {
    // Node takes an empty host to mean every interface.
    if (!host) throw new Error("the host is empty");
    await once(http.listen(port, host), "listening");
  } catch (cause) {
    server.close?.();
    const message = `Cannot listen on ${host}:${port} (${messageOf(cause)}). Choose another port or host.`;
    throw new NonokaError("invalid_argument", message, { cause });
  }
  server.start?.();
  const bound = http.address() as AddressInfo;
  return {
    url: `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async close() {
      server.close?.();
      const idle = setInterval(() => http.closeIdleConnections(), 20);
      const all = setTimeout(() => http.closeAllConnections(), GRACE_MS);
      await new Promise((resolve) => http.close(resolve));
      clearInterval(idle);
      clearTimeout(all);
    },
  };
}
