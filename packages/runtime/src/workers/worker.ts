import { type Agent, NonokaError } from "@nonoka/core";
import type { Session } from "@nonoka/core/internal";
import { Control } from "../control/control.js";
import { Limiter } from "../control/limiter.js";
import { Stop } from "../control/stop.js";
import { enter } from "../sessions/enter.js";
import { assertOpen, type Environment } from "../sessions/environment.js";
import { allSessions, infoOf, type SessionInfo } from "../sessions/list.js";
import { wakeEntry } from "../sessions/resume.js";
import { MAX_TAKEOVERS } from "../sessions/takeovers.js";
import { DueSessions } from "./due-sessions.js";
import { agentsOf, checkOptions, type WorkOptions } from "./options.js";
import { placeIn } from "./places.js";
import { Reporter } from "./reporter.js";
import { ResumeBackoff } from "./resume-backoff.js";
import { Routine } from "./routine.js";
import { ScheduleKeeper } from "./schedule-keeper.js";

const EVERY_MS = 15_000;
const POLL_MS = 250;
/**
 * A suspect is a run that was under way at a takeover that died. Suspects go on a few at a time, each until it gets
 * further. One that may be hanging makes room after a while.
 */
const SUSPECTS_AT_ONCE = 5;
const SUSPECT_MS = 30_000;
/** One more death would fail it, so it goes on with no other suspect, for as long as a slow model may take. */
const LAST_CHANCE_MS = 10 * 60_000;
/** A session that is this overdue is unlikely to be some other worker's. */
const ORPHAN_MS = 60_000;

/**
 * What `runner.work` gives. It goes on with the sessions whose process is gone and those that are due, and keeps
 * schedules. A bad session harms only itself.
 *
 * @example
 * ```ts
 * const worker = runner.work({ workflows: [chase] });
 * await worker.idle();
 * await worker.close();
 * ```
 */
export class Worker {
  readonly #env: Environment;
  readonly #options: WorkOptions;
  readonly #agents: ReadonlyMap<string, Agent>;
  readonly #keepers: readonly ScheduleKeeper[];
  readonly #due: DueSessions;
  readonly #periodMs: number;
  readonly #starting: Limiter;
  readonly #suspects = new Limiter(SUSPECTS_AT_ONCE);
  readonly #underWay = new Map<string, Promise<void>>();
  readonly #backoff: ResumeBackoff;
  readonly #reporter: Reporter;
  readonly #sweeps: Routine;
  readonly #ticks: Routine;
  readonly #polls: Routine;
  /** The next poll looks at all that is due, and not only at what is new. */
  #isThorough = true;
  #started = 0;
  #isClosed = false;

  constructor(env: Environment, options: WorkOptions) {
    assertOpen(env);
    checkOptions(options);
    const { everyMs = EVERY_MS, pollMs = everyMs && POLL_MS, concurrency = 50, schedules = [] } = options;
    this.#env = env;
    this.#options = options;
    this.#agents = agentsOf(options);
    this.#keepers = schedules.map((schedule) => new ScheduleKeeper(env, schedule));
    this.#due = new DueSessions(env);
    this.#periodMs = everyMs || EVERY_MS;
    this.#starting = new Limiter(concurrency);
    this.#backoff = new ResumeBackoff(this.#periodMs);
    this.#reporter = new Reporter(options.logger ?? console);
    env.workers.add(this);
    this.#sweeps = new Routine(() => this.#sweepInterrupted(), everyMs);
    this.#ticks = new Routine(() => this.#keepSchedules(), schedules.length > 0 && pollMs);
    this.#polls = new Routine(() => this.#poll(), pollMs);
  }

  /** Resolves once each session that is interrupted or due has been started, or given to the queue. Never rejects. */
  async sweep(): Promise<void> {
    await this.#ticks.runAfresh();
    await this.#sweeps.run();
    this.#isThorough = true;
    await this.#polls.runAfresh();
  }

