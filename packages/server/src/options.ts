import {
  type Agent,
  type Awaitable,
  NonokaError,
  type Schedule,
  type Workflow,
  type WorkflowEvent,
} from "@nonoka/core";
import { MAX_TIMEOUT_MS } from "@nonoka/core/internal";
import type { EraseOptions, Logger, Runner, SessionInfo, SessionRef } from "@nonoka/runtime";
import type { Caller } from "./access/callers.js";
import type { Limiter, Limits } from "./access/limits.js";
import type { Catalog } from "./catalog.js";

/** Hands sessions to workers. `runQueue()` from `@nonoka/worker-bullmq` is one. */
export interface RunQueue {
  /**
   * Asks some worker to go on with a session that is interrupted or due. One that is due is given at every poll until it
   * is taken. Resolve to false if it has a job already, so that a backlog is not read through each time.
   */
  wake(session: SessionInfo): Promise<unknown>;
  /** Rejects if the queue cannot be reached. */
  check(): Promise<unknown>;
  /** Removes an owner's jobs, and says how many there were. */
  erase?: NonNullable<EraseOptions["queue"]>["erase"];
}

export interface McpOptions {
  /** How long a call waits for its run before it answers that the run goes on. 45,000 by default, as clients give up at 60,000. */
  waitMs?: number | undefined;
  /** The web pages that may call it, such as "https://app.example.com". None by default. */
  origins?: readonly string[] | undefined;
}

export interface ServerOptions<Deps = unknown> {
  runner: Runner;
  agents?: readonly Agent<Deps>[] | undefined;
  /**
   * The workflows that staff may start. Also list any that `w.start` starts. The workflow of a schedule or of a
   * background tool need not be listed.
   */
  workflows?: readonly Workflow<unknown, unknown, Deps>[] | undefined;
  /** Those that staff may send. */
  events?: readonly WorkflowEvent[] | undefined;
  /** Kept from `start` on, unless `recover` is false. */
  schedules?: readonly Schedule<Deps>[] | undefined;
  /** The bearer token, whose holder sees every session. A random one by default. Not with `auth`. */
  token?: string | undefined;
  /** Says who is calling, in place of `token`. Return nothing to answer 401. It must not read the body. */
  auth?: ((request: Request) => Awaitable<Caller<Deps> | null | undefined>) | undefined;
  /** The tools whose arguments and results customers see. In a name, `*` matches anything. None by default. */
  showTools?: readonly string[] | undefined;
  /** The scopes of your own that hold an owner's memories, to be cleared when they are erased. */
  memoryScopes?: ((whose: { owner: string; tenant: string | undefined }) => Awaitable<readonly string[]>) | undefined;
  /** The client's address, from a header that your proxy sets. One that keeps failing auth is then refused before it. */
  addressOf?: ((request: Request) => string | null | undefined) | undefined;
  /** The deps of a run that has none from `auth`. That includes every recovered run, since deps are never stored. */
  deps?: ((session: SessionRef) => Awaitable<Deps>) | undefined;
  /** Runs happen on its workers, which also take over interrupted ones. By default they happen in this process. */
  queue?: RunQueue | undefined;
  /**
   * How often its worker looks for sessions that are interrupted (`everyMs`, 15,000) or due (`pollMs`, 250). With false it
   * has no worker, and timers, events and schedules need one elsewhere.
   */
  recover?: { everyMs?: number | undefined; pollMs?: number | undefined } | false | undefined;
  /** How `/mcp` serves the agents and workflows as MCP tools. With false there is no such route. */
  mcp?: McpOptions | false | undefined;
  /** Starts every route, such as "/api". */
  basePath?: string | undefined;
  limits?: Partial<Limits> | undefined;
  /** How long a stream may be silent before it carries a comment. 15,000 by default. */
  keepAliveMs?: number | undefined;
  /** Told of failures that have no caller to go to. `console` by default. */
  logger?: Pick<Logger, "error"> | undefined;
}

/** What every route shares. */
export interface Api extends Catalog, Pick<ServerOptions, "runner" | "deps" | "queue" | "memoryScopes"> {
  showTools: readonly string[];
  limiter: Limiter;
  /** Aborts when the server closes. */
  closing: AbortSignal;
  report(message: string, error: unknown, sessionId?: string): void;
}

const MIN_TOKEN_LENGTH = 16;

export function checkOptions(options: ServerOptions): void {
  const { token, auth, deps, queue, recover, limits, keepAliveMs, showTools = [] } = options;
  if (!Array.isArray(showTools) || showTools.some((name) => typeof name !== "string"))
    refuse("showTools must be a list of tool names.");
  const { waitMs, origins = [] } = options.mcp || {};
  if (!Array.isArray(origins) || !origins.every(isOrigin))
    refuse('mcp.origins must be a list of origins, such as "https://app.example.com": in lower case, with no path.');
  if (auth && token !== undefined) refuse("Give the server a token or an auth callback, and not both.");
  if (token !== undefined && (token.length < MIN_TOKEN_LENGTH || !/^[!-~]+$/.test(token)))
    refuse(`The token must be at least ${MIN_TOKEN_LENGTH} ASCII characters, with no spaces.`);
  if (auth && !deps && !queue && recover !== false) {
    refuse(
      "A session that is interrupted or due is resumed with no request, so auth cannot supply its deps. " +
        "Give the server deps: ({ owner }) => …, or set recover: false.",
    );
  }
  for (const [name, value] of Object.entries({ ...limits, ...(recover || {}), keepAliveMs, waitMs })) {
    if (value !== undefined && !(value > 0)) refuse(`${name} must be above 0, not ${value}.`);
  }
  for (const [name, ms] of Object.entries({ ...(recover || {}), keepAliveMs, waitMs })) {
    if (ms !== undefined && ms > MAX_TIMEOUT_MS) refuse(`${name} must be at most ${MAX_TIMEOUT_MS}, not ${ms}.`);
  }
}

/** As a browser writes it. Any scheme will do, since editors and browser extensions have their own. */
function isOrigin(text: unknown): boolean {
  return typeof text === "string" && /^[a-z][a-z\d+.-]*:\/\/[a-z\d.:_[\]-]+$/.test(text);
}

export function refuse(message: string): never {
  throw new NonokaError("invalid_argument", message);
}
