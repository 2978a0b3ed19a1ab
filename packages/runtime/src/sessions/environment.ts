import {
  type CheckpointStore,
  type Clock,
  type Hooks,
  type MemoryBackend,
  type Middleware,
  type ModelCatalog,
  type ModelProvider,
  NonokaError,
  type PendingCall,
  type PriceTable,
  type RunInfo,
} from "@nonoka/core";
import { catalogOf, MAX_TIMEOUT_MS } from "@nonoka/core/internal";
import type { Control } from "../control/control.js";
import { Limiter } from "../control/limiter.js";
import { assertKnownOptions } from "../control/options.js";
import { localExecutor } from "../frames/local-executor.js";
import { patientReads } from "../journal/outages.js";
import { SessionCache } from "../journal/session-cache.js";
import type { Journal } from "../journal/writer.js";
import type { CircuitBreakerOptions } from "../models/circuit-breaker.js";
import { Router } from "../models/router.js";
import { HookRegistry } from "../observe/hook-registry.js";
import { middlewareChains } from "../observe/middleware.js";
import type { Logger } from "../observe/scope.js";
import type { ProgramEnvironment } from "../programs/contract/detached-run.js";
import { agentTool } from "../programs/sub-agent/agent-tool.js";
import { subAgentExecutor } from "../programs/sub-agent/sub-agent-executor.js";
import { startDetached } from "./detached.js";
import type { Entry } from "./entry.js";
import { failAtRest } from "./fail-at-rest.js";
import type { RunResult } from "./result.js";

export interface Observability {
  /** Gets a line for each committed record, with credentials redacted. Without one, only warnings are printed. */
  logger?: Logger | undefined;
  /** Hooks and middleware that belong together, such as `otel()`. Their middleware is outermost. */
  instruments?: readonly { hooks?: Hooks; middleware?: Middleware }[] | undefined;
}

export interface RunnerOptions {
  /** Where sessions live. There is no default, so that nobody loses runs by omission. */
  checkpoint: CheckpointStore;
  providers?: readonly ModelProvider[] | undefined;
  memory?: MemoryBackend | undefined;
  hooks?: Hooks | readonly Hooks[] | undefined;
  middleware?: Middleware | readonly Middleware[] | undefined;
  circuitBreaker?: CircuitBreakerOptions | false | undefined;
  observability?: Observability | undefined;
  prices?: PriceTable | ModelCatalog | undefined;
  /** Is told of each call that waits for a person or a host, at least once. If it throws, it is told again later. */
  onPending?: ((call: PendingCall, run: RunInfo) => unknown) | undefined;
  /** For tests: `testClock()`. */
  clock?: Clock | undefined;
  /** How long a silent holder keeps a session. 30,000 by default. */
  leaseMs?: number | undefined;
  /** How long a running tool has to report once it is told to stop. 5,000 by default. */
  graceMs?: number | undefined;
  /** How long a failed write or read is tried again before the run gives up. 10,000 by default. */
  writeRetryMs?: number | undefined;
}

export interface ActiveRun {
  sessionId: string;
  control: Control;
  /** Its first records are stored. */
  isRecorded: boolean;
  /** Present once this process drives the run. */
  journal?: Journal;
  /** While another process drives it: how much of the journal the caller's stream has been given. */
  streamed?: number;
  /** Called at each commit once the run has got further than the processes that died on it. */
  onProgress?: (() => void) | undefined;
  /** Never rejects. */
  done: Promise<unknown>;
}

export interface FollowUp {
  /** From the latest `send`. Undefined once that has been acted on. */
  next: Entry | undefined;
  /** Present while it holds the session, or is trying to. */
  run?: Promise<RunResult<unknown>> | undefined;
  done: Promise<void>;
}

/** All that one Runner's runs share. */
export interface Environment extends ProgramEnvironment {
  readonly onPending: RunnerOptions["onPending"];
  readonly memory: MemoryBackend | undefined;
  readonly active: Set<ActiveRun>;
  /** By session: the last `send`, which the next waits for, and what sees to it that a run takes their messages. */
  readonly sends: Map<string, Promise<unknown>>;
  readonly followUps: Map<string, FollowUp>;
  /** By session: takes up again a follow-up whose messages were kept behind a pause. */
  readonly parked: Map<string, () => void>;
  /** For those who read sessions without holding them. */
  readonly shortVisits: Limiter;
  readonly longVisits: Limiter;
  /** The workers, which stop with the Runner. `nudge` tells one that something has just become due. */
  readonly workers: Set<{ close(): Promise<void>; nudge(): void }>;
  closed: boolean;
}

const SYSTEM_CLOCK: Clock = { now: () => Date.now() };

