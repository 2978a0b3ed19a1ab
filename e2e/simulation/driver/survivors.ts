import { Client } from "./client.js";
import { hasWorkflows, type Stage } from "./stage.js";

const MAX_SURVIVORS = 2;
/** Low enough that one lives to be used again. */
const SURVIVOR_EXPOSURE = 0.04;

/**
 * The process for a call that runs something. It is mostly a new one. One that has served before may have a workflow's
 * body in memory, and must then catch up with what the others have done since.
 */
export function nextClient(stage: Stage): Client {
  const { dice } = stage.world;
  if (!hasWorkflows(stage)) return new Client(stage);
  // Some get far before they die, since a workflow is long.
  if (!dice.chance(stage.reuse)) return new Client(stage, dice.pick([1, 1, 0.5, 0.2]));
  stage.survivors = stage.survivors.filter(({ process }) => !process.isDead);
  if (stage.survivors.length === 0 || (stage.survivors.length < MAX_SURVIVORS && dice.chance(0.2)))
    stage.survivors.push(new Client(stage, SURVIVOR_EXPOSURE));
  return dice.pick(stage.survivors);
}
