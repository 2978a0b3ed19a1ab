import { getHeapStatistics } from "node:v8";
import { pacedBody, SLICE_BYTES } from "./paced-body.js";
import type { Frame, Reply } from "./route.js";
import { Unsent } from "./unsent.js";

type Stream = Extract<Reply, { frames: unknown }>;

const KEEP_ALIVE = Buffer.from(": keep-alive\n\n");

/** Turns replies into responses, whose bodies go out only as fast as their clients read. */
export class Responder {
  readonly #keepAliveMs: number;
  /** An event that waits is also held as a record, on the heap. A document is only bytes. */
  readonly #events = new Unsent(getHeapStatistics().heap_size_limit / 8);
  readonly #documents = new Unsent(256 * 1024 * 1024);

  constructor(keepAliveMs: number) {
    this.#keepAliveMs = keepAliveMs;
  }

  /** It aborts `exchange` once the response is over. `key` is the caller's. */
  respond(reply: Reply, key: string, exchange: AbortController): Response {
    if ("frames" in reply) {
      const keepAlive = { bytes: KEEP_ALIVE, everyMs: this.#keepAliveMs };
      const headers = { "content-type": "text/event-stream", "x-accel-buffering": "no", ...reply.headers };
      return new Response(pacedBody(eventsOf(reply), { exchange, unsent: this.#events, key, keepAlive }), { headers });
    }
    const pacing = { exchange, unsent: this.#documents, key };
    if ("bytes" in reply) {
      // Whoever made the file named its type, so it must never be shown as a page of this site.
      const headers = { "content-type": "application/octet-stream", "content-disposition": "attachment" };
      return new Response(pacedBody(reply.bytes.values(), pacing), { headers });
    }
    const { status } = reply;
    const json = "json" in reply ? Buffer.from(JSON.stringify(reply.json)) : null;
    const headers = json ? { "content-type": "application/json", "content-length": String(json.length) } : undefined;
    if (json && json.length > SLICE_BYTES)
      return new Response(pacedBody(handOver([json]), pacing), { status, headers });
    exchange.abort();
    return new Response(json, { status, headers });
  }
}

/** Unlike a generator, it keeps no piece that it has given. */
function handOver(pieces: Uint8Array[]): AsyncIterator<Uint8Array> {
  return { next: async () => (pieces[0] ? { value: pieces.shift() as Uint8Array } : { done: true, value: undefined }) };
}

async function* eventsOf({ frames, onError }: Stream): AsyncGenerator<Uint8Array, void> {
  try {
    for await (const frame of frames) yield encode(frame);
  } catch (error) {
    yield encode(onError(error));
  }
}

/** `data` is JSON, and so is one line. */
function encode({ id, event, data }: Frame): Uint8Array {
  return Buffer.from(`${id === undefined ? "" : `id: ${id}\n`}${event ? `event: ${event}\n` : ""}data: ${data}\n\n`);
}
