import { plan, SafetyError, workflow } from "@nonoka/core";
import { agentTool, memoryStore, workflowTool } from "@nonoka/runtime";
import { calls, replay } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { agentWith, decideAll, forever, lastSeen, recordsOf, resultsSeen, setUp, spy } from "../../test/kit.js";

const TO_BILLING = calls("transfer_to_billing");
const S = { sessionId: "s" };

function desk({ triage: entry = {}, billing: own = {} } = {}) {
  const log = [];
  const billing = agentWith({
    name: "billing",
    description: "Refunds.",
    model: "scripted/large",
    systemPrompt: "Billing",
    tools: [spy("refund", log)],
    handoffs: () => [triage],
    ...own,
  });
  const triage = agentWith({
    name: "triage",
    systemPrompt: "Triage",
    tools: [spy("note", log)],
    handoffs: () => [billing],
    ...entry,
  });
  return { triage, billing, log };
}

describe("an agent that is handed the conversation", () => {
  it("has its own model, prompt and tools, sees all that was said, and stays for the next prompt in another process", async () => {
    const { triage } = desk();
    const { runner, model, store } = setUp([TO_BILLING, "Refunded."]);
    expect(await runner.runReact(triage, "Refund me", S)).toMatchObject({ status: "completed", data: "Refunded." });
    const [first, second] = model.requests;
    expect(first.tools.at(-1)).toMatchObject({
      name: "transfer_to_billing",
      description: expect.stringContaining("Refunds."),
    });
    expect([second.model, second.system, second.tools.map(({ name }) => name), second.messages[0].content]).toEqual([
      "large",
      "Billing",
      ["refund", "transfer_to_triage"],
      "Refund me",
    ]);

    const next = setUp([calls("transfer_to_triage"), "Hello."], { checkpoint: store });
    expect((await next.runner.getSession("s")).activeAgent).toBe("billing");
    await next.runner.runReact(triage, "Something else", S);
    expect(next.model.requests.map(({ system }) => system)).toEqual(["Billing", "Triage"]);
    const { spans } = await runner.getTrace("s");
    expect(
      spans.flatMap(({ kind, name, details }) => ({ model: details.agent, handoff: `to ${name}` })[kind] ?? []),
    ).toEqual("triage,to billing,billing,billing,to triage,triage".split(","));
  });

  it("takes over after the other calls of that reply, and only the first of two is", async () => {
    const faq = agentWith({ name: "faq" });
    const { triage, billing, log } = desk({
      triage: { handoffs: () => [billing, faq] },
      billing: { handoffs: undefined },
    });
    const { runner, model } = setUp([calls(["transfer_to_billing"], ["transfer_to_faq"], ["note"]), "Done."]);
    await runner.runReact(triage, "Go");
    expect([log, model.requests[1].system, resultsSeen(model)[1]]).toEqual([
      ["note"],
      "Billing",
      expect.stringContaining("already been handed to billing"),
    ]);
  });

  it("is the one that tools and hooks are told of", async () => {
    const agents = [];
    const { triage } = desk({ billing: { tools: [spy("refund", [], { run: (_, ctx) => agents.push(ctx.agent) })] } });
    const { runner } = setUp([TO_BILLING, calls("refund"), "Done."], {
      hooks: { onLlmUsage: (_, run) => agents.push(run.agent) },
    });
    await runner.runReact(triage, "Go");
    expect(agents).toEqual(["triage", "billing", "billing", "billing"]);
  });

  it("is cut off at a wall time of its own", async () => {
    const { triage } = desk({ billing: { runtimeLimits: { wallTimeoutMs: 50 } } });
    const { termination } = await setUp([TO_BILLING, forever]).runner.runReact(triage, "Go");
    expect(termination).toMatchObject({ reason: "wall_timeout", message: expect.stringContaining("50 ms") });
  });

  it("gives the conversation back if a deploy has removed it", async () => {
    const { runner, model, warnings } = setUp([TO_BILLING, "One.", "Two."]);
    await runner.runReact(desk().triage, "Go", S);
    await runner.runReact(agentWith({ name: "triage", systemPrompt: "Alone" }), "Again", S);
    expect([model.requests[2].system, (await runner.getSession("s")).activeAgent, warnings]).toEqual([
      "Alone",
      "triage",
      [expect.stringContaining("billing")],
    ]);
  });

  it("may be a sub-agent's, and does not run the entry agent's plans", async () => {
    const { triage, log } = desk({ billing: { approval: [{ tool: "refund" }] } });
    const lead = agentWith({ tools: [agentTool(triage)] });
    const { runner } = setUp([
      calls("triage", { task: "Refund" }),
      TO_BILLING,
      calls("refund"),
      "Paid.",
      "Done.",
      TO_BILLING,
      "Hi.",
    ]);
    const paused = await runner.runReact(lead, "Go");
    expect(paused.pending).toMatchObject([{ agent: "billing", tool: "refund" }]);
    expect((await runner.resume(lead, paused.sessionId, decideAll(paused))).data).toBe("Done.");

    await runner.runReact(triage, "Go", S);
    expect((await runner.runPlan(triage, plan("Note").step("a", triage.tools[0], {}).build(), S)).status).toBe(
      "completed",
    );
    expect(log).toEqual(["refund", "note"]);
  });
});

