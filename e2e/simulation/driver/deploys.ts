import { UNDO } from "../events.js";
import { buildRoots } from "../program/build.js";
import { CHANGES, type Change } from "../program/changes.js";
import { BREAKING_CHANGES, MENDING_CHANGES, SAFE_CHANGES } from "../program/workflow-changes.js";
import { type Code, hasWorkflows, type Stage } from "./stage.js";

/** Deploys a change that every run must survive. */
export function deploy(stage: Stage): Promise<void> | false {
  const changes = hasWorkflows(stage) && stage.world.dice.chance(0.8) ? SAFE_CHANGES : CHANGES;
  return deployOneOf(stage, changes, stage.code.shape);
}

export function deployBreaking(stage: Stage): Promise<void> | false {
  return breakWith(stage, BREAKING_CHANGES);
}

/** Somebody mends the code while a run is being undone. */
export function deployMending(stage: Stage): Promise<void> | false {
  const last = stage.world.history.findLast((event) => event.type === "noted");
  return last?.entry.ref.endsWith(UNDO) === true && breakWith(stage, MENDING_CHANGES);
}

function breakWith(stage: Stage, changes: Readonly<Record<string, Change>>): Promise<void> | false {
  const { code } = stage;
  const deployed = deployOneOf(stage, changes, ++stage.serial);
  if (deployed) stage.earlier.push(code);
  return deployed;
}

/** Goes back to the code from before the last breaking deploy. */
export function rollBack(stage: Stage): Promise<void> | false {
  const code = stage.earlier.pop();
  return code !== undefined && install(stage, code, "rolled back");
}

function deployOneOf(stage: Stage, changes: Readonly<Record<string, Change>>, shape: number): Promise<void> | false {
  const { world } = stage;
  const program = structuredClone(stage.code.program);
  const [kind, change] = world.dice.pick(Object.entries(changes));
  const detail = change(program, world.dice);
  if (!detail) return false;
  world.tally.count("change", kind);
  return install(stage, { program, roots: buildRoots(program, world), shape }, `${kind}: ${detail}`);
}

/** No process of the old code serves another call. */
async function install(stage: Stage, code: Code, change: string): Promise<void> {
  Object.assign(stage, { code, survivors: [] });
  stage.world.record({ type: "deployed", change, shape: code.shape });
  for (const session of stage.sessions) if (session.standing === "stuck") session.standing = "unknown";
}
