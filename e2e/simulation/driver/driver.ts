import type { Request } from "../events.js";
import { buildAgent } from "../program/build.js";
import type { Program } from "../program/program.js";
import { LEASE_MS } from "../world/store.js";
import type { World } from "../world/world.js";
import { ACTIONS, type Action, decide } from "./actions.js";
import { helpfulHabit } from "./people.js";
import { drive, type Rival } from "./runs.js";
import { audit } from "./sessions.js";
import { newSession, requestOperation, resumeOperation, type Session, type Stage } from "./stage.js";

export const RIVALS: readonly Rival[] = [
  "cancel from another process",
  "cancel from the same process",
  "duplicate at the same time",
];

const MAX_ACTIONS = 50;
/** A history ends early once its sessions have been found at rest this often. */
const MAX_RESTS = 6;
/** How many answers a run may need to end, beside those for each effect in its history. */
const ROUNDS_TO_FINISH = 400;
const ROUNDS_PER_EFFECT = 10;
/** Far more than any generated program has, so that a run which repeats effects for ever is still stopped. */
const MAX_EFFECTS = 1000;

/** Plays one history: random actions among faults, and then calm, in which every run has to end. */
export async function play(world: World, program: Program): Promise<void> {
  const first = newSession("main", "idle");
  const stage: Stage = { world, program, agent: buildAgent(program), sessions: [first], current: first, serial: 0 };
  await actAtRandom(stage);
  world.faults.stop();
  await world.clock.sleep(LEASE_MS + 1);
  for (const session of stage.sessions.filter(({ standing }) => standing !== "gone")) {
    await finish(stage, session);
    await audit(stage, session);
  }
}

async function actAtRandom(stage: Stage): Promise<void> {
  const { dice, tally } = stage.world;
  const all: Record<string, Action> = ACTIONS;
  const names = Object.keys(all).filter((name) => !all[name]?.isOptional || dice.chance(0.6));
  const rivalry = dice.pick([0, 0, 0.08]);

  await ACTIONS["new request"].take(stage, stage.current, undefined);
  for (let taken = 0, rests = 0; taken < MAX_ACTIONS && rests < MAX_RESTS; taken++) {
    const left = stage.sessions.filter(({ standing }) => standing !== "gone");
    if (left.length === 0) return;
    if (stage.current.standing === "gone" || dice.chance(stage.current.standing === "idle" ? 0.5 : 0.08))
      stage.current = dice.pick(left);
    const { standing } = stage.current;
    if (standing === "idle" || standing === "failed") rests++;

    const name = dice.weightedBy(names, (name) => all[name]?.weights[standing] ?? 0);
    const work = all[name]?.take(stage, stage.current, dice.chance(rivalry) ? dice.pick(RIVALS) : undefined);
    if (work) tally.count("action", name);
    await work;
  }
}

async function finish(stage: Stage, session: Session): Promise<void> {
  const { effects } = stage.world.ledger;
  const allowed = (): number => ROUNDS_TO_FINISH + Math.min(effects.length, MAX_EFFECTS) * ROUNDS_PER_EFFECT;
  for (let round = 0; round < allowed(); round++) {
    const { standing, pending, requests } = session;
    if (standing === "idle" || standing === "failed") return;
    if (standing === "paused") await decide(stage, session, pending, helpfulHabit);
    else if (standing === "unknown") await drive(stage, session, resumeOperation(session));
    else await drive(stage, session, requestOperation(session, requests.at(-1) as Request));
  }
}
