import { type Agent, type Capability, event, type Undo, type Workflow, type WorkflowContext } from "@nonoka/core";
import { z } from "zod";
import { type Entry, UNDO } from "../events.js";
import type { Process } from "../world/process.js";
import type { World } from "../world/world.js";
import { EVENTS } from "./generate-workflow.js";
import { argumentsFor, isAgent, type Program, type ToolSpec } from "./program.js";
import { runTool } from "./tools.js";
import type { Block, Statement, WorkflowSpec } from "./workflow.js";

export interface Input {
  ref: string;
  cents?: number | undefined;
  round?: number | undefined;
}

/** What a body's statements name. */
export interface Parts {
  world: World;
  program: Program;
  tools: ReadonlyMap<string, Capability<Process>>;
  agents: ReadonlyMap<string, Agent<Process>>;
  workflows: ReadonlyMap<string, Workflow<Input, unknown, Process>>;
}

/** The body itself, or one item of a map. */
interface Place extends Parts {
  w: WorkflowContext<Process, Input>;
  /** What its `ref`s are below, and what the runtime puts before its keys. */
  base: string;
  prefix: string;
  item: number | undefined;
  /** The body's input. A step under another input is other work. */
  cents: number;
  note(entry: Entry): void;
}

type Of<Type extends Statement["type"]> = Extract<Statement, { type: Type }>;

const EVENT_DATA = z.object({ id: z.string() });

export function eventNamed(name: string) {
  return event(name, EVENT_DATA);
}

/** One pass through a body. It tells the history all that it asks for and sees, which a real body must not do. */
export async function runWorkflow(
  spec: WorkflowSpec,
  parts: Parts,
  w: WorkflowContext<Process, Input>,
  { ref, cents = 100, round = 0 }: Input,
): Promise<string> {
  const { world } = parts;
  const process = world.clock.owner as Process;
  const base = spec.rounds > 1 ? `${ref}/round${round}` : ref;
  // An inline workflow can be called anew with the same input, and only a recorded value tells that from a replay.
  const id = spec.role === "inline" ? `${base}#${w.random("instance").toString(36).slice(2, 8)}` : base;
  const instance = { session: w.sessionId, workflow: spec.name, id, base, isInline: spec.role === "inline" };
  const pass = { number: ++world.passes, process: process.number, instance };
  const { leases } = process;

  function note(entry: Entry): void {
    if (process.isDead) return;
    if (process.leases > leases) world.tally.count("program", "body kept in memory");
    world.record({ type: "noted", pass, entry });
  }

  world.tally.count("program", `${spec.role} workflow`);
  note({ type: "began", ref: base });
  try {
    await runBlock(spec.body, { ...parts, w, base, prefix: "", item: undefined, cents, note });
  } catch (error) {
    note({ type: "ended", ref: base, hasThrown: true });
    throw error;
  }
  note({ type: "ended", ref: base, hasThrown: false });
  if (round + 1 >= spec.rounds) return "Done.";
  world.tally.count("program", "continueWith");
  return w.continueWith({ ref, round: round + 1 });
}

async function runBlock(block: Block | undefined, place: Place): Promise<void> {
  for (const statement of block ?? []) {
    place.world.tally.count("statement", statement.type);
    await runStatement(statement, place, `${place.base}/${statement.id}`, statement.key ?? statement.id);
  }
}

async function runStatement(statement: Statement, place: Place, ref: string, key: string): Promise<unknown> {
  const { w, note } = place;
  switch (statement.type) {
    case "call":
    case "step":
    case "start":
      return runCall(statement, place, ref, key);
    case "sleep": {
      const { ms, isUntil, was } = statement;
      note({ type: "asked", ref, wait: { ms } });
      await (isUntil ? w.sleepUntil(key, w.now(`${statement.id} now`) + ms, { was }) : w.sleep(key, ms, { was }));
      return note({ type: "result", ref, value: "time" });
    }
    case "wait":
      return runWait(statement, place, ref, key);
    case "any":
      return runAny(statement, place, ref, key);
    case "race": {
      const winner = await Promise.race(statement.branches.map((each, at) => runBlock(each, place).then(() => at)));
      note({ type: "value", ref, value: String(winner) });
      return runBlock(statement.sequels[winner], place);
    }
    case "all":
      return Promise.all(statement.branches.map((each) => runBlock(each, place)));
    case "map":
      return runMap(statement, place, ref, key);
    case "choice": {
      const value = statement.by === "now" ? w.now(key) : Math.floor(w.random(key) * 1000);
      note({ type: "value", ref, value: String(value) });
      return runBlock(statement.branches[value % 2], place);
    }
    case "try":
      return runBlock(statement.branches[0], place).catch(() => runBlock(statement.branches[1], place));
    case "throw":
      throw new Error(`${ref} gives up.`);
    case "read":
      return w.step(key, () => "Read.", { readOnly: true });
    case "patched": {
      const isNew = w.patched(key);
      note({ type: "value", ref, value: String(isNew) });
      place.world.tally.count("program", `patched is ${isNew}`);
      return isNew && runBlock(statement.added, place);
    }
  }
}