  /** Resolves once nothing is due and none of its runs is under way. After `clock.advance`, a test waits for this. */
  async idle(): Promise<void> {
    for (let started = -1; started !== this.#started || this.#underWay.size > 0; ) {
      await Promise.all(this.#underWay.values());
      started = this.#started;
      await this.sweep();
    }
  }

  /** Goes on with a session if it is interrupted or due, and resolves once its run has ended or come to rest. */
  async takeUp(session: SessionInfo): Promise<void> {
    const { takeovers = 0 } = session;
    const isLastChance = takeovers >= MAX_TAKEOVERS - 1;
    const maxMs = isLastChance ? LAST_CHANCE_MS : SUSPECT_MS;
    const clear = takeovers > 0 ? await placeIn(this.#suspects, isLastChance, maxMs) : undefined;
    try {
      if (this.#isClosed) throw new NonokaError("runner_closed", "This worker has been closed.");
      const entry = wakeEntry(this.#env, this.#agentNamed(session.agent), session.id);
      await enter(this.#env, { ...entry, depsOf: this.#depsOf, onProgress: clear });
    } finally {
      clear?.();
    }
  }

  /** Has it look for what is due now, and not at its next poll. */
  nudge(): void {
    if (this.#polls.isTimed) void this.#polls.runAfresh();
  }

  /** Lets the process exit though the worker is open. */
  unref(): this {
    for (const routine of [this.#sweeps, this.#ticks, this.#polls]) routine.unref();
    return this;
  }

  /** Takes up no more sessions. Runs under way go on until the Runner is closed. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#reporter.silence();
    for (const routine of [this.#sweeps, this.#ticks, this.#polls]) routine.stop();
    this.#env.workers.delete(this);
    // So that no schedule is left held.
    await this.#ticks.run();
  }

  async #sweepInterrupted(): Promise<void> {
    this.#isThorough = true;
    for (const agent of this.#agents.keys()) {
      try {
        for await (const session of allSessions(this.#env, { status: "interrupted", agent })) {
          if (this.#isClosed) return;
          await this.#take(session);
        }
      } catch (error) {
        this.#reporter.report("Interrupted sessions could not be swept.", error);
      }
    }
  }

  async #poll(): Promise<void> {
    if (this.#isClosed) return;
    const isQuick = !this.#isThorough;
    this.#isThorough = false;
    await this.#due
      .visit(isQuick, async (session) => !this.#isClosed && this.#isOurs(session) && this.#take(session))
      .catch((error) => this.#reporter.reportNowAndThen("Sessions that are due could not be swept.", error));
  }

  async #keepSchedules(): Promise<void> {
    for (const keeper of this.#keepers) {
      if (this.#isClosed) return;
      try {
        const started = await keeper.tick();
        // At once, and not behind whatever else is due.
        if (started?.status === "waiting") await this.#take(infoOf(this.#env, started), true);
      } catch (error) {
        this.#reporter.reportNowAndThen(`Schedule "${keeper.schedule.name}" could not start its run.`, error);
      }
    }
  }

  #isOurs({ agent, reason, wakeAt, updatedAt }: SessionInfo): boolean {
    // A run that kills its processes is left for a person to resume.
    if (this.#agents.has(agent)) return reason !== "crash_loop";
    if (wakeAt !== undefined && Math.max(wakeAt, updatedAt) < this.#env.clock.now() - ORPHAN_MS) {
      const fix = "Give it to a worker, or cancel its sessions.";
      this.#reporter.reportNowAndThen(
        "Sessions are overdue, and no worker has taken them up.",
        `This one has no "${agent}". ${fix}`,
      );
    }
    return false;
  }

  /** Resolves once there has been room to start it. Returns false if it is not to be started now. */
  async #take(session: SessionInfo, isUrgent = false): Promise<boolean> {
    const { id } = session;
    const { queue } = this.#options;
    if (queue)
      return queue.wake(session).then(
        (isAdded) => isAdded !== false,
        (error) => this.#notQueued(session, error),
      );
    if (this.#underWay.has(id)) return true;
    if (!this.#backoff.isDue(session)) return false;

    // A suspect waits for a place among its like, and holds no other session up meanwhile.
    const place = session.takeovers || isUrgent ? undefined : placeIn(this.#starting, false, this.#periodMs);
    const run = async (): Promise<void> => {
      const leave = await place;
      await this.takeUp(session).catch((error) => {
        const what = session.interrupted ? "An interrupted session" : "A session that is due";
        if (this.#reporter.report(`${what} could not be resumed.`, error, id)) this.#backoff.add(session, error);
      });
      this.#underWay.delete(id);
      leave?.();
    };
    this.#started++;
    this.#underWay.set(id, run());
    await place;
    return true;
  }

  /** An outage would fail all the rest too, and ends the sweep. */
  #notQueued({ id }: SessionInfo, error: unknown): false {
    if (error instanceof NonokaError && error.code === "queue_unavailable") throw error;
    this.#reporter.report("A session could not be queued.", error, id);
    return false;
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
    const agent = this.#agents.get(name);
    if (agent) return agent;
    const names = [...this.#agents.keys()].join(", ") || "none";
    throw new NonokaError("agent_not_found", `This worker has no agent "${name}". It has: ${names}.`);
  }
}
