import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { finished } from "node:stream/promises";
import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { untilAborted } from "../connection/deadline.js";
import { isLoopbackHttp } from "./authorization-server.js";
import { beginLogin, finishLogin, LOGIN_TIMEOUT_MS } from "./login.js";
import type { OAuthContext } from "./oauth-context.js";

const ANY_PORT = "http://127.0.0.1:0/callback";

export interface McpLoginOptions {
  /** Show this address to the person, or open it in their browser. */
  onUrl(url: string): void;
  /** Stops the wait for the browser, which otherwise lasts 15 minutes. */
  signal?: AbortSignal;
}

/** If `redirectUri` is not on this machine, nothing listens, and the caller has to finish the login and abort. */
export async function loginOnLoopback(context: OAuthContext, { onUrl, signal }: McpLoginOptions): Promise<void> {
  const { redirectUri = ANY_PORT } = context.settings;
  const address = new URL(redirectUri);
  const stop = new AbortController();
  const cancel = (): void => stop.abort(new NonokaError("cancelled", "The login was cancelled."));
  const timer = setTimeout(() => stop.abort(new Error("nobody finished it in 15 minutes")), LOGIN_TIMEOUT_MS);
  signal?.addEventListener("abort", cancel);
  if (signal?.aborted) cancel();
  const server = createServer();
  try {
    if (isLoopbackHttp(address)) await listen(server, address);
    if (redirectUri === ANY_PORT) address.port = String((server.address() as AddressInfo).port);
    const done = new Promise<void>((resolve, reject) => {
      server.on("request", (request, response) =>
        answer(context, address, request, response).then((isDone) => isDone && resolve(), reject),
      );
    });
    // An issuer compares a registered address letter by letter.
    const begun = beginLogin(context, redirectUri === ANY_PORT ? address.href : redirectUri);
    await untilAborted(stop.signal, Promise.all([begun.then((url) => stop.signal.aborted || onUrl(url)), done]));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
    server.close();
    server.closeAllConnections();
  }
}

async function listen(server: Server, { hostname, port, host }: URL): Promise<void> {
  server.listen(Number(port || 80), hostname === "localhost" ? "127.0.0.1" : hostname.replace(/[[\]]/g, ""));
  await once(server, "listening").catch((error) => {
    throw new Error(`the browser cannot come back to ${host} (${error.code}). Free that port, or name another`);
  });
}

/** Says whether this request finished the login. Any page can make a browser send one, so a stray one ends nothing. */
async function answer(
  context: OAuthContext,
  address: URL,
  { url = "" }: IncomingMessage,
  response: ServerResponse,
): Promise<boolean> {
  const reply = async (status: number, text: string): Promise<void> => {
    const headers = { "content-type": "text/plain; charset=utf-8", "x-content-type-options": "nosniff" };
    await finished(response.writeHead(status, { ...headers, "cache-control": "no-store" }).end(`${text}\n`)).catch(
      () => {},
    );
  };
  if (url.split("?")[0] !== address.pathname) return reply(404, "Not found.").then(() => false);
  try {
    await finishLogin(context, url);
  } catch (error) {
    const isStray = error instanceof NonokaError && error.code === "mcp_login_mismatch";
    await reply(400, isStray ? messageOf(error) : "The login failed. The program that began it says why.");
    if (isStray) return false;
    throw error;
  }
  await reply(200, "You are logged in. You can close this page.");
  return true;
}