describe("the entry agent", () => {
  it("binds the specialist by its approval rules, through a sub-agent and in the background too", async () => {
    const log = [];
    const refund = spy("refund", log);
    const later = workflow({ name: "later", run: (w) => w.call("pay", refund, {}) });
    const tools = [
      refund,
      agentTool(agentWith({ name: "clerk", tools: [refund] })),
      workflowTool(later, { background: true }),
    ];
    const { triage } = desk({ triage: { approval: [{ tool: "refund", by: "manager" }] }, billing: { tools } });
    const ways = [[calls("refund")], [calls("clerk", { task: "Pay" }), calls("refund")], [calls("later"), "Started."]];
    for (const way of ways) {
      const { runner } = setUp([TO_BILLING, "Hello.", ...way]);
      await runner.runReact(triage, "Hi", S);
      await runner.runReact(triage, "Refund me", S);
      await runner.work({ agents: [triage], everyMs: false }).idle();
      const [{ id }] = (await runner.listSessions({ status: "paused" })).sessions;
      expect((await runner.getSession(id)).pending).toMatchObject([{ tool: "refund", by: "manager" }]);
    }
    expect(log).toEqual([]);
  });

  it("can have the handoff itself approved", async () => {
    const { triage } = desk({ triage: { approval: [{ tool: "transfer_to_billing" }] } });
    const { runner, model } = setUp([TO_BILLING, "Sorry."]);
    await runner.resume(triage, "s", decideAll(await runner.runReact(triage, "Go", S), { type: "reject" }));
    expect(model.requests[1].system).toBe("Triage");
  });

  it.each([
    ["max_total_tokens", { runtimeLimits: { maxTotalTokens: 250 } }],
    ["max_cost", { runtimeLimits: { maxCostUsd: 250 } }],
    ["max_turns", { maxTurns: 3 }],
    ["max_steps", { maxSteps: 2 }],
  ])("stops it with %s, whatever its own limits", async (reason, limits) => {
    const generous = { maxTurns: null, maxSteps: null, runtimeLimits: { maxTotalTokens: 1e9, maxCostUsd: 1e9 } };
    const { triage } = desk({ triage: limits, billing: generous });
    const price = { input: 1e6, output: 1e6 };
    const { runner, model } = setUp(
      ({ system, messages }) => ({
        ...(system === "Triage" ? TO_BILLING : calls("refund", { n: messages.length })),
        usage: { inputTokens: 100, outputTokens: 0 },
      }),
      { prices: { "scripted/model": price, "scripted/large": price } },
    );
    expect([(await runner.runReact(triage, "Go")).termination.reason, model.requests.length]).toEqual([reason, 3]);
  });

  it("refuses a specialist that its cost limit could not count, before anything is spent", async () => {
    const { triage } = desk({ triage: { runtimeLimits: { maxCostUsd: 1 } } });
    const { runner } = setUp([], { prices: { "scripted/model": { input: 1, output: 1 } } });
    await expect(runner.runReact(triage, "Go")).rejects.toMatchObject({ code: "unpriced_model" });
  });

  it("keeps its guardrails, with its own tools, beside the specialist's of the same name", async () => {
    const seen = [];
    const guard = (who) => ({
      name: "guard",
      async beforeFinalAnswer({ answer, callTool }) {
        seen.push(who);
        if (who === "triage") await callTool("note", {});
        if (who === "triage" && answer.includes("promise")) throw new SafetyError("No promises.");
      },
    });
    const { triage, log } = desk({
      triage: { extensions: [guard("triage")] },
      billing: { extensions: [guard("billing")] },
    });
    const result = await setUp([TO_BILLING, "I promise."]).runner.runReact(triage, "Go");
    expect([result.termination.reason, seen, log]).toEqual(["safety", ["billing", "triage"], ["note"]]);
  });

  it("decides the shape of the result, and the specialist's reflection still judges it", async () => {
    const reflection = { evaluate: ({ answer }) => ({ passed: answer.includes("2"), feedback: "Try 2." }) };
    const { triage } = desk({ triage: { output: z.object({ n: z.number() }) }, billing: { reflection } });
    const { runner, model } = setUp([TO_BILLING, '{"n":1}', '{"n":2}']);
    expect([(await runner.runReact(triage, "Go")).data, lastSeen(model)]).toEqual([
      { n: 2 },
      expect.stringContaining("Try 2."),
    ]);
  });
});