export function createEnvironment(options: RunnerOptions): Environment {
  const { checkpoint, providers = [], memory, prices = {}, observability = {} } = options ?? {};
  if (typeof checkpoint?.append !== "function") {
    throw new NonokaError(
      "invalid_argument",
      `A Runner needs a "checkpoint": sqliteStore({ path }) to keep sessions, or memoryStore() to lose them on exit.`,
    );
  }
  assertKnownOptions("the Runner", options, [
    "checkpoint",
    "providers",
    "memory",
    "hooks",
    "middleware",
    "circuitBreaker",
    "observability",
    "prices",
    "onPending",
    "clock",
    "leaseMs",
    "graceMs",
    "writeRetryMs",
  ]);
  const { leaseMs = 30_000, graceMs = 5000, writeRetryMs = 10_000 } = options;
  if (!(leaseMs > 0 && [leaseMs, graceMs, writeRetryMs].every((ms) => ms >= 0 && ms <= MAX_TIMEOUT_MS))) {
    throw new NonokaError(
      "invalid_argument",
      `leaseMs, graceMs and writeRetryMs must be milliseconds up to ${MAX_TIMEOUT_MS}, and leaseMs above 0.`,
    );
  }
  const { onPending, clock = SYSTEM_CLOCK } = options;
  if (typeof clock?.now !== "function" || (onPending !== undefined && typeof onPending !== "function"))
    throw new NonokaError("invalid_argument", "onPending must be a function, and clock an object with a now() method.");
  assertKnownOptions("observability", observability, ["logger", "instruments"]);
  assertKnownOptions<CircuitBreakerOptions>("circuitBreaker", options.circuitBreaker || {}, [
    "failureThreshold",
    "cooldownMs",
  ]);
  const { instruments = [], logger } = observability;
  const hooks = new HookRegistry();
  for (const each of [...instruments.map((instrument) => instrument.hooks), options.hooks].flat())
    if (each) hooks.add(each);
  const env: Environment = {
    store: checkpoint,
    reads: patientReads(checkpoint, writeRetryMs, () => env.closed),
    cache: new SessionCache(),
    executors: { local: localExecutor, subAgent: subAgentExecutor },
    agentTool,
    startDetached: (run) => startDetached(env, run),
    failAtRest: (session, termination) => failAtRest(env, session, termination).catch(() => {}),
    clock,
    onPending,
    router: new Router(providers, options.circuitBreaker),
    hooks,
    middleware: middlewareChains(
      [...instruments.map((instrument) => instrument.middleware), options.middleware].flat(),
    ),
    catalog: isCatalog(prices) ? finite(prices) : catalogOf(prices),
    memory,
    logger,
    leaseMs,
    graceMs,
    writeRetryMs,
    active: new Set(),
    sends: new Map(),
    followUps: new Map(),
    parked: new Map(),
    watchers: new Map(),
    shortVisits: new Limiter(8),
    longVisits: new Limiter(2),
    workers: new Set(),
    closed: false,
  };
  return env;
}

export function assertOpen(env: Environment): void {
  if (env.closed) throw new NonokaError("runner_closed", "This Runner has been closed. Create a new one.");
}

export function leftUnfinished(env: Environment, sessionId: string): NonokaError {
  const [code, cause] = env.closed
    ? ["runner_closed", "The Runner was closed"]
    : ["run_suspended", "The run was suspended"];
  return new NonokaError(code, `${cause} before session "${sessionId}" was finished. Resume it to go on.`);
}

export function unpark({ parked }: Environment, sessionId: string): void {
  const takeUp = parked.get(sessionId);
  parked.delete(sessionId);
  takeUp?.();
}

/** If this Runner drives the session, it takes what has just been posted at once. */
export function tellHolder({ active }: Environment, sessionId: string): void {
  for (const run of active) if (run.sessionId === sessionId) run.journal?.lookForNews();
}

/** The time, if the Runner has a clock of its own. Otherwise the store's clock decides what is due, and what came first. */
export function ownTime({ clock }: Environment): number | undefined {
  return clock === SYSTEM_CLOCK ? undefined : clock.now();
}

/** One NaN in the totals would switch `maxCostUsd` off, so it counts as no price. */
function finite(catalog: ModelCatalog): ModelCatalog {
  return {
    contextWindow: (model) => catalog.contextWindow(model),
    costUsd(model, usage) {
      const cost = catalog.costUsd(model, usage);
      return Number.isFinite(cost) ? cost : undefined;
    },
  };
}

function isCatalog(prices: PriceTable | ModelCatalog): prices is ModelCatalog {
  return typeof prices.costUsd === "function";
}
