import { buildRoots } from "../program/build.js";
import type { Program } from "../program/program.js";
import { LEASE_MS } from "../world/store.js";
import type { World } from "../world/world.js";
import { ACTIONS, type Action, type Kind } from "./actions.js";
import { finish, finishByWorker } from "./calm.js";
import { awaitSenders, sendBurst } from "./messages.js";
import { lastPrompt } from "./requests.js";
import { RIVALS, type Rival, WORKFLOW_RIVALS } from "./rivals.js";
import { audit, describe } from "./sessions.js";
import { sendAny } from "./signals.js";
import { hasWorkflows, newSession, type Stage, talks } from "./stage.js";
import { lookAround } from "./workers.js";

const MAX_ACTIONS = { agents: 50, workflows: 90 };
/** A history ends early once its sessions have been found at rest this often. */
const MAX_RESTS = 6;

/** Plays one history: random actions among faults, and then calm, in which every run has to end. */
export async function play(world: World, program: Program): Promise<void> {
  const first = newSession("main", program.workflows.find(({ role }) => role === "root")?.name ?? "root", "idle");
  const stage: Stage = {
    world,
    code: { program, roots: buildRoots(program, world), shape: 0 },
    earlier: [],
    survivors: [],
    reuse: world.dice.pick([0, 0, 0.4, 0.8]),
    signals: [],
    senders: [],
    sessions: [first],
    current: first,
    serial: 0,
  };
  await actAtRandom(stage);
  world.faults.stop();
  await world.clock.sleep(LEASE_MS + 1);
  const hasWorker = hasWorkflows(stage) || talks(stage);
  if (hasWorker) await finishByWorker(stage);
  for (const session of stage.sessions.filter(({ standing }) => standing !== "gone")) {
    if (!hasWorker) await finish(stage, session);
    await audit(stage, session);
    if (session.sends.length > 0) await lastPrompt(stage, session);
  }
}

async function actAtRandom(stage: Stage): Promise<void> {
  const { dice, tally } = stage.world;
  const family = hasWorkflows(stage) ? "workflows" : "agents";
  const all: Record<string, Action> = ACTIONS;
  const kinds: Kind[] = talks(stage) ? [family, "talks"] : [family];
  const names = Object.keys(all).filter(
    (name) =>
      (all[name]?.only ?? kinds).some((kind) => kinds.includes(kind)) && (!all[name]?.isOptional || dice.chance(0.6)),
  );
  const rivalry = dice.pick([0, 0, 0.08]);
  const traffic = family === "workflows" ? dice.pick([0, 0.1, 0.3]) : 0;
  const chatter = talks(stage) ? dice.pick([0.1, 0.3, 0.6]) : 0;
  const meddling = dice.pick([0, 0.1, 0.4]);

  function rival(): Rival | undefined {
    if (dice.chance(chatter)) return "message";
    if (dice.chance(meddling)) return "decision";
    if (dice.chance(traffic)) return dice.pick(WORKFLOW_RIVALS);
    return dice.chance(rivalry) ? dice.pick(RIVALS) : undefined;
  }

  while (family === "workflows" && dice.chance(0.25)) await sendAny(stage, stage.current);
  if (talks(stage) && dice.chance(0.4)) await sendBurst(stage, stage.current);
  await catchUp(stage);
  if (!(await describe(stage, stage.current.id))) await ACTIONS["new request"].take(stage, stage.current, undefined);
  for (let taken = 0, rests = 0; taken < MAX_ACTIONS[family] && rests < MAX_RESTS; taken++) {
    const left = stage.sessions.filter(({ standing }) => standing !== "gone");
    if (left.length === 0) return;
    if (stage.current.standing === "gone" || dice.chance(stage.current.standing === "idle" ? 0.5 : 0.08))
      stage.current = dice.pick(left);
    const { standing } = stage.current;
    if (standing === "idle" || standing === "failed") rests++;

    const name = dice.weightedBy(names, (name) => all[name]?.weights[standing] ?? 0);
    const work = all[name]?.take(stage, stage.current, rival());
    if (work) tally.count("action", name);
    await work;
    if (work) await catchUp(stage);
  }
}

/** Messages start runs that reply to nobody, so clients wait for those and look their sessions up. */
async function catchUp(stage: Stage): Promise<void> {
  if (!talks(stage)) return;
  await awaitSenders(stage);
  if (!stage.sessions.some(({ standing }) => standing === "stuck")) await lookAround(stage, Infinity);
}
