import { type Capability, externalTool, type Recovery, type RunContext, receipt, tool } from "@nonoka/core";
import { z } from "zod";
import type { Args, Attempt, Call } from "../events.js";
import { never, type Process } from "../world/process.js";
import { confirm, type Served, serve } from "../world/service.js";
import { runBody } from "./body.js";
import { approversOf, type Program, SPECIALIST, type ToolSpec } from "./program.js";

type Context = RunContext<Process>;
type Schemas = Pick<Capability, "parameters" | "inputSchema">;

/** Turning zod into JSON Schema would otherwise be a large part of a history's time. */
const schemaCache = new Map<string, Schemas>();

export function buildTool(spec: ToolSpec, program: Program): Capability<Process> {
  const { name, safety, gate, timeoutMs, expiresInMs: expiresIn } = spec;
  const declared = {
    name,
    description: "Does its work.",
    ...schemasOf(program),
    execution: {
      readOnly: safety === "readOnly",
      idempotent: safety === "idempotent",
      exclusive: spec.isExclusive,
    },
  };
  const flag = gate === "flag" && (expiresIn === undefined || { expiresIn });
  const needsApproval = gate === "function" ? () => true : flag;
  if (safety === "external")
    return { ...externalTool({ name, description: declared.description, expiresIn }), ...declared, needsApproval };

  const options = {
    ...declared,
    timeoutMs,
    retry: { maxRetries: 1, initialDelayMs: 10 },
    onInDoubt: safety === "report" ? ("report" as const) : undefined,
  };
  const invoke = (args: unknown, ctx: Context) => runTool(spec, program, args as Args, ctx);
  if (!spec.isClass) return { ...options, invoke, needsApproval, recover: safety === "recover" ? recover : undefined };
  const Class = safety === "recover" ? RecoveringTool : ClassTool;
  return Object.assign(new Class(invoke, Boolean(needsApproval)), options);
}

/** Its methods are on the prototype and use private fields, so a copy or an unbound call breaks it. */
class ClassTool {
  readonly #invoke: Capability<Process>["invoke"];
  readonly #isGated: boolean;

  constructor(invoke: Capability<Process>["invoke"], isGated: boolean) {
    this.#invoke = invoke;
    this.#isGated = isGated;
  }

  invoke(args: unknown, ctx: Context): unknown {
    return this.#invoke(args, ctx);
  }

  needsApproval(): boolean {
    return this.#isGated;
  }
}

class RecoveringTool extends ClassTool {
  recover(args: unknown, ctx: Context): Promise<Recovery> {
    return recover(args, ctx);
  }
}

export async function runTool(spec: ToolSpec, program: Program, args: Args, ctx: Context): Promise<unknown> {
  const { world } = ctx.deps;
  countTraits(spec, ctx);
  if (!spec.actsFirst) await runBody(spec.body, args.ref, ctx);
  const served = await act(spec, program, args, ctx);
  if (served.status === "declined") return receipt({ result: "Declined.", failed: true });
  if (spec.actsFirst) await runBody(spec.body, args.ref, ctx);
  return served.effect ? confirm(world, served.effect) : "Read.";
}

function act(spec: ToolSpec, program: Program, args: Args, ctx: Context): Promise<Served> {
  const { deps: process, signal } = ctx;
  // Nobody could tell the truth about a tool that begins something new after it has been told to stop.
  if (spec.body.length > 0) signal.throwIfAborted();
  const call: Call = { session: ctx.sessionId, tool: spec.name, args, callId: ctx.callId, key: ctx.idempotencyKey };
  const attempt: Attempt = { ...call, process: process.number };
  if (spec.body.length === 0) {
    const maxConcurrency =
      [...program.agents, ...program.workflows].find(({ name }) => name === ctx.agent)?.maxConcurrency ?? 0;
    attempt.limits = { agentPath: ctx.path.join(), isExclusive: spec.isExclusive, maxConcurrency };
  }
  const change = {
    ...call,
    isKeyed: spec.safety === "idempotent" && !spec.lies,
    approvers: approversOf(spec),
    isReported: spec.safety === "report",
  };
  return serve(process, attempt, spec.safety === "readOnly" ? undefined : change, signal);
}

/** Truthful about what has landed, which is all that a real one can be. */
async function recover(_: unknown, { deps: process, idempotencyKey }: Context): Promise<Recovery> {
  if (process.isDead) return never();
  const { world } = process;
  const effect = world.ledger.find(idempotencyKey, world.clock.now);
  const outcome = world.dice.chance(0.1) ? "unknown" : effect ? "done" : "not_done";
  world.tally.count("outcome", `recover says ${outcome}`);
  return outcome === "done" ? { outcome, result: effect && confirm(world, effect) } : { outcome };
}

function countTraits({ safety, gate, isExclusive, isClass }: ToolSpec, { deps, callId, agent }: Context): void {
  const { tally } = deps.world;
  tally.count("program", `${safety} tool`);
  if (gate) tally.count("program", `tool gated by a ${gate}`);
  if (gate === "rule" && agent === SPECIALIST) tally.count("conversation", "entry agent's rule on a specialist's tool");
  if (isExclusive) tally.count("program", "exclusive tool");
  if (isClass) tally.count("program", "class tool");
  const depth = callId.split(".").length - 1;
  if (depth > 0) tally.count("program", `callTool ${Math.min(depth, 3)} deep`);
}

function schemasOf({ currency, hasMemo }: Program): Schemas {
  const version = `${currency} ${hasMemo}`;
  let schemas = schemaCache.get(version);
  if (!schemas) {
    const parameters = z.object({
      ref: z.string(),
      cents: z.number(),
      currency: z.string().default(currency),
      ...(hasMemo && { memo: z.string().optional() }),
    });
    const { inputSchema } = tool({ name: "any", description: "Any.", parameters, run() {} });
    schemas = { parameters, inputSchema };
    schemaCache.set(version, schemas);
  }
  return schemas;
}
