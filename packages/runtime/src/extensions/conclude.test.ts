import { externalTool, plan, TransientError } from "@nonoka/core";
import { calls, fails } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { agentWith, decideAll, interrupt, READ_ONLY, setUp, spy } from "../../test/kit.js";

/** An order that is charged, fails to ship once, and is then undone by `afterRun`. */
function shop(undoOptions) {
  const log = [];
  const undo = spy("refund", log, undoOptions);
  const extensions = [{ name: "saga", afterRun: async (ctx) => void (ctx.termination && (await ctx.callTool(undo))) }];
  return { log, agent: agentWith({ tools: [spy("charge", log), spy("ship", log)], extensions }) };
}
const script = () => [calls("charge"), fails("No credit.", "quota"), calls("ship"), "Shipped."];

describe("a failed run whose afterRun had effects", () => {
  it("is final, and the session takes a new prompt", async () => {
    const { agent, log } = shop();
    const { runner } = setUp(script());
    const failed = await runner.runReact(agent, "Go", { sessionId: "s" });

    expect([failed.final, await runner.resume(agent, "s"), log]).toEqual([true, failed, ["charge", "refund"]]);
    expect((await runner.runReact(agent, "Ship it anyway", { sessionId: "s" })).status).toBe("completed");
  });

  it("is final though they only may have happened", async () => {
    const { agent } = shop({ run: () => Promise.reject(new Error("Bad gateway.")) });
    expect((await setUp(script()).runner.runReact(agent, "Go")).final).toBe(true);
  });

  it("does not go on after a crash, though its cause has passed", async () => {
    const { agent, log } = shop();
    const checkpoint = await interrupt(agent, script(), ({ type }) => type === "loop_steered");

    const result = await setUp([calls("ship"), "Shipped."], { checkpoint }).runner.resume(agent, "s");

    expect([result.termination.reason, log]).toEqual(["model_error", ["charge", "refund"]]);
  });

  it("is final though, after a crash, it no longer asks for them", async () => {
    const checkpoint = await interrupt(shop().agent, script(), ({ type }) => type === "loop_steered");
    expect((await setUp([], { checkpoint }).runner.resume(agentWith(), "s")).final).toBe(true);
  });

  it("first waits for their approval", async () => {
    const { agent, log } = shop({ needsApproval: true });
    const { runner } = setUp(script());
    const paused = await runner.runReact(agent, "Go", { sessionId: "s" });

    expect(await runner.resume(agent, "s", decideAll(paused))).toMatchObject({
      termination: { reason: "model_error" },
      final: true,
    });
    expect(log).toEqual(["charge", "refund"]);
  });

  it("offers a host none of its work while they wait", async () => {
    const { agent } = shop({ needsApproval: true });
    const ship = externalTool({ name: "ship", description: "" });
    const busy = spy("busy", [], { run: () => Promise.reject(new TransientError("Busy.")) });
    const planner = agentWith({ tools: [ship, busy], extensions: agent.extensions });

    const { pending } = await setUp([]).runner.runPlan(
      planner,
      plan("p").step("a", ship, {}).step("b", busy, {}).build(),
    );

    expect(pending.map(({ tool }) => tool)).toEqual(["refund"]);
  });

  it("leaves no step of its plan to be approved", async () => {
    const { agent } = shop();
    const gated = spy("gated", [], { needsApproval: true });
    const busy = spy("busy", [], { run: () => Promise.reject(new TransientError("Busy.")) });
    const planner = agentWith({ tools: [gated, busy], extensions: agent.extensions });
    const { runner } = setUp([]);

    const { sessionId } = await runner.runPlan(planner, plan("p").step("a", gated, {}).step("b", busy, {}).build());

    expect((await runner.getSession(sessionId)).plan.steps.a).toMatchObject({ status: "failed", interrupted: true });
  });
});

it("lets a failed run whose afterRun only read be resumed", async () => {
  const { agent } = shop(READ_ONLY);
  const { runner } = setUp(script());
  const failed = await runner.runReact(agent, "Go", { sessionId: "s" });
  expect([failed.final, (await runner.resume(agent, "s")).data]).toEqual([undefined, "Shipped."]);
});

it("does not repeat the effects of a beforeTurn that failed the run, and reads anew", async () => {
  const [log, balances] = [[], [0, 5]];
  const balance = spy("balance", [], { run: () => balances.shift(), ...READ_ONLY });
  const beforeTurn = async (ctx) => {
    await ctx.callTool(spy("mail", log));
    return { failure: (await ctx.callTool(balance)) === 0 && "No credit." };
  };
  const agent = agentWith({ extensions: [{ name: "credit", beforeTurn }] });
  const { runner } = setUp(["Done."]);
  const failed = await runner.runReact(agent, "Go", { sessionId: "s" });

  expect([failed.status, (await runner.resume(agent, "s")).status, log]).toEqual(["failed", "completed", ["mail"]]);
});
