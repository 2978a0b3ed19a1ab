import type { Dice } from "../dice.js";
import {
  type AgentSpec,
  type ModelCall,
  type Program,
  QUESTION,
  type Script,
  SPECIALIST,
  TRANSFER,
} from "./program.js";

/** Two more than `maxHandoffs` allows, since an agent skips a handoff to itself. */
const PING_PONG = 7;

/** Lets a program whose root is an agent take messages, and gives some of them questions and a specialist. */
export function addConversation(program: Program, dice: Dice): void {
  const root = program.agents.at(-1) as AgentSpec;
  const scripts = program.jobs.flatMap((job) => ("script" in job ? job.script : []));
  let ids = 0;
  const call = (tool: string): ModelCall => ({ id: `t${++ids}`, tool, quirk: undefined });

  /** As a reply of its own, or beside the calls of another. Gives the position of that reply. */
  function insert({ batches }: Script, tool: string, from = 0): number {
    const at = dice.between(from, batches.length);
    const batch = dice.chance(0.4) ? batches[at] : undefined;
    if (batch) batch.splice(dice.between(0, batch.length), 0, call(tool));
    else batches.splice(at, 0, [call(tool)]);
    return at;
  }

  program.talks = true;
  if (dice.chance(0.6)) {
    root.tools.push(QUESTION);
    for (const script of scripts) dice.several(1, 2, () => insert(script, QUESTION));
  }
  if (dice.chance(0.5)) return;

  // Only the specialist has the tool, and only the root has the rule for it.
  const own = `tool${program.tools.length + 1}`;
  const traits = { isExclusive: false, isClass: false, timeoutMs: undefined, body: [], actsFirst: false };
  program.tools.push({ name: own, safety: dice.pick(["plain", "idempotent"]), gate: "rule", ...traits });
  program.agents.splice(-1, 0, { ...root, name: SPECIALIST, tools: [...root.tools, own], extensions: [] });
  if (dice.chance(0.25)) root.maxTurns = dice.between(2, 4);
  for (const script of scripts) {
    const used = insert(script, own, insert(script, TRANSFER + SPECIALIST) + 1);
    const handoffs = dice.pick([0, 0, 1, PING_PONG]);
    const replies = Array.from({ length: handoffs }, (_, n) => [call(TRANSFER + (n % 2 === 0 ? "root" : SPECIALIST))]);
    script.batches.splice(used + 1, 0, ...replies);
  }
}
