import type { Held, Unsent } from "./unsent.js";

/** A piece up to this size is handed to the host whole, and is not counted. */
export const SLICE_BYTES = 256 * 1024;

const NOTHING = new Uint8Array();

export interface Pacing {
  /** Aborted here once the body is over, for whatever reason. */
  exchange: AbortController;
  unsent: Unsent;
  /** The caller's. */
  key: string;
  /** What to send at the start, and whenever there has been nothing else to send for so long. */
  keepAlive?: { bytes: Uint8Array; everyMs: number };
}

/**
 * Takes the next piece only once the client has had the last, so a slow client's backlog stays in the store. A large
 * piece goes out in slices. If it has to be dropped, the body fails, so that the client knows to ask again.
 */
export function pacedBody(pieces: AsyncIterator<Uint8Array>, pacing: Pacing): ReadableStream<Uint8Array> {
  const { exchange, unsent, key, keepAlive } = pacing;
  let rest: Uint8Array = NOTHING;
  let held: Held | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isOver = false;

  function end(): void {
    isOver = true;
    rest = NOTHING;
    held?.release();
    clearInterval(timer);
    exchange.abort();
  }

  async function takeNext(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    held?.release();
    if (keepAlive)
      timer = setInterval(() => controller.desiredSize === 0 && controller.enqueue(keepAlive.bytes), keepAlive.everyMs);
    const next = await pieces.next().catch((error) => {
      end();
      throw error;
    });
    clearInterval(timer);
    if (isOver) return;
    if (next.done) {
      end();
      return controller.close();
    }
    rest = next.value;
    const drop = (): void => {
      end();
      controller.error(new Error("A response was cut off, since too much was waiting for clients to read it."));
    };
    if (rest.length > SLICE_BYTES) held = unsent.hold(key, { bytes: rest.length, drop });
  }

  const leave = (): void => void pieces.return?.().catch(() => {});
  exchange.signal.addEventListener("abort", leave);
  if (exchange.signal.aborted) leave();
  return new ReadableStream<Uint8Array>(
    {
      // Some hosts hold the headers back until the first byte.
      start: (controller) => keepAlive && controller.enqueue(keepAlive.bytes),
      async pull(controller) {
        if (rest === NOTHING) await takeNext(controller);
        if (isOver) return;
        held?.progress();
        // A copy, since a view would keep the whole piece alive in a socket that has stalled.
        controller.enqueue(new Uint8Array(rest.subarray(0, SLICE_BYTES)));
        rest = rest.length > SLICE_BYTES ? rest.subarray(SLICE_BYTES) : NOTHING;
      },
      cancel: end,
    },
    { highWaterMark: 0 },
  );
}
