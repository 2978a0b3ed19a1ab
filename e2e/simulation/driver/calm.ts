import type { SessionView } from "@nonoka/runtime";
import type { Request } from "../events.js";
import { DURATIONS } from "../program/generate-workflow.js";
import { Client } from "./client.js";
import { decide } from "./decisions.js";
import { rollBack } from "./deploys.js";
import { awaitSenders } from "./messages.js";
import { helpfulHabit } from "./people.js";
import { cancel, drive } from "./runs.js";
import { sendEvent } from "./signals.js";
import { requestOperation, resumeOperation, type Session, type Stage } from "./stage.js";
import { LONG_LULL_MS, settle } from "./workers.js";

/** How many answers a run may need to end, beside those for each effect in its history. */
const ROUNDS_TO_FINISH = 400;
const ROUNDS_PER_EFFECT = 10;
/** Far more than any generated program has, so that a run which repeats effects for ever is still stopped. */
const MAX_EFFECTS = 1000;

/** Resumes a session with no workflows, and answers it, until it has ended. */
export async function finish(stage: Stage, session: Session): Promise<void> {
  for (let round = 0; round < allowedRounds(stage); round++) {
    const { standing, pending, requests } = session;
    if (standing === "idle" || standing === "failed") return;
    if (standing === "paused") await decide(stage, session, pending, helpfulHabit);
    else if (standing === "unknown") await drive(stage, session, resumeOperation(session));
    else await drive(stage, session, requestOperation(session, requests.at(-1) as Request));
  }
}

/**
 * Ends every session with only a worker to wake it. A worker goes by the store's index of what is due, so a lost
 * wake-up shows, where a resume would hide it.
 */
export async function finishByWorker(stage: Stage): Promise<void> {
  const { clock, dice } = stage.world;
  if (dice.chance(0.3)) await clock.sleep(LONG_LULL_MS);
  for (let round = 0; round < allowedRounds(stage); round++) {
    const views = await settle(stage);
    const left = stage.sessions.filter((session) => isUnfinished(session, views.get(session)));
    if (left.length === 0) return;
    for (const session of left) await help(stage, session, views.get(session));
    await awaitSenders(stage);
  }
}

function isUnfinished({ standing }: Session, view: SessionView | undefined): boolean {
  return standing === "failed"
    ? view?.termination?.reason === "crash_loop"
    : standing !== "idle" && standing !== "gone";
}

/** Gives a session one thing that it lacks. */
async function help(stage: Stage, session: Session, view: SessionView | undefined): Promise<unknown> {
  const { clock, dice } = stage.world;
  const { standing, requests } = session;
  if (standing === "stuck") return rollBack(stage) || giveUp(stage, session);
  if (standing === "unconfirmed")
    return driveOrRollBack(stage, session, () =>
      drive(stage, session, requestOperation(session, requests.at(-1) as Request)),
    );
  if (standing === "paused") return driveOrRollBack(stage, session, () => answerAll(stage, session));
  // No worker takes up a run that has killed its processes, or a fork that has never been resumed.
  if (standing === "failed" || view?.status === "paused")
    return driveOrRollBack(stage, session, () => drive(stage, session, resumeOperation(session)));
  const names = view?.events ?? [];
  if (names.length > 0 && dice.chance(0.6)) return sendEvent(stage, session.id, dice.pick(names));
  return clock.sleep(dice.pick(DURATIONS.slice(-3)));
}

/**
 * Also answers at once any external call that the first answers lead to. If such a call expired each time, an undo
 * would be in doubt for ever.
 */
async function answerAll(stage: Stage, session: Session): Promise<void> {
  await decide(stage, session, session.pending, helpfulHabit);
  if (session.pending.some(({ kind }) => kind === "external"))
    await decide(stage, session, session.pending, helpfulHabit);
}

async function driveOrRollBack(stage: Stage, session: Session, go: () => Promise<unknown>): Promise<void> {
  const { history } = stage.world;
  await go();
  const last = history.findLast((event) => event.type === "replied");
  if (last?.reply.status === "threw" && last.reply.code === "code_changed")
    await (rollBack(stage) || giveUp(stage, session));
}

/** Cancels a session that has run both before and after a breaking deploy, and so fits neither version. */
async function giveUp(stage: Stage, session: Session): Promise<void> {
  await cancel(new Client(stage), session);
  session.standing = "idle";
}

function allowedRounds({ world }: Stage): number {
  return ROUNDS_TO_FINISH + Math.min(world.ledger.effects.length, MAX_EFFECTS) * ROUNDS_PER_EFFECT;
}
