import { messageOf, NonokaError } from "../../errors/nonoka-error.js";
import { excerpt } from "../../messages/shorten.js";
import { MAX_TIMEOUT_MS } from "../../tools/tool-checks.js";
import { ModelError } from "../model-error.js";
import type { ModelReply, ModelRequest } from "../model-provider.js";
import type { TokenUsage } from "../usage.js";

/** One call of `generate`, as the code that talks to the server sees it. */
export interface ModelAttempt {
  /** Aborts on cancel, on a stall, and when the attempt is over. */
  readonly signal: AbortSignal;
  /** Restarts the idle timer. Call it on sending, and whenever the server is heard from. */
  alive(): void;
  /** Keep it up to date, and a failure will carry it. */
  usage?: TokenUsage | undefined;
  /**
   * The parameters that were sent, and that the request could do without. If the server refuses it and names one, the
   * request is made again with that one in `omit`.
   */
  optionalParameters?: readonly string[] | undefined;
  /** Kept out of errors. Add any that become known during the attempt. */
  readonly secrets: string[];
}

export interface AttemptRules {
  idleTimeoutMs: number;
  /** Kept out of errors. */
  secrets?: readonly string[];
  /** Translates the errors of a client library. Those it leaves count as a broken connection. */
  translate(error: unknown): ModelError | undefined;
}

/** A model can think for ten minutes without sending a byte. */
const DEFAULT_IDLE_TIMEOUT_MS = 900_000;
const MAX_MESSAGE_LENGTH = 1000;
/** Shorter keys are placeholders such as "none", and hiding those would garble messages. */
const MIN_SECRET_LENGTH = 6;

/**
 * Checks an `idleTimeoutMs` option, and fills in the default.
 *
 * @example
 * ```ts
 * idleTimeout(undefined); // 900_000
 * ```
 */
export function idleTimeout(ms: number = DEFAULT_IDLE_TIMEOUT_MS): number {
  if (typeof ms === "number" && ms >= 1 && ms <= MAX_TIMEOUT_MS) return ms;
  throw new NonokaError("invalid_argument", `idleTimeoutMs must be a number between 1 and ${MAX_TIMEOUT_MS}.`);
}

/**
 * Keeps the promises of `generate`: it rejects at once on abort or a stall, and otherwise only with a `ModelError`.
 *
 * @example
 * ```ts
 * const generate = (request: ModelRequest) =>
 *   runAttempt(request, { idleTimeoutMs: 60_000, translate: () => undefined }, async ({ signal }) => {
 *     const response = await fetch("http://127.0.0.1:8080", { method: "POST", body: request.system, signal });
 *     return { content: [{ type: "text", text: await response.text() }], finish: "stop" };
 *   });
 * ```
 */
export async function runAttempt(
  request: ModelRequest,
  rules: AttemptRules,
  exchange: (attempt: ModelAttempt) => Promise<ModelReply>,
): Promise<ModelReply> {
  request.signal.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const stopped = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const stop = (): void => controller.abort();
  const stall = (): void =>
    controller.abort(new ModelError("network", `The server was silent for ${rules.idleTimeoutMs} ms (idleTimeoutMs).`));
  let timer: ReturnType<typeof setTimeout> | undefined;
  const attempt: ModelAttempt = {
    signal,
    secrets: [...(rules.secrets ?? [])],
    alive() {
      clearTimeout(timer);
      if (!signal.aborted) timer = setTimeout(stall, rules.idleTimeoutMs);
    },
  };

  request.signal.addEventListener("abort", stop);
  try {
    return await Promise.race([stopped, Promise.resolve(attempt).then(exchange)]);
  } catch (error) {
    request.signal.throwIfAborted();
    const failure =
      (error instanceof ModelError ? error : rules.translate(error)) ??
      new ModelError(timer === undefined ? "invalid_request" : "network", withCauses(error));
    const message = redact(failure, attempt.secrets);
    throw new ModelError(failure.kind, excerpt(message, MAX_MESSAGE_LENGTH), {
      status: failure.status,
      retryAfterMs: failure.retryAfterMs,
      usage: failure.usage ?? attempt.usage,
      parameters: failure.parameters ?? attempt.optionalParameters?.filter((name) => mentions(message, name)),
      // A cause would give away what the message hides.
      ...(message === failure.message && error !== failure && { cause: error }),
    });
  } finally {
    clearTimeout(timer);
    request.signal.removeEventListener("abort", stop);
    stop();
  }
}

/** Whether a server's message has this name as a word of its own. */
export function mentions(message: string, name: string): boolean {
  return message.toLowerCase().split(/\W+/).includes(name.toLowerCase());
}

/** "fetch failed" says nothing: the reason is further down. */
function withCauses(error: unknown, depth = 3): string {
  const text = messageOf(error);
  if (depth === 0 || !(error instanceof Error) || !error.cause) return text;
  return `${text.replace(/\.$/, "")}: ${withCauses(error.cause, depth - 1)}`;
}

function redact({ kind, message }: ModelError, secrets: readonly string[]): string {
  let text = message;
  for (const secret of secrets) if (secret.length >= MIN_SECRET_LENGTH) text = text.replaceAll(secret, "[hidden]");
  // A server that refuses a key may quote it, and a wrapped library does not tell us its key.
  return kind === "auth" ? text.replace(/[\w-]{20,}/g, (word) => (/^[A-Z_]+$/.test(word) ? word : "[hidden]")) : text;
}
