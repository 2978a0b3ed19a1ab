import { isObject, messageOf } from "@nonoka/core/internal";
import type { RemoteServerConfig } from "../config/server-config.js";
import { ErrorCode, SSEClientTransport, StreamableHTTPClientTransport, type Transport } from "../sdk.js";
import { exactResponse } from "./exact-numbers.js";
import { NotDelivered } from "./failures.js";

const STREAM_ENDED = { code: ErrorCode.ConnectionClosed, message: "the connection closed before the answer came" };
const SHOWN_BODY_LENGTH = 300;
/** Failures before a connection is made, or its TLS handshake is over. */
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

export function remoteTransport({ type, url, headers }: RemoteServerConfig): Transport {
  const requestInit = { headers };
  if (type === "sse") return new SSEClientTransport(new URL(url), { requestInit, fetch: classifiedFetch });

  const transport: Transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit,
    fetch: async (target, init) => {
      const response = await classifiedFetch(target, init);
      const body = init?.body;
      if (typeof body !== "string") return response;
      // The SDK would wait for ever. It ignores this error if the request has had its answer.
      return onFinalEnd(response, () =>
        transport.onmessage?.({ jsonrpc: "2.0", id: JSON.parse(body).id, error: STREAM_ENDED }),
      );
    },
  });
  return transport;
}

/** Calls back when a stream of events has ended and cannot be resumed, since none of its events had an id. */
function onFinalEnd(response: Response, callback: () => void): Response {
  const isStream = response.headers.get("content-type")?.toLowerCase().startsWith("text/event-stream");
  if (response.status !== 200 || !response.body || !isStream) return response;
  let isResumable = false;
  let tail = "\n";
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      const text = tail + Buffer.from(chunk).toString("latin1");
      isResumable ||= text.includes("\nid:");
      tail = text.slice(-3);
      controller.enqueue(chunk);
    },
  });
  const ended = (): void => {
    // A turn later, so that the SDK has read the last event.
    if (!isResumable) setImmediate(callback);
  };
  response.body.pipeTo(writable).then(ended, ended);
  return new Response(readable, response);
}

/** A 5xx proves nothing: a gateway may send one after the server has acted. */
async function classifiedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((error: Error) => {
    const code = isObject(error.cause) ? String(error.cause.code) : "";
    if (NEVER_CONNECTED.test(code)) throw new NotDelivered(`${new URL(url).origin} cannot be reached (${code})`);
    throw error.cause ? new Error(`the connection failed (${messageOf(error.cause)})`) : error;
  });
  const { status } = response;
  if (init?.method !== "POST" || status < 400) return exactResponse(response);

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
