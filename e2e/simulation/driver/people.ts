import { type Answer, type Args, type Effect, type Pending, signatureOf } from "../events.js";
import { approversOf } from "../program/program.js";
import { confirm, send } from "../world/service.js";
import { keysIn } from "./pending.js";
import { hasWorkflows, type Session, type Stage } from "./stage.js";

/** How often simulated people do each thing, by what is pending. The first of each is what moves a run on. */
export const HABITS = {
  approval: { approve: 6, "edit the amount": 1.5, "edit with a misspelt key": 1, reject: 1 },
  external: { "host does it": 6, "host does it and says nothing": 1, "host declines": 1 },
  in_doubt: { "tell the truth": 6, "leave it unknown": 2, "insist on another": 1 },
  question: { "write back": 6, "fill in a form": 2, "decline to say": 1 },
} as const;

/** Few, so that the same person often answers a call twice. */
export const PEOPLE = ["ann", "bob", "cy"];

const MAX_RETRIES = 20;

type Kind = keyof typeof HABITS;
export type Habit = { [Each in Kind]: keyof (typeof HABITS)[Each] }[Kind];

export function pickHabit({ world }: Stage, pending: Pending): Habit {
  return world.dice.weighted<Habit>(HABITS[pending.kind as Kind]);
}

export function helpfulHabit(stage: Stage, pending: Pending): Habit {
  // A tool with an undo is in doubt whenever it throws, and each retry can meet the same recorded failure below it.
  const callsOthers = stage.code.program.tools.some(({ name, body }) => name === pending.tool && body.length > 0);
  const tries = Number(/in_doubt-(\d+)/.exec(pending.id)?.[1] ?? 0);
  if (hasWorkflows(stage) && callsOthers && tries > MAX_RETRIES) return "leave it unknown";
  return Object.keys(HABITS[pending.kind as Kind])[0] as Habit;
}

/** What a simulated person, or a simulated host, says to one pending call. */
export function answer(
  stage: Stage,
  session: Session,
  pending: Pending,
  inclination: Habit,
  person: string,
): Answer | undefined {
  const { world } = stage;
  const found = lookUp(stage, pending);
  // A refusal that seems lost may yet be delivered, so a host that has declined a call never does it.
  const habit = session.declined.has(pending.id) ? "host declines" : inclination;
  if (habit === "host declines" && !found) session.declined.add(pending.id);
  const given = decide(stage, session, pending, habit, found);
  if (given?.type === "reject") given.reason = signatureOf(session.id, pending.id, person);
  world.tally.count("answer", habit);
  const insists = habit === "insist on another" && found !== undefined;
  if (given) world.record({ type: "decided", session: session.id, person, pending, answer: given, insists });
  return given;
}

function decide(stage: Stage, session: Session, pending: Pending, habit: Habit, found?: Effect): Answer | undefined {
  const { ref } = pending.args as Args;
  const result = (effect: Effect): Answer => ({ type: "result", result: confirm(stage.world, effect) });
  switch (habit) {
    case "approve":
      return { type: "approve" };
    case "edit the amount":
      return { type: "approve", args: { ref, cents: 1000 + ++stage.serial, currency: "EUR" } };
    case "edit with a misspelt key":
      return { type: "approve", args: { ref, cents: 1000 + ++stage.serial, curency: "EUR" } };
    case "reject":
    case "leave it unknown":
    case "decline to say":
      return { type: "reject" };
    case "write back":
      return undefined;
    case "fill in a form":
      return { type: "result", result: "Yes." };
    case "host does it":
      return result(actAsHost(stage, session, pending));
    case "host does it and says nothing":
      actAsHost(stage, session, pending);
      return undefined;
    case "host declines":
      return found ? result(found) : { type: "reject" };
    case "tell the truth":
      return found ? result(found) : { type: "retry" };
    case "insist on another":
      return { type: "retry" };
  }
}

/** They go by the keys that they are shown, as the manual tells them to, and wait for what is still on its way. */
function lookUp({ world }: Stage, pending: Pending): Effect | undefined {
  const found = keysIn(pending).map((key) => world.ledger.find(key));
  return found.find((effect) => effect?.args.ref === (pending.args as Args).ref);
}

/** A host remembers the keys that it has acted on. */
function actAsHost({ world, code: { program } }: Stage, session: Session, pending: Pending): Effect {
  const { tool, callId, idempotencyKey: key } = pending;
  world.tally.count("program", "external tool");
  const approvers = program.tools.filter(({ name }) => name === tool).flatMap(approversOf);
  const args = pending.args as Args;
  return send(world, { session: session.id, tool, args, callId, key, isKeyed: true, approvers, isReported: false });
}
