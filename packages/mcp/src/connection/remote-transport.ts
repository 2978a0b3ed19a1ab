import { isObject, messageOf } from "@nonoka/core";
import type { RemoteServerConfig } from "../config/server-config.js";
import { SSEClientTransport, StreamableHTTPClientTransport, type Transport } from "../sdk.js";
import { NotDelivered } from "./failures.js";

const SHOWN_BODY_LENGTH = 300;
/** Failures before a connection is made, or its TLS handshake is over. */
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

export function remoteTransport({ type, url, headers }: RemoteServerConfig): Transport {
  const options = { requestInit: { headers }, fetch: classifiedFetch };
  return new (type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options);
}

/** A 5xx proves nothing: a gateway may send one after the server has acted. */
async function classifiedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((error: Error) => {
    const code = isObject(error.cause) ? String(error.cause.code) : "";
    if (NEVER_CONNECTED.test(code)) throw new NotDelivered(`${new URL(url).origin} cannot be reached (${code})`);
    throw error.cause ? new Error(`the connection failed (${messageOf(error.cause)})`) : error;
  });
  const { status } = response;
  if (init?.method !== "POST" || status < 400) return response;

  const body = await response.text().catch(() => "");
  // A long body is left out whole, since a secret that was cut in two would not be recognised.
  const detail = body && body.length <= SHOWN_BODY_LENGTH ? ` (${body.trim()})` : "";
  const fix = status === 401 || status === 403 ? `. Check its "headers"` : "";
  const message = `it answered HTTP ${status}${detail}${fix}`;
  if (status >= 500) throw new Error(message);
  throw new NotDelivered(message, {
    status,
    retryAfterMs: Number(response.headers.get("retry-after")) * 1000 || undefined,
  });
}
