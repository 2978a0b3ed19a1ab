import type { ModelAttempt } from "./attempt.js";

interface Dispatcher {
  dispatch(options: object, handler: unknown): boolean;
}

/** Where every version of undici, Node's own included, keeps the dispatcher that a program has set, such as a proxy. */
const GLOBAL_DISPATCHER = Symbol.for("undici.globalDispatcher.1");

/** Node's `fetch` gives up after five silent minutes, unless its dispatcher is told otherwise. The attempt has its own timer. */
const WITHOUT_TIMEOUTS: object = {
  dispatcher: {
    dispatch: (options, handler) =>
      (Reflect.get(globalThis, GLOBAL_DISPATCHER) as Dispatcher).dispatch(
        { ...options, headersTimeout: 0, bodyTimeout: 0 },
        handler,
      ),
  } satisfies Dispatcher,
};

/** An escaped backslash, or half of a surrogate pair: `JSON.stringify` escapes no whole pair. */
const ESCAPES = /\\(?:\\|ud[89a-f][0-9a-f]{2})/g;

/**
 * Wraps a client library's `fetch`, so that every byte counts as a sign of life, keep-alive comments included.
 *
 * @example
 * ```ts
 * const get = (url: string, attempt: ModelAttempt) => watchedFetch(fetch, attempt)(url, { signal: attempt.signal });
 * ```
 */
export function watchedFetch(send: typeof fetch, attempt: ModelAttempt): typeof fetch {
  return async (url, init) => {
    // Servers refuse half a surrogate pair, so one in a tool's result would fail every later turn.
    const body =
      typeof init?.body === "string"
        ? init.body.replace(ESCAPES, (found) => (found.length > 2 ? "\\ufffd" : found))
        : init?.body;
    attempt.alive();
    const response = await send(url, { ...(send === fetch && WITHOUT_TIMEOUTS), ...init, body });
    attempt.alive();
    const watcher = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        attempt.alive();
        output.enqueue(chunk);
      },
    });
    return response.body ? new Response(response.body.pipeThrough(watcher), response) : response;
  };
}
