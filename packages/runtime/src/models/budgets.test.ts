import { setTimeout as sleep } from "node:timers/promises";
import { agentTool } from "@nonoka/runtime";
import { byTurn, calls, says } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import {
  agentWith,
  decideAll,
  forever,
  gate,
  READ_ONLY,
  resultsSeen,
  setUp,
  spy,
  untilAborted,
} from "../../test/kit.js";

const usage = { inputTokens: 1000, outputTokens: 0 };
/** A dollar for each call. */
const prices = { "scripted/model": { input: 1000, output: 0 } };
const busy = (turns, reported = { usage }) => {
  let asked = 0;
  return () => ({ ...(++asked < turns ? calls("work", { asked }) : says("Done.")), ...reported });
};
const tools = [spy("work", [])];

describe("turns and steps", () => {
  it("are counted across resumes, until the limit is raised", async () => {
    const { runner, model } = setUp(busy(4));
    const { sessionId, termination } = await runner.runReact(agentWith({ tools, maxTurns: 2 }), "Go");

    expect(termination.reason).toBe("max_turns");
    expect((await runner.resume(agentWith({ tools, maxTurns: 2 }), sessionId)).termination.reason).toBe("max_turns");
    expect(model.requests).toHaveLength(2);
    expect((await runner.resume(agentWith({ tools, maxTurns: null }), sessionId)).status).toBe("completed");
  });

  it("run nothing of a batch that would pass maxSteps, and do not charge for it", async () => {
    const log = [];
    const { runner, model } = setUp([calls("work"), calls(["work"], ["work"]), calls("work", { last: true }), "Done."]);
    const agent = agentWith({ tools: [spy("work", log)], maxSteps: 2 });

    const result = await runner.runReact(agent, "Go");

    expect(result.termination.reason).toBe("max_steps");
    expect(log).toHaveLength(1);
    expect((await runner.resume(agent, result.sessionId)).status).toBe("completed");
    expect(resultsSeen(model)).toEqual([
      "ok",
      expect.stringContaining("Not run"),
      expect.stringContaining("Not run"),
      "ok",
    ]);
  });
});

describe("spend limits", () => {
  it("stop within one call of the cost cap, and let the run resume once it is raised", async () => {
    const { runner } = setUp(busy(6), { prices });

    const result = await runner.runReact(agentWith({ tools, runtimeLimits: { maxCostUsd: 2.5 } }), "Go");

    expect(result).toMatchObject({ termination: { reason: "max_cost" }, usage: { costUsd: 3 } });
    const resumed = await runner.resume(agentWith({ tools, runtimeLimits: { maxCostUsd: 10 } }), result.sessionId);
    expect(resumed).toMatchObject({ status: "completed", usage: { costUsd: 6 } });
  });

  it("overshoot by no more than the calls that parallel children have in flight", async () => {
    const allAsked = gate();
    let inFlight = 0;
    const { runner } = setUp(
      async ({ tools: [{ name }] }) => {
        if (name === "child") return { ...calls(...[1, 2, 3].map((n) => ["child", { task: `${n}` }])), usage };
        if (++inFlight === 3) allAsked.open();
        await allAsked;
        return { ...calls("read", { inFlight }), usage };
      },
      { prices },
    );
    const child = agentWith({ name: "child", tools: [spy("read", [], READ_ONLY)] });

    const result = await runner.runReact(
      agentWith({ tools: [agentTool(child)], runtimeLimits: { maxCostUsd: 1.5 } }),
      "Go",
    );

    expect(result).toMatchObject({ termination: { reason: "max_cost" }, usage: { costUsd: 4 } });
  });

  it("of a sub-agent cover the sub-agents below it", async () => {
    const next = busy(50);
    const { runner } = setUp(
      ({ tools: [{ name }], messages }) =>
        name === "work" ? next() : { ...(messages.length > 1 ? says("Done.") : calls(name, { task: "Go" })), usage },
      { prices },
    );
    const leaf = agentWith({ name: "leaf", tools, maxTurns: null });
    const middle = agentWith({ name: "middle", tools: [agentTool(leaf)], runtimeLimits: { maxCostUsd: 3 } });

    expect((await runner.runReact(agentWith({ tools: [agentTool(middle)] }), "Go")).usage.costUsd).toBe(2 + 3);
  });

  it("bind middleware that asks again and again, or asks another model", async () => {
    const insist = async (_, next) => {
      for (;;) await next();
    };
    const capped = agentWith({ runtimeLimits: { maxCostUsd: 2 } });
    const ask = (model) =>
      setUp(() => ({ ...says("Hi."), usage }), { prices, middleware: { model } }).runner.runReact(capped, "Go");

    expect(await ask(insist)).toMatchObject({ termination: { reason: "max_cost" }, usage: { costUsd: 2 } });
    expect((await ask(({ request }, next) => next({ ...request, model: "dear" }))).termination.message).toContain(
      "cannot change the model",
    );
  });

  it("cover the whole session, not one run", async () => {
    const { runner } = setUp(() => ({ ...says("Hi."), usage }));
    const agent = agentWith({ runtimeLimits: { maxTotalTokens: 1500 } });
    const ask = () => runner.runReact(agent, "Go", { sessionId: "s" });

    expect([(await ask()).status, (await ask()).status, (await ask()).termination.reason]).toEqual([
      "completed",
      "completed",
      "max_total_tokens",
    ]);
  });

  it.each([
    ["a fallback", { model: ["scripted/model", "scripted/other"] }],
    ["a sub-agent", { tools: [agentTool(agentWith({ name: "child", model: "scripted/other" }))] }],
  ])("refuse a cost cap before the first call if %s has no price", async (_, options) => {
    const { runner, model } = setUp(["Hi."], { prices });

    const run = runner.runReact(agentWith({ ...options, runtimeLimits: { maxCostUsd: 1 } }), "Go");

    await expect(run).rejects.toMatchObject({
      code: "unpriced_model",
      message: expect.stringContaining("scripted/other"),
    });
    expect(model.requests).toEqual([]);
  });

  it("count calls from before the model had a price", async () => {
    const { runner, store } = setUp(() => ({ ...says("Hi."), usage }));
    expect((await runner.runReact(agentWith(), "Go", { sessionId: "s" })).usage).toMatchObject({
      costUsd: null,
      unpricedCalls: 1,
    });

    const priced = setUp(["Hi."], { checkpoint: store, prices }).runner;
    const result = await priced.runReact(agentWith({ runtimeLimits: { maxCostUsd: 1 } }), "Again", { sessionId: "s" });

    expect(result.termination.reason).toBe("max_cost");
  });

  it("are still reached when the provider reports no usage, which stays marked as unknown", async () => {
    const { runner } = setUp(busy(100, { usage: undefined }));

    const result = await runner.runReact(
      agentWith({ tools, maxTurns: null, runtimeLimits: { maxTotalTokens: 1000 } }),
      "Go",
    );

    expect(result.termination.reason).toBe("max_total_tokens");
    expect(result.usage.unknownCalls).toBe(result.usage.modelCalls);
  });
});

