import { type Agent, type Awaitable, NonokaError } from "@nonoka/core";
import { MAX_TIMEOUT_MS, messageOf, type Session } from "@nonoka/core/internal";
import { Control } from "../control/control.js";
import { Limiter } from "../control/limiter.js";
import { assertKnownOptions } from "../control/options.js";
import { Stop } from "../control/stop.js";
import type { Logger } from "../observe/scope.js";
import { enter } from "./enter.js";
import { assertOpen, type Environment } from "./environment.js";
import { allSessions, type SessionInfo } from "./list.js";
import { resumeEntry } from "./resume.js";
import { Setbacks } from "./setbacks.js";
import { MAX_TAKEOVERS } from "./takeovers.js";

export interface SessionRef {
  sessionId: string;
  agent: string;
  owner: string | undefined;
  tenant: string | undefined;
}

export interface WorkOptions<Deps = unknown> {
  agents: readonly Agent<Deps>[];
  /** Builds a run's deps each time that it is taken up, since they are never stored. */
  deps?: ((session: SessionRef) => Awaitable<Deps>) | undefined;
  /** How often to look for interrupted sessions, after doing so at once. 15,000 by default. With false, only at `sweep()`. */
  everyMs?: number | false | undefined;
  /** How many runs it starts together. One that is still going after `everyMs` makes room. 50 by default. */
  concurrency?: number | undefined;
  /** Is given the sessions that a sweep finds. Whoever gets one from it calls `takeUp`. */
  queue?: { wake(session: SessionInfo): Promise<unknown> } | undefined;
  /** Told of sessions that could not be resumed. `console` by default. */
  logger?: Pick<Logger, "error"> | undefined;
}

const EVERY_MS = 15_000;

/**
 * A suspect is a run that was under way at a takeover that died. Suspects go on a few at a time, each until it gets
 * further. One that may be hanging makes room after a while.
 */
const SUSPECTS_AT_ONCE = 5;
const SUSPECT_MS = 30_000;
/** One more death would fail it, so it goes on with no other suspect, for as long as a slow model may take. */
const LAST_CHANCE_MS = 10 * 60_000;

/** Another process got there first, or this one is stopping. */
const HARMLESS = ["session_busy", "session_not_found", "lease_lost", "runner_closed"];

/** The one sweeper. It finds the sessions whose process is gone, and goes on with them. A bad one harms only itself. */
export class Worker {
  readonly #env: Environment;
  readonly #options: WorkOptions;
  readonly #periodMs: number;
  readonly #starting: Limiter;
  readonly #suspects = new Limiter(SUSPECTS_AT_ONCE);
  readonly #underWay = new Set<string>();
  readonly #setbacks: Setbacks;
  readonly #timer: NodeJS.Timeout | undefined;
  #sweeping: Promise<void> | undefined;
  #isClosed = false;

  constructor(env: Environment, options: WorkOptions) {
    assertOpen(env);
    checkOptions(options);
    const { everyMs = EVERY_MS, concurrency = 50 } = options;
    this.#env = env;
    this.#options = options;
    this.#periodMs = everyMs || EVERY_MS;
    this.#starting = new Limiter(concurrency);
    this.#setbacks = new Setbacks(this.#periodMs);
    env.workers.add(this);
    if (everyMs === false) return;
    this.#timer = setInterval(() => this.sweep(), everyMs);
    void this.sweep();
  }

