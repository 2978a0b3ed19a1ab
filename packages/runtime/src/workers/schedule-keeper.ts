import { randomUUID } from "node:crypto";
import { NonokaError, type Schedule, type Termination } from "@nonoka/core";
import { hasEnded, isUnfinished, JOURNAL_FORMAT } from "@nonoka/core/internal";
import type { SessionRow } from "@nonoka/core/store";
import { thisHolder } from "../journal/holder.js";
import { acquireLease } from "../journal/lease.js";
import { Journal } from "../journal/writer.js";
import { storedInput } from "../programs/workflow/input.js";
import { emptyInbox } from "../sessions/cancel.js";
import { startDetached } from "../sessions/detached.js";
import type { Environment } from "../sessions/environment.js";
import { SCHEDULE_PREFIX } from "../sessions/schedule-session.js";
import { latestTime } from "./schedule-times.js";

/** How far a schedule has come. It is kept as the input of a session of the schedule's own, which only ever waits. */
type Progress = {
  /** No time up to this one is left to start. At first it is when a worker first saw the schedule. */
  after: number;
  /** The cron line and the zone that it has been following. */
  times: string;
  /** The session of the last time that was not skipped. */
  last?: string | undefined;
  /** Present while the session for `after` may not have been made yet: the first time that was missed before it, or `after`. */
  startingSince?: number | undefined;
};

/** Starts one schedule's runs. Any number of workers may keep the same one: its session's lease lets one act at a time. */
export class ScheduleKeeper {
  readonly schedule: Schedule;
  readonly #env: Environment;
  /** How far this worker knows it to have come. It stands in for stored progress that is gone, or is of another line. */
  #after: number;
  #nextLook = -Infinity;

  constructor(env: Environment, schedule: Schedule) {
    this.#env = env;
    this.schedule = schedule;
    this.#after = env.clock.now();
  }

  /** Does nothing unless a time has come. If another worker is at it, the next call looks again. Gives the new session. */
  async tick(): Promise<SessionRow | undefined> {
    const env = this.#env;
    if (env.clock.now() < this.#nextLook) return undefined;
    const lease = await acquireLease(env.store, SCHEDULE_PREFIX + this.schedule.name, env.leaseMs);
    if (!lease) return undefined;
    const journal = new Journal(env, lease);
    try {
      await journal.load();
      await emptyInbox(env, journal);
      const before = journal.session.root.run.input as Progress | undefined;
      const { after, last } = await this.#advance(journal);
      await journal.commitAndRelease();
      this.#after = after;
      this.#nextLook = this.schedule.next(after) ?? Infinity;
      return last === undefined || last === before?.last ? undefined : await env.reads.describe(last);
    } finally {
      await journal.close();
    }
  }

  async #advance(journal: Journal): Promise<Progress> {
    let progress = this.#open(journal);
    const times = this.#times;
    // A new line has missed nothing from before it was deployed.
    const from = progress.times === times ? progress.after : Math.max(progress.after, this.#after);
    const time = latestTime(this.schedule, from, this.#env.clock.now());
    if (time !== undefined) {
      // A worker that died may have made the last time's session. If it has not, that time is one of those missed.
      const { after, startingSince } = progress;
      const made = startingSince === undefined ? undefined : await this.#env.reads.describe(this.#idAt(after));
      const last = made && made.reason !== "skipped" ? made.id : progress.last;
      progress = {
        after: time,
        times,
        last,
        startingSince: (made ? undefined : startingSince) ?? this.schedule.next(from),
      };
      journal.stage({ type: "run_continued", input: progress });
      await journal.commit(true);
    }
    if (progress.startingSince === undefined && progress.times === times) return progress;
    const last = progress.startingSince === undefined ? progress.last : await this.#start(progress);
    progress = { after: time ?? from, times, last };
    journal.stage({ type: "run_continued", input: progress });
    return progress;
  }

  #open(journal: Journal): Progress {
    const { session } = journal;
    const stamp = { format: JOURNAL_FORMAT, agent: session.id };
    if (session.length === 0)
      journal.stage({ type: "session_created", ...stamp, nonce: randomUUID(), tenant: this.schedule.tenant });
    else if (session.root.agent !== session.id || session.tenant !== this.schedule.tenant)
      throw new NonokaError(
        "agent_mismatch",
        `Session "${session.id}" is not this schedule's, or is another tenant's. Give the schedule a name of its own. If it has moved to another tenant, delete that session.`,
      );
    const progress = (session.root.run.input as Progress | undefined) ?? { after: this.#after, times: this.#times };
    if (!isUnfinished(session)) {
      journal.stage({ type: "run_started", ...stamp, holder: thisHolder(), paradigm: "workflow", input: progress });
      journal.stage({ type: "run_waiting" });
    }
    return progress;
  }

  /** Makes the time's session, to be run or as a record that it was skipped. Returns the last one that was not. */
  async #start({ after: time, last, startingSince = time }: Progress): Promise<string | undefined> {
    const { name, workflow, tenant, inputAt } = this.schedule;
    const { reads } = this.#env;
    const sessionId = this.#idAt(time);
    const before = last === undefined ? undefined : await reads.describe(last);
    const skipped: Termination | undefined =
      before && !hasEnded(before.status)
        ? { reason: "skipped", message: `The run before, "${last}", was still ${before.status}.` }
        : undefined;
    const missedSince = startingSince < time ? new Date(startingSince).toISOString() : undefined;
    const metadata = { schedule: name, time: new Date(time).toISOString(), missedSince };
    const request = {
      paradigm: "workflow",
      input: await storedInput(workflow, inputAt(new Date(time))),
      metadata,
    } as const;
    await startDetached(
      this.#env,
      { sessionId, agent: workflow.name, request, requestId: sessionId, owner: undefined, tenant },
      skipped,
    );
    // A worker that died may have decided otherwise, and that stands.
    return (await reads.describe(sessionId))?.reason === "skipped" ? last : sessionId;
  }

  get #times(): string {
    return `${this.schedule.cron} ${this.schedule.timezone}`;
  }

  #idAt(time: number): string {
    return `${this.schedule.name}@${new Date(time).toISOString()}`;
  }
}
