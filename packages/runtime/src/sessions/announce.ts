import type { PendingCall } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { Limiter } from "../control/limiter.js";
import { Stop } from "../control/stop.js";
import { post } from "../journal/inbox.js";
import { unannouncedOf } from "../journal/wake-time.js";
import type { Journal } from "../journal/writer.js";
import { warn } from "../observe/emit.js";
import type { RunScope } from "../observe/scope.js";
import type { Environment } from "./environment.js";

// `onPending` is called once the lease has been given up, so that whoever it tells can answer at once. The write that
// gives it up makes the session due a little later. Only word that `onPending` has returned takes that back. A run that
// goes on with other branches does not wait for its pause, since the call may expire before that.

const FIRST_RETRY_MS = 10_000;
const MAX_RETRY_MS = 3_600_000;
const AT_ONCE = 10;
/** Most runs have paused by then. */
const LIVE_DELAY_MS = 250;

/** The calls that `onPending` is to be told of now. */
export function callsToAnnounce({ onPending, clock }: Environment, { session }: Journal): PendingCall[] {
  const isOwed = onPending !== undefined || (session.waits.offer?.retryAt ?? Infinity) <= clock.now();
  return isOwed && session.root.run.status === "paused" ? unannouncedOf(session) : [];
}

/** Tells `onPending` of each call once while this process holds the run. What it fails to take, a worker offers again. */
export class Announcer {
  readonly #env: Environment;
  readonly #scope: RunScope;
  readonly #told = new Set<string>();
  #telling: Promise<unknown> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #waitsSeen = 0;

  constructor(env: Environment, scope: RunScope) {
    this.#env = env;
    this.#scope = scope;
  }

  /** Call it after each commit. */
  look(): void {
    const { session } = this.#scope.journal;
    if (this.#timer || session.waits.log.length === this.#waitsSeen || session.root.run.status !== "running") return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#waitsSeen = session.waits.log.length;
      // Nobody must hear of a call that a crash could still take back.
      const calls = unannouncedOf(session);
      if (calls.length > 0)
        this.#scope.journal.commit(true).then(
          () => this.tell(calls),
          () => {},
        );
    }, LIVE_DELAY_MS);
  }

  /** Resolves once all that it has begun to tell is told. */
  async tell(calls: readonly PendingCall[]): Promise<void> {
    const untold = calls.filter(({ id }) => !this.#told.has(id));
    for (const { id } of untold) this.#told.add(id);
    if (untold.length > 0) this.#telling = Promise.all([this.#telling, announce(this.#env, this.#scope, untold)]);
    await this.#telling;
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
}

export function stageOffer({ clock, leaseMs }: Environment, journal: Journal): void {
  const delayMs = Math.min(FIRST_RETRY_MS, leaseMs) * 2 ** (journal.session.waits.offer?.times ?? 0);
  journal.stage({ type: "pending_offered", retryAt: clock.now() + Math.min(delayMs, MAX_RETRY_MS) });
}

/** Never rejects: what fails is offered again. */
export async function announce(env: Environment, scope: RunScope, calls: readonly PendingCall[]): Promise<void> {
  const { onPending, leaseMs, store } = env;
  if (!onPending)
    return warn(scope, "Pending calls have yet to be announced. Give this Runner the same onPending as the others.");

  const places = new Limiter(AT_ONCE);
  const pendingIds: string[] = [];
  async function tell(call: PendingCall): Promise<void> {
    try {
      await scope.control.within(leaseMs, async (control) => {
        if (!control.aborted) await control.until(onPending?.(call, { ...scope.info, signal: control.signal }));
        if (!control.aborted) pendingIds.push(call.id);
      });
    } catch (error) {
      const why =
        error instanceof Stop ? `did not return (the limit is ${leaseMs} ms, leaseMs)` : `threw: ${messageOf(error)}`;
      warn(scope, `onPending will be told of ${call.tool} again, since it ${why}`);
    }
  }
  await Promise.all(calls.map((call) => places.run(false, () => tell(call))));
  if (pendingIds.length > 0) await post(store, scope.info.sessionId, { type: "announced", pendingIds }).catch(() => {});
}
