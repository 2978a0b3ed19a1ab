import { externalTool, plan, tool } from "@nonoka/core";
import { agentTool, memoryStore } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { agentWith, decideAll, forever, gate, resultsSeen, spy } from "../../test/kit.js";
import { DAY, flowOf, inTime, S, START } from "../../test/workflows.js";

const SCRIPT = [calls("pay", {}), "Over."];

describe("an approval that expires", () => {
  it.each([
    ["a rule", (pay) => ({ tools: [pay()], approval: [{ tool: "pay", expiresIn: "48h" }] })],
    ["its tool", (pay) => ({ tools: [pay({ needsApproval: { expiresIn: 2 * DAY } })] })],
    [
      "the sooner of two rules",
      (pay) => ({
        tools: [pay()],
        approval: [
          { tool: "*" },
          { tool: "pay", expiresIn: "1h", when: () => false },
          { tool: "pay", expiresIn: "2d" },
        ],
      }),
    ],
  ])("by %s is rejected at its deadline, and the model is told", async (_, options) => {
    const log = [];
    const agent = agentWith(options((more) => spy("pay", log, more)));
    const { runner, model, clock } = inTime({ script: SCRIPT });
    const paused = await runner.runReact(agent, "Go", S);
    expect(paused).toMatchObject({ wakeAt: START + 2 * DAY, pending: [{ expiresAt: START + 2 * DAY }] });

    const worker = runner.work({ agents: [agent], everyMs: false });
    clock.advance(2 * DAY - 1);
    await worker.idle();
    expect(await runner.describeSession("s")).toMatchObject({ status: "paused" });
    clock.advance(1);
    const late = { code: "decision_conflict", message: expect.stringMatching(/has expired/) };
    await expect(runner.resume(agent, "s", decideAll(paused))).rejects.toMatchObject(late);
    await worker.idle();
    await expect(runner.resume(agent, "s", decideAll(paused))).rejects.toMatchObject(late);
    expect(resultsSeen(model)).toEqual(["Nobody approved this call in time, so it did not run."]);
    expect(log).toEqual([]);
  });

  it("runs if it was approved in time, however late that is carried out", async () => {
    const log = [];
    const agent = agentWith({ tools: [spy("pay", log, { needsApproval: { expiresIn: "1h" } })] });
    const { runner, clock } = inTime({ script: SCRIPT });
    const paused = await runner.runReact(agent, "Go", S);
    await expect(runner.resume(agent, "s", { ...decideAll(paused), suspend: AbortSignal.abort() })).rejects.toThrow();
    clock.advance("1d");
    await runner.resume(agent, "s");
    expect(log).toEqual(["pay"]);
  });

  it("reaches a workflow, a plan and a sub-agent", async () => {
    const pay = spy("pay", [], { needsApproval: { expiresIn: "1h" } });
    const flow = flowOf((w) => w.call("pay", pay).catch(({ status, expired }) => [status, expired]));
    const clerk = agentTool(agentWith({ name: "clerk", tools: [pay] }));
    const planner = agentWith({ tools: [pay, clerk] });
    const steps = plan("Pay")
      .step("direct", pay, {}, { onError: "skip" })
      .step("clerk", clerk, { task: "Pay." })
      .build();
    const { runner, clock } = inTime({ script: SCRIPT });
    await runner.runWorkflow(flow, undefined, S);
    await runner.runPlan(planner, steps, { sessionId: "plan" });
    clock.advance("1h");
    expect(await runner.resume(flow, "s")).toMatchObject({ data: ["rejected", true] });
    expect(await runner.resume(planner, "plan")).toMatchObject({
      data: { clerk: "Over." },
      skipped: { direct: expect.stringMatching(/in time/) },
    });
  });

  it.each([
    [{ needsApproval: { expiresIn: "soon" } }, /expiresIn is above 0: milliseconds, or text/],
    [{ needsApproval: { expiresIn: 0 } }, /expiresIn is above 0/],
    [{ expiresIn: "1d" }, /is for external tools/],
  ])("is refused when it is written as %j", (options, message) => {
    expect(() => tool({ name: "pay", description: "", run() {}, ...options })).toThrow(message);
  });
});

