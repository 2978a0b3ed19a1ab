import type { Answer, Operation, Pending } from "../events.js";
import type { Moment } from "../world/process.js";
import { Client } from "./client.js";
import { sendMessage } from "./messages.js";
import { shown } from "./pending.js";
import { answer, type Habit, PEOPLE, pickHabit } from "./people.js";
import type { Rival } from "./rivals.js";
import { drive, STALE } from "./runs.js";
import { viewOf } from "./sessions.js";
import { resumeOperation, type Session, type Stage } from "./stage.js";

/** Has a simulated person answer some pending calls, and sends what they say. */
export async function decide(
  stage: Stage,
  session: Session,
  calls: readonly Pending[],
  habitFor: typeof pickHabit,
  rival?: Rival,
): Promise<void> {
  const habits = new Map(calls.map((pending) => [pending, habitFor(stage, pending)]));
  const operation = decisionOf(stage, session, habits);
  const writesBack = [...habits.values()].includes("write back");
  const writing = writesBack && sendMessage(stage, session, { isAnswer: true });
  if (calls.length === 0 || hasDecisions(operation)) {
    // An earlier answer that seemed lost may be in the inbox, and so may a message that ends a question.
    const isContested = calls.some((pending) => pending.kind === "question" || wasAnswered(session, pending));
    if (isContested) operation.mayThrow = [...(operation.mayThrow ?? []), ...STALE];
    const sent = { operation, isAcknowledged: false };
    if (calls.length > 0) session.decisions.push(sent);
    const { status } = await drive(stage, session, operation, rival);
    sent.isAcknowledged = !rival && status !== "threw" && status !== "crashed";
  }
  await writing;
}

/**
 * Gives a function that sends a second person's decision. If `contested` carries decisions, that person mostly chooses
 * now and sends later. Otherwise they answer whatever is pending when they send, such as a call of a workflow whose
 * other branches are still running.
 */
export function prepareRivalDecision(
  stage: Stage,
  session: Session,
  contested: Operation | undefined,
): (moment?: Moment) => Promise<void> {
  const { world } = stage;
  const answerSome = (calls: readonly Pending[]): Operation => {
    const chosen = world.dice.chance(0.6) && calls.length > 0 ? [world.dice.pick(calls)] : calls;
    const operation = decisionOf(
      stage,
      session,
      new Map(chosen.map((pending) => [pending, pickHabit(stage, pending)])),
    );
    // Beside a request, the calls may be those of the run that it replaces.
    return contested?.request ? { ...operation, run: `${operation.run} or the run before` } : operation;
  };
  const early = hasDecisions(contested) && world.dice.chance(0.7) && answerSome(session.pending);

  return async (moment) => {
    if (early) return sendDecision(stage, session, early, moment);
    const view = await viewOf(stage, session.id);
    const operation = answerSome(view?.pending.map((call) => shown(world, session.id, call)) ?? []);
    if (hasDecisions(operation) && view?.status === "running" && !view.interrupted)
      world.tally.count("race", `decision for a live ${view.paradigm === "workflow" ? "workflow" : "agent"}`);
    return sendDecision(stage, session, operation, moment);
  };
}

/** A sender that gets no answer mostly sends again. */
async function sendDecision(stage: Stage, session: Session, given: Operation, moment?: Moment): Promise<void> {
  if (!hasDecisions(given)) return;
  const { dice, tally } = stage.world;
  const operation = { ...given, suspends: dice.chance(0.3), mayThrow: [...(given.mayThrow ?? []), ...STALE] };
  session.decisions.push({ operation, isAcknowledged: false });
  if (moment) tally.count("race", `decision ${moment}`);
  for (;;) {
    const reply = await new Client(stage, dice.pick([1, 0.3, 0])).run(operation);
    const isLost = reply.status === "crashed" || (reply.status === "threw" && reply.code === "store_unavailable");
    if (!isLost || dice.chance(0.4)) return;
    tally.count("race", "decider tries again");
  }
}

function decisionOf(stage: Stage, session: Session, habits: ReadonlyMap<Pending, Habit>): Operation {
  const decidedBy = stage.world.dice.pick(PEOPLE);
  const decisions: Record<string, Answer> = {};
  for (const [pending, habit] of habits) {
    const given = answer(stage, session, pending, habit, decidedBy);
    if (given) decisions[pending.id] = given;
  }
  const mayThrow = [...habits.values()].includes("edit with a misspelt key") ? ["invalid_decision"] : [];
  return { ...resumeOperation(session), decisions, decidedBy, mayThrow };
}

function hasDecisions(operation: Operation | undefined): boolean {
  return Object.keys(operation?.decisions ?? {}).length > 0;
}

function wasAnswered({ decisions }: Session, { id }: Pending): boolean {
  return decisions.some(({ operation }) => operation.decisions?.[id]);
}