it("stops two agents that hand back and forth, with every other limit off, and goes on if the limit is raised", async () => {
  const free = { maxTurns: null, maxSteps: null, loopDetection: false };
  const { runner, model } = setUp(({ tools }) => (model.requests.length > 7 ? "Done." : calls(tools.at(-1).name)));
  const { termination } = await runner.runReact(desk({ triage: free, billing: free }).triage, "Go", S);
  expect([termination.reason, model.requests.length]).toEqual(["max_handoffs", 6]);
  expect((await runner.resume(desk({ triage: { maxHandoffs: 7 } }).triage, "s")).data).toBe("Done.");
  expect((await recordsOf(runner, "s")).filter(({ type }) => type === "handed_off")).toHaveLength(7);
});

it.each([
  [() => [{ name: "x" }], "list of agents"],
  [() => [agentWith({ name: "triage" })], "itself"],
  [() => [workflow({ name: "flow", run() {} })], "no model"],
  [() => [agentWith({ name: "a" }), agentWith({ name: "a" })], 'named "a"'],
])("refuses a bad list of handoffs (%#)", async (handoffs, fault) => {
  await expect(setUp([]).runner.runReact(desk({ triage: { handoffs } }).triage, "Go")).rejects.toThrow(fault);
});

it("tells apart agents whose names are in another script", async () => {
  const { triage } = desk({ triage: { handoffs: () => ["账单", "物流"].map((name) => agentWith({ name })) } });
  const { runner } = setUp([({ tools }) => calls(tools.at(-1).name), "好"]);
  await runner.runReact(triage, "Go", S);
  expect((await runner.getSession("s")).activeAgent).toBe("物流");
});

it("is replayed, and a difference names the agent that spoke", async () => {
  const { runner } = setUp([TO_BILLING, calls("refund"), "Done."], { checkpoint: memoryStore() });
  await runner.runReact(desk().triage, "Go", S);
  expect((await replay({ runner, agent: desk().triage, ...S })).matches).toBe(true);
  const { difference } = await replay({ runner, agent: desk({ billing: { systemPrompt: "New" } }).triage, ...S });
  expect(difference).toMatchObject({ where: "run 1, turn 2, by billing", what: "the system prompt" });
});