async function runCall(statement: Of<"call" | "step" | "start">, place: Place, ref: string, key: string) {
  const { world, note, prefix } = place;
  const hasUndo = "undo" in statement && statement.undo !== undefined;
  note({ type: "asked", ref, key: prefix + key, hasUndo });
  try {
    const result = await ask(statement, place, ref, key);
    world.record({ type: "received", ref, result });
    note({ type: "result", ref, value: `ok ${result}` });
  } catch (error) {
    if ((error as { expired?: boolean }).expired) world.tally.count("outcome", "pending call expired");
    world.record({ type: "caught", process: (world.clock.owner as Process).number, message: String(error) });
    note({ type: "result", ref, value: "failed" });
    throw error;
  }
}

function ask(statement: Of<"call" | "step" | "start">, place: Place, ref: string, key: string): Promise<unknown> {
  const { w, world, program, tools, agents, workflows } = place;
  const { was } = statement;
  if (statement.type === "start") {
    const child = workflows.get(statement.workflow) as Workflow<Input, unknown, never>;
    return w.start(key, child, { ref }, { was, ...(statement.choosesId && { sessionId: ref.replaceAll("/", "-") }) });
  }
  const { tool } = statement;
  if (isAgent(tool)) {
    world.tally.count("program", "sub-agent of a workflow");
    return w.agent(key, agents.get(tool) as Agent<Process>, ref, { was });
  }
  const options = { was, undo: statement.undo === undefined ? undefined : undoOf(statement.undo, place, ref) };
  if (statement.type === "call")
    return w.call(key, tools.get(tool) as Capability<Process>, { ref, cents: statement.cents }, options);

  const like = program.tools.find(({ name }) => name === tool) as ToolSpec;
  const [readOnly, idempotent] = [like.safety === "readOnly", like.safety === "idempotent"];
  const spec = { ...like, gate: undefined, isExclusive: false, ...(like.safety === "report" && { safety: "plain" }) };
  const run = (ctx: Parameters<typeof runTool>[3]) =>
    runTool(spec as ToolSpec, program, { ref, cents: place.cents }, ctx);
  return w.step(key, run, { ...options, readOnly, idempotent });
}

function undoOf(tool: string, { world, program, tools, note }: Place, ref: string): (result: unknown) => Undo {
  const mayExpire = program.tools.some(({ name, expiresInMs }) => name === tool && expiresInMs !== undefined);
  return (result) => {
    world.tally.count("program", "undo");
    world.record({ type: "received", ref, result });
    note({ type: "asked", ref: ref + UNDO, mayExpire });
    return { tool: tools.get(tool), args: argumentsFor(tool, ref + UNDO) } as Undo;
  };
}

async function runWait(statement: Of<"wait">, place: Place, ref: string, key: string): Promise<void> {
  const { w, world, note, item } = place;
  const { isOwn, timeoutMs, was, branches } = statement;
  const kind = eventNamed(statement.event);
  const awaited = isOwn && item !== undefined ? kind.for(item) : kind;
  if (awaited !== kind) world.tally.count("program", "item waits for its own event");
  note({ type: "asked", ref, wait: { event: awaited.name, ms: timeoutMs } });
  const data = await w.waitFor(key, awaited, { timeout: timeoutMs, was });
  world.tally.count("outcome", data ? "event taken" : "wait timed out");
  note({ type: "result", ref, value: data?.id ?? "time" });
  await runBlock(branches[data ? 0 : 1], place);
}

/** To the oracle it is one wait for each kind, of which all but one are closed. */
async function runAny({ timeoutMs, branches }: Of<"any">, place: Place, ref: string, key: string): Promise<void> {
  const { w, note } = place;
  for (const name of EVENTS) note({ type: "asked", ref: `${ref}/${name}`, wait: { event: name, ms: timeoutMs } });
  const kinds = Object.fromEntries(EVENTS.map((name) => [name, eventNamed(name)]));
  const first = await w.waitForAny(key, kinds, { timeout: timeoutMs });
  for (const name of EVENTS) {
    const value = !first ? "time" : first.type === name ? first.data.id : "closed";
    note({ type: "result", ref: `${ref}/${name}`, value });
  }
  if (first) await runBlock(branches[EVENTS.indexOf(first.type)], place);
}

function runMap({ items, concurrency, each }: Of<"map">, place: Place, ref: string, key: string): Promise<unknown> {
  if (place.item !== undefined) place.world.tally.count("program", "map in a map");
  function runItem(w: Place["w"], item: number): Promise<void> {
    const base = `${ref}/${item}`;
    place.note({ type: "result", ref: base, value: "its turn" });
    return runBlock(each, { ...place, w, base, prefix: `${place.prefix}${key}/${item}/`, item });
  }
  return place.w.map(key, Array(items).keys(), (item) => item, runItem, { concurrency });
}