describe("time limits", () => {
  it("end a run at its wall time, and leave the tool that it caught in doubt", async () => {
    const log = [];
    const pay = spy("pay", log, { run: (_, { signal }) => untilAborted(signal) });
    const { runner } = setUp([calls("pay")]);

    const result = await runner.runReact(agentWith({ tools: [pay], runtimeLimits: { wallTimeoutMs: 1000 } }), "Go");

    expect(result.termination.reason).toBe("wall_timeout");
    expect((await runner.resume(agentWith({ tools: [pay] }), result.sessionId)).pending).toMatchObject([
      { kind: "in_doubt" },
    ]);
    expect(log).toEqual(["pay"]);
  });

  it("do not count the time spent paused", async () => {
    const { runner } = setUp(byTurn([calls("pay"), "Paid."]));
    const agent = agentWith({
      tools: [spy("pay", [], { needsApproval: true })],
      runtimeLimits: { wallTimeoutMs: 1000 },
    });
    const paused = await runner.runReact(agent, "Go");

    await sleep(1100);

    expect((await runner.resume(agent, paused.sessionId, decideAll(paused))).status).toBe("completed");
  });

  it("give up on a silent model, and count its usage as unknown", async () => {
    const { runner } = setUp(forever);

    const result = await runner.runReact(agentWith({ runtimeLimits: { modelTimeoutMs: 20 } }), "Go");

    expect(result).toMatchObject({ termination: { reason: "model_timeout" }, usage: { unknownCalls: 1 } });
  });
});

describe("a price that is no number", () => {
  it.each([{ input: 1, ouput: 1 }, { input: 1 }, { input: "$1", output: 1 }])("is refused in a table: %j", (price) => {
    expect(() => setUp([], { prices: { "scripted/model": price } })).toThrow(`The price of "scripted/model"`);
  });

  it("does not switch maxCostUsd off when a catalog gives it", async () => {
    const { runner } = setUp(["Hi."], { prices: { costUsd: () => Number.NaN, contextWindow: () => undefined } });
    const run = runner.runReact(agentWith({ runtimeLimits: { maxCostUsd: 1 } }), "Go");

    await expect(run).rejects.toMatchObject({ code: "unpriced_model" });
  });
});
