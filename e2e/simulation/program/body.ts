import type { Process } from "../world/process.js";
import { argumentsFor, type Body, type CodeCall, isAgent } from "./program.js";

interface Context {
  deps: Process;
  callTool(tool: string, args: unknown): Promise<unknown>;
}

/** The `callTool` calls of a tool or an extension. Their `ref`s are below `base`. */
export async function runBody(body: Body, base: string, ctx: Context): Promise<void> {
  if (body.length > 1) ctx.deps.world.tally.count("program", "parallel branches");
  await Promise.all(
    body.map(async (branch) => {
      for (const call of branch) await runCall(call, base, ctx);
    }),
  );
}

async function runCall({ id, tool, onError, wasMoved }: CodeCall, base: string, ctx: Context): Promise<void> {
  const { world } = ctx.deps;
  const ref = `${wasMoved ? base.slice(0, base.lastIndexOf("/")) : base}/${id}`;
  async function call(): Promise<void> {
    const result = await ctx.callTool(tool, argumentsFor(tool, ref));
    world.record({ type: "received", ref, result });
    if (isAgent(tool)) world.tally.count("program", "sub-agent called by code");
  }
  try {
    await call();
  } catch (error) {
    world.record({ type: "caught", process: ctx.deps.number, message: String(error) });
    if (onError === "throw") throw error;
    if (onError === "call again") await call();
  }
}
