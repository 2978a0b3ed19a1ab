import type { Dice } from "../dice.js";
import { isAgent } from "./program.js";
import type { Block, Statement, WorkflowSpec } from "./workflow.js";

/** From less than a tool takes to more than a lease, so that each can beat the other. */
export const DURATIONS = [0, 5, 15, 400, 5000, 5000, 60_000, 600_000];
export const EVENTS = ["paid", "signed"];
export const MAX_ITEMS = 4;

const MAX_DEPTH = 3;

/** What the rest of the program offers a workflow. Each gives a name, or nothing if it has none. */
export interface Supplies {
  id(): string;
  callee(): string;
  undoTool(): string | undefined;
  stepTool(): string | undefined;
  child(role: "inline" | "started"): string | undefined;
}

/** Each body has only a few kinds of statement, so that those meet often. */
export function generateBody(dice: Dice, role: WorkflowSpec["role"], supplies: Supplies): Block {
  const some = (weight: number): number => (dice.chance(0.6) ? weight : 0);
  const operations = {
    call: 4,
    step: some(1.5),
    sleep: some(3),
    wait: some(4),
    any: some(0.8),
    inline: some(0.8),
    // An inline workflow may be asked for twice, and would then be right to start two.
    start: role === "root" ? some(0.6) : 0,
  };
  const compounds = { race: some(4), all: some(1.5), map: some(2), choice: some(1.5), try: some(2) };
  const undoing = dice.pick([0, 0.4, 0.8]);
  let room = role === "root" ? dice.pick([4, 8, 14]) : dice.pick([2, 5]);

  function operation(depth: number): Statement {
    room--;
    const id = supplies.id();
    const type = dice.weighted(operations);
    if (type === "sleep") return { id, type, ms: dice.pick(DURATIONS), isUntil: dice.chance(0.2) };
    if (type === "wait") {
      const timeoutMs = dice.chance(0.65) ? dice.pick(DURATIONS) : undefined;
      const branches = [sequel(depth), timeoutMs === undefined ? [] : sequel(depth)];
      return { id, type, event: dice.pick(EVENTS), isOwn: dice.chance(0.7), timeoutMs, branches };
    }
    if (type === "any") {
      const timeoutMs = dice.chance(0.5) ? dice.pick(DURATIONS) : undefined;
      return { id, type, timeoutMs, branches: EVENTS.map(() => sequel(depth)) };
    }
    const workflow = type === "start" && supplies.child("started");
    if (workflow) return { id, type: "start", workflow, choosesId: dice.chance(0.5) };

    const undo = dice.chance(undoing) ? supplies.undoTool() : undefined;
    const stepTool = type === "step" && supplies.stepTool();
    if (stepTool) return { id, type: "step", tool: stepTool, undo };
    const tool = (type === "inline" && supplies.child("inline")) || supplies.callee();
    return { id, type: "call", tool, cents: 100, undo: isAgent(tool) ? undefined : undo };
  }

  function compound(depth: number): Statement {
    const id = supplies.id();
    const type = dice.weighted({ ...compounds, try: compounds.try + 0.1 });
    switch (type) {
      case "race": {
        const branches = dice.several(2, 3, () => block(depth + 1, 2));
        return { id, type, branches, sequels: branches.map(() => (dice.chance(0.8) ? [operation(MAX_DEPTH)] : [])) };
      }
      case "all":
        return { id, type, branches: dice.several(2, 3, () => block(depth + 1, 2)) };
      case "map": {
        const items = dice.between(depth > 0 ? 1 : 2, depth > 0 ? 2 : MAX_ITEMS);
        const each = depth === 0 && dice.chance(0.25) ? [mapOf(block(MAX_DEPTH, 2))] : block(depth + 1, 2);
        return { id, type, items, concurrency: dice.pick([1, 2, 10]), each };
      }
      case "choice":
        return { id, type, by: dice.pick(["now", "random"]), branches: [block(depth + 1, 1), block(depth + 1, 1)] };
      case "try":
        return { id, type, branches: [[...block(depth + 1, 2), ...thrown(0.2)], sequel(depth)] };
    }
  }

  function mapOf(each: Block): Statement {
    return { id: supplies.id(), type: "map", items: 2, concurrency: dice.pick([1, 2]), each };
  }

  /** It always waits for something, so a race is never won before it has begun. */
  function block(depth: number, most: number): Block {
    return dice
      .several(depth === 0 ? 2 : 1, room > 0 ? most : 1, () => {
        if (depth < MAX_DEPTH && room > 0 && dice.chance(depth === 0 ? 0.55 : 0.2)) return [compound(depth)];
        const read: Block = dice.chance(0.05) ? [{ id: supplies.id(), type: "read" }] : [];
        return [...read, operation(depth)];
      })
      .flat();
  }

  function sequel(depth: number): Block {
    return [...(depth < MAX_DEPTH && dice.chance(0.5) ? [operation(MAX_DEPTH)] : []), ...thrown(0.05)];
  }

  function thrown(chance: number): Block {
    return dice.chance(chance) ? [{ id: supplies.id(), type: "throw" }] : [];
  }

  return [...block(0, role === "root" ? 4 : 2), ...thrown(undoing > 0 ? 0.35 : 0.05)];
}
