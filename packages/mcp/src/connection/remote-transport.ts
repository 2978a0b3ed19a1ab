import type { RemoteServerConfig } from "../config/server-config.js";
import { ErrorCode, SSEClientTransport, StreamableHTTPClientTransport, type Transport } from "../sdk.js";
import { type RemoteSession, remoteFetch } from "./remote-fetch.js";

const STREAM_ENDED = { code: ErrorCode.ConnectionClosed, message: "the connection closed before the answer came" };

/** The SDK is given no `authProvider`: it would refresh without a lock, and begin a login that nobody is there for. */
export function remoteTransport({ type, url }: RemoteServerConfig, session: RemoteSession): Transport {
  const transport =
    type === "sse"
      ? new SSEClientTransport(new URL(url), { fetch: remoteFetch(session) })
      : httpTransport(url, session);
  session.outbox.watch(transport);
  return transport;
}

function httpTransport(url: string, session: RemoteSession): Transport {
  const send = remoteFetch(session, { keepsStreams: true });
  const transport: Transport = new StreamableHTTPClientTransport(new URL(url), {
    fetch: async (target, init) => {
      const response = await send(target, init);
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