describe("an external call that expires", () => {
  it("may have happened, so a repeat is in doubt, and that never expires", async () => {
    const agent = agentWith({ tools: [externalTool({ name: "pay", description: "Pay.", expiresIn: "1h" })] });
    const { runner, model, clock } = inTime({ script: [calls("pay", {}), calls("pay", {})] });
    await runner.runReact(agent, "Go", S);
    clock.advance("1h");
    const paused = await runner.resume(agent, "s");
    expect(resultsSeen(model)).toEqual([expect.stringMatching(/^No result came in time.*may have taken effect/)]);
    expect(paused.pending).toEqual([expect.not.objectContaining({ expiresAt: expect.anything() })]);
    expect(await runner.describeSession("s")).toMatchObject({ status: "paused", wakeAt: undefined });
  });
});

describe("onPending", () => {
  const agent = agentWith({ tools: [spy("pay", [], { needsApproval: true })] });

  it("is told once of each call, with the run, and can answer it at once", async () => {
    const told = [];
    async function onPending(call, { sessionId, deps }) {
      told.push([call.tool, sessionId, deps]);
      await runner.resume(agent, sessionId, { decisions: { [call.id]: { type: "approve" } } });
    }
    const { runner } = inTime({ script: SCRIPT, onPending });
    await runner.runReact(agent, "Go", { ...S, deps: "mine" });
    expect(told).toEqual([["pay", "s", "mine"]]);
    expect(await runner.getSession("s")).toMatchObject({ answer: "Over." });
  });

  it("is told, once, while another branch of the run goes on", async () => {
    const told = gate();
    const seen = [];
    const pay = spy("pay", [], { needsApproval: true });
    const flow = flowOf((w) => Promise.all([w.call("pay", pay), w.step("slow", () => told)]));
    const { runner } = inTime({ onPending: ({ step }) => told.open(seen.push(step)) });
    expect(await runner.runWorkflow(flow)).toMatchObject({ status: "paused" });
    expect(seen).toEqual(["pay"]);
  });

  it("is not told again once it has returned, and then leaves nothing due", async () => {
    const told = [];
    const { runner, store, clock } = inTime({ script: SCRIPT, onPending: ({ id }) => told.push(id) });
    await runner.runReact(agent, "Go", S);
    const worker = runner.work({ agents: [agent], everyMs: false });
    await worker.idle();
    clock.advance("1d");
    await worker.idle();
    await runner.resume(agent, "s");
    expect(told).toHaveLength(1);
    expect((await store.due({ limit: 1, now: clock.now() })).rows).toEqual([]);
  });

  it("is told again, less and less often, for as long as it throws", async () => {
    const times = [];
    function onPending() {
      if (times.push(clock.now() - START) < 4) throw new Error("The pager is down.");
    }
    const { runner, clock, warnings } = inTime({ script: SCRIPT, onPending });
    await runner.runReact(agent, "Go", S);
    const worker = runner.work({ agents: [agent], everyMs: false });
    for (let at = 0; at < 30; at++) {
      clock.advance("10s");
      await worker.idle();
    }
    expect(times).toEqual([0, 10_000, 30_000, 70_000]);
    expect(warnings[0]).toMatch(/will be told of pay again, since it threw: The pager is down/);
  });

  it("is told by a worker if the process died while it was being told", async () => {
    const told = [];
    const { again, clock } = inTime({ script: SCRIPT, checkpoint: memoryStore() });
    const dying = again({ leaseMs: 200, onPending: () => told.push("first") && forever() });
    const run = dying.runReact(agent, "Go", S);
    await expect.poll(() => told).toEqual(["first"]);
    clock.advance("10s");
    const runner = again({ onPending: (_, { deps }) => told.push(deps) });
    await runner.work({ agents: [agent], deps: () => "second", everyMs: false }).idle();
    expect(told).toEqual(["first", "second"]);
    expect(await run).toMatchObject({ status: "paused" });
  });
});
