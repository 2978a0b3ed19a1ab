import type { Frame, Reply } from "./route.js";

type Stream = Extract<Reply, { frames: unknown }>;

const KEEP_ALIVE = ": keep-alive\n\n";

/** Takes the next frame only once the client has room for it, so a slow client's backlog stays in the store. */
export function eventStream(stream: Stream, keepAliveMs: number, exchange: AbortController): Response {
  const texts = textsOf(stream);
  let timer: NodeJS.Timeout | undefined;
  let isCancelled = false;
  exchange.signal.addEventListener("abort", () => void texts.return());

  const encode = (text: string): Uint8Array => Buffer.from(text);
  const body = new ReadableStream<Uint8Array>({
    // Some hosts hold the headers back until the first byte.
    start: (controller) => controller.enqueue(encode(KEEP_ALIVE)),
    async pull(controller) {
      timer = setInterval(() => controller.desiredSize === 1 && controller.enqueue(encode(KEEP_ALIVE)), keepAliveMs);
      const next = await texts.next();
      clearInterval(timer);
      if (isCancelled) return;
      if (!next.done) return controller.enqueue(encode(next.value));
      controller.close();
      exchange.abort();
    },
    cancel() {
      isCancelled = true;
      clearInterval(timer);
      exchange.abort();
    },
  });
  if (exchange.signal.aborted) void texts.return();
  return new Response(body, {
    headers: { "content-type": "text/event-stream", "x-accel-buffering": "no", ...stream.headers },
  });
}

async function* textsOf({ frames, onError }: Stream): AsyncGenerator<string, void> {
  try {
    for await (const frame of frames) yield format(frame);
  } catch (error) {
    yield format(onError(error));
  }
}

/** `data` is JSON, and so is one line. */
function format({ id, event, data }: Frame): string {
  return `${id === undefined ? "" : `id: ${id}\n`}${event ? `event: ${event}\n` : ""}data: ${data}\n\n`;
}
