import { redact } from "@nonoka/core";
import { MAX_TIMEOUT_MS, messageOf } from "@nonoka/core/internal";
import manifest from "../../package.json" with { type: "json" };
import {
  Client,
  type ClientRequest,
  ErrorCode,
  McpError,
  type Progress,
  type Result,
  ResultSchema,
  SseError,
  StreamableHTTPClientTransport,
  ToolListChangedNotificationSchema,
  type Transport,
} from "../sdk.js";
import { waitAtMost } from "./deadline.js";
import type { Endpoint } from "./endpoint.js";
import { NotDelivered, Rejected, TimedOut, Unauthorized } from "./failures.js";
import { Outbox } from "./outbox.js";
import { remoteTransport } from "./remote-transport.js";
import { StdioTransport } from "./stdio-transport.js";

const FAREWELL_MS = 2000;

export interface RequestOptions {
  /** Each progress report starts it again. */
  timeoutMs: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** One session with a server. Once lost, it is never used again. */
export class Connection {
  onToolsChanged: (() => void) | undefined;
  /** Something went wrong that may or may not have ended the session. */
  onTrouble: (() => void) | undefined;
  /** Set if it was lost for want of good credentials. */
  refusal: Unauthorized | undefined;
  readonly #outbox = new Outbox();
  readonly #client = new Client({ name: "nonoka", version: manifest.version });
  readonly #transport: Transport;
  readonly #lost = new AbortController();
  readonly #requests = new Set<Promise<unknown>>();
  #closed: Promise<void> | undefined;

  constructor(endpoint: Endpoint) {
    this.#transport = endpoint.credentials
      ? remoteTransport(endpoint.config, {
          credentials: endpoint.credentials,
          outbox: this.#outbox,
          onStreamRefused: (refusal) => (endpoint.config.type === "sse" ? this.lose(refusal) : this.onTrouble?.()),
        })
      : new StdioTransport(endpoint.config, endpoint.diagnostics, (reason) => this.lose(reason));
    // An SSE session lives only as long as its stream.
    this.#transport.onerror = (error) => (error instanceof SseError ? this.lose(error.message) : this.onTrouble?.());
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, () => this.onToolsChanged?.());
  }

  /** Aborts with the first reason that was given. */
  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  get offersTools(): boolean {
    return this.#client.getServerCapabilities()?.tools !== undefined;
  }

  /** The caller sets the time limit, by closing. */
  open(): Promise<void> {
    return this.#client.connect(this.#transport, { timeout: MAX_TIMEOUT_MS });
  }

  /** The result is not parsed here, so that one odd tool or content block cannot void the rest. */
  async request(request: ClientRequest, { timeoutMs, signal, onProgress }: RequestOptions): Promise<Result> {
    if (this.lost.aborted) throw new NotDelivered(this.lost.reason);
    // The SDK never stops listening to a signal, and gives its own timeout a code that servers use too.
    const pending = new AbortController();
    const timer = setTimeout(() => pending.abort(new TimedOut(timeoutMs)), timeoutMs);
    const cancel = (): void => pending.abort(new Error("the call was cancelled"));
    signal?.addEventListener("abort", cancel);
    const onprogress = (progress: Progress): void => {
      timer.refresh();
      onProgress?.(progress);
    };
    const options = { timeout: MAX_TIMEOUT_MS, signal: pending.signal, onprogress: onProgress && onprogress };
    const [answer, id] = this.#outbox.track(() => this.#client.request(request, ResultSchema, options));
    this.#requests.add(answer);
    try {
      return await answer;
    } catch (error) {
      const failure = pending.signal.aborted ? pending.signal.reason : this.#explain(error);
      if (failure instanceof NotDelivered || !this.#outbox.isHeld(id)) throw failure;
      throw new Unauthorized(`its credentials were not ready, and then ${messageOf(failure)}`);
    } finally {
      this.#outbox.withdraw(id);
      this.#requests.delete(answer);
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
    }
  }

  lose(reason: string | Unauthorized): void {
    if (reason instanceof Unauthorized && !this.lost.aborted) this.refusal = reason;
    void this.close(typeof reason === "string" ? reason : reason.message);
  }

  /** Resolves once nothing of the session is left. Never rejects. */
  close(reason: string): Promise<void> {
    this.#closed ??= this.#end();
    this.#lost.abort(reason);
    return this.#closed;
  }

  async #end(): Promise<void> {
    const transport = this.#transport;
    if (!(transport instanceof StdioTransport)) {
      // A request that is about to be refused must learn so, or it would be in doubt for nothing.
      await waitAtMost(FAREWELL_MS, Promise.allSettled(this.#requests));
    }
    if (transport instanceof StreamableHTTPClientTransport) await waitAtMost(FAREWELL_MS, transport.terminateSession());
    await transport.close();
  }

  #explain(error: unknown): unknown {
    if (error instanceof NotDelivered) return error;
    const isOpen = this.#client.transport !== undefined;
    if (!(error instanceof McpError && isOpen)) return new Error(this.lost.reason ?? messageOf(error));
    const data = error.data === undefined ? "" : ` ${describeData(error.code, error.data)}`;
    return new Rejected(error.code, error.message.replace(/^(MCP error -?\d+: )+/, "") + data);
  }
}

/**
 * Nested data may be the whole of what the server caught, with the credentials of its own request. In an error about
 * the arguments, it is what the model needs to correct them.
 */
function describeData(code: number, data: unknown): string {
  const isPlain = (value: unknown): boolean => typeof value !== "object" || value === null;
  const isFlat =
    isPlain(data) ||
    Object.values(data as object)
      .flat()
      .every(isPlain);
  return isFlat || code === ErrorCode.InvalidParams ? JSON.stringify(redact(data)) : messageOf(data);
}