  /** Resolves once each interrupted session has been started, or given to the queue. Never rejects. */
  sweep(): Promise<void> {
    this.#sweeping ??= this.#sweepAll().finally(() => {
      this.#sweeping = undefined;
    });
    return this.#sweeping;
  }

  /** Goes on with a session if it is interrupted, and resolves once its run has ended or paused. */
  async takeUp(session: SessionInfo): Promise<void> {
    const { takeovers = 0 } = session;
    const isLastChance = takeovers >= MAX_TAKEOVERS - 1;
    const maxMs = isLastChance ? LAST_CHANCE_MS : SUSPECT_MS;
    const clear = takeovers > 0 ? await placeIn(this.#suspects, isLastChance, maxMs) : undefined;
    try {
      if (this.#isClosed) throw new NonokaError("runner_closed", "This worker has been closed.");
      const entry = resumeEntry(this.#env, this.#agentNamed(session.agent), session.id, { onlyIfInterrupted: true });
      await enter(this.#env, { ...entry, depsOf: this.#depsOf, onProgress: clear });
    } finally {
      clear?.();
    }
  }

  /** Lets the process exit though the worker is open. */
  unref(): this {
    this.#timer?.unref();
    return this;
  }

  /** Takes up no more sessions. Runs under way go on until the Runner is closed. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#timer);
    this.#env.workers.delete(this);
  }

  async #sweepAll(): Promise<void> {
    const { agents, queue } = this.#options;
    for (const { name } of agents) {
      try {
        for await (const session of allSessions(this.#env, { status: "interrupted", agent: name })) {
          if (this.#isClosed) return;
          if (queue) await queue.wake(session).catch((error) => this.#notQueued(session, error));
          else if (!this.#underWay.has(session.id) && this.#setbacks.isDue(session)) await this.#start(session);
        }
      } catch (error) {
        this.#report("Interrupted sessions could not be swept.", error);
      }
    }
  }

  /** An outage would fail all the rest too, and ends the sweep. */
  #notQueued({ id }: SessionInfo, error: unknown): void {
    if (error instanceof NonokaError && error.code === "queue_unavailable") throw error;
    this.#report("An interrupted session could not be queued.", error, id);
  }

  /** Resolves once there has been room to start it. */
  async #start(session: SessionInfo): Promise<void> {
    const { id } = session;
    // A suspect waits for a place among its like, and holds no other session up meanwhile.
    const leave = session.takeovers ? undefined : await placeIn(this.#starting, false, this.#periodMs);
    this.#underWay.add(id);
    void this.takeUp(session)
      .catch((error) => {
        if (this.#report("An interrupted session could not be resumed.", error, id)) this.#setbacks.add(session, error);
      })
      .finally(() => {
        this.#underWay.delete(id);
        leave?.();
      });
  }

  /** The session is held meanwhile, and could not be cancelled or deleted if they never came. */
  readonly #depsOf = async ({ id: sessionId, root, owner, tenant }: Session): Promise<unknown> => {
    const { leaseMs } = this.#env;
    const building = this.#options.deps?.({ sessionId, agent: root.agent, owner, tenant });
    return new Control()
      .within(leaseMs, async (control) => control.until(building))
      .catch((error) => {
        throw error instanceof Stop ? new Error(`The deps callback gave nothing in ${leaseMs} ms (leaseMs).`) : error;
      });
  };

  #agentNamed(name: string): Agent {
    const { agents } = this.#options;
    const agent = agents.find((each) => each.name === name);
    if (agent) return agent;
    const names = agents.map((each) => each.name).join(", ") || "none";
    throw new NonokaError("agent_not_found", `This worker has no agent "${name}". It has: ${names}.`);
  }

  /** Returns whether there was anything to report. */
  #report(message: string, error: unknown, sessionId?: string): boolean {
    if (this.#isClosed || (error instanceof NonokaError && HARMLESS.includes(error.code))) return false;
    (this.#options.logger ?? console).error({ sessionId, error: messageOf(error) }, message);
    return true;
  }
}

/** Takes a place, and gives the function that leaves it. After `maxMs` it is left in any case: the run may hang. */
async function placeIn(limiter: Limiter, alone: boolean, maxMs: number): Promise<() => void> {
  await limiter.acquire(alone);
  let isHeld = true;
  const leave = (): void => {
    clearTimeout(timer);
    if (isHeld) limiter.release();
    isHeld = false;
  };
  const timer = setTimeout(leave, maxMs).unref();
  return leave;
}

function checkOptions(options: WorkOptions): void {
  assertKnownOptions("work", options, ["agents", "deps", "everyMs", "concurrency", "queue", "logger"]);
  const { agents, everyMs = EVERY_MS, concurrency = 1 } = options;
  const fault =
    (!Array.isArray(agents) && "agents must be a list of agents") ||
    (everyMs !== false &&
      !(everyMs > 0 && everyMs <= MAX_TIMEOUT_MS) &&
      `everyMs must be false, or from 1 to ${MAX_TIMEOUT_MS}`) ||
    (!(Number.isInteger(concurrency) && concurrency > 0) && "concurrency must be a whole number above 0");
  if (fault) throw new NonokaError("invalid_argument", `${fault}.`);
}
