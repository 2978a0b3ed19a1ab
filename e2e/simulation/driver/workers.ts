import type { SessionView } from "@nonoka/runtime";
import { DURATIONS } from "../program/generate-workflow.js";
import { LEASE_MS } from "../world/store.js";
import { shown } from "./pending.js";
import { against, type Rival } from "./rivals.js";
import { waitForLease } from "./runs.js";
import { viewOf } from "./sessions.js";
import { newSession, type Session, type Stage, type Standing, talks } from "./stage.js";
import { nextClient } from "./survivors.js";

/** Longer than the runtime ever waits before it calls `onPending` again. */
export const LONG_LULL_MS = 3_700_000;

const STANDINGS: Readonly<Record<string, Standing>> = {
  completed: "idle",
  cancelled: "idle",
  failed: "failed",
  waiting: "waiting",
  paused: "paused",
};

/** A worker among faults. */
export async function work(stage: Stage, session: Session, rival?: Rival): Promise<void> {
  const client = nextClient(stage);
  const from = stage.world.history.length;
  const reply = await against(rival, stage, session, client, () => client.work());
  await waitForLease(stage, client, reply);
  await lookAround(stage, from);
}

export function passTime({ world }: Stage): Promise<void> {
  return world.clock.sleep(world.dice.pick(DURATIONS.slice(2)));
}

/** For a while nothing goes wrong and nobody resumes anything, so that a lost wake-up shows. */
export async function lull(stage: Stage): Promise<void> {
  const { clock, dice } = stage.world;
  await clock.sleep(dice.chance(0.15) ? LONG_LULL_MS : LEASE_MS + 1);
  await settle(stage);
}

/** Has a worker that no fault strikes do all that it can, and records how each session then stands. No lease may be held. */
export async function settle(stage: Stage): Promise<Map<Session, SessionView>> {
  const { world } = stage;
  const [from, since] = [world.history.length, world.clock.now];
  const client = nextClient(stage);
  const { exposure } = client.process;
  client.process.exposure = 0;
  await client.work();
  client.process.exposure = exposure;

  const views = await lookAround(stage, from);
  for (const view of views.values()) recordSettled(stage, view, since);
  return views;
}

export function recordSettled({ world, code }: Stage, view: SessionView, since: number): void {
  const { id: session, status, messages } = view;
  const pending = view.pending.map((call) => shown(world, session, call));
  const [reason, { announces }] = [view.termination?.reason, code.program];
  world.record({ type: "settled", session, since, status, reason, pending, messages, announces });
}

/**
 * Looks each session up, since a worker replies to nobody. A session is stuck if a worker has reported, since event
 * `from`, that it no longer fits the code.
 */
export async function lookAround(stage: Stage, from: number): Promise<Map<Session, SessionView>> {
  const { world, sessions } = stage;
  const reports = world.history.slice(from).flatMap((event) => (event.type === "reported" ? event : []));
  const views = new Map<Session, SessionView>();
  const { rows } = await world.store.list({ limit: 1000 });
  for (const { id, agent } of rows.toReversed())
    if (!sessions.some((session) => session.id === id)) sessions.push(newSession(id, agent, "unknown"));

  // A message can wake a session that is idle.
  const skipped = talks(stage) ? ["gone", "unconfirmed"] : ["idle", "unconfirmed"];
  for (const session of sessions.filter(({ standing }) => !skipped.includes(standing))) {
    const row = rows.find(({ id }) => id === session.id);
    if (session.view?.length !== row?.length) session.view = await viewOf(stage, session.id);
    const { view } = session;
    if (!view) continue;
    views.set(session, view);
    session.pending = view.pending.map((call) => shown(world, session.id, call));
    // A fork that is yet to be resumed.
    const isHeldBack = view.status === "paused" && view.pending.length === 0;
    session.standing = (!isHeldBack && STANDINGS[view.status]) || "unknown";
    if (reports.some((report) => report.session === session.id && report.message.includes("no longer fits")))
      session.standing = "stuck";
  }
  return views;
}
