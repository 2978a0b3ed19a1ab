import { defineAgent, externalTool, tool, workflow } from "@nonoka/core";
import { answerContains, assertPassed, callsMatch, costAtMost, effectCounts, evaluate, judge } from "@nonoka/evals";
import { agentTool, workflowTool } from "@nonoka/runtime";
import { fails } from "@nonoka/testing";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { always, script, shop, trialOf } from "../test/shop.js";

const refund = (cents = 100) => [["refund", { cents }]];
const one = (base, fields, options = {}) =>
  evaluate({ ...base, cases: [{ id: "one", scorers: [always], ...fields }], ...options });

describe("an eval", () => {
  it("runs each case for each trial, and gives pass^k with an interval", async () => {
    let asked = 0;
    const { base } = shop({
      model: ({ messages }) => (messages[0].content === "flaky" && asked++ === 0 ? "No." : "Yes."),
    });
    const onProgress = vi.fn();
    const cases = ["steady", "flaky"].map((id) => ({ id, prompt: id, expected: "Yes." }));

    const report = await evaluate({ ...base, cases, trials: 4, onProgress });

    expect(report).toMatchObject({ status: "failed", passed: 7, failed: 1, errors: 0, usage: { modelCalls: 8 } });
    expect(report.passHatK.map(({ value }) => value)).toEqual([0.875, 0.75, 0.625, 0.5]);
    expect(report.passHatK[0].low).toBeLessThan(0.5);
    expect(onProgress.mock.calls.map(([{ done }]) => done)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    expect(() => assertPassed(report)).toThrow(`exact: The answer is "No.", and should be "Yes.".`);
    expect(JSON.parse(JSON.stringify(report))).toEqual(report);
  });

  it("passes with a failure if minPassRate allows it", async () => {
    const cases = ["a", "b", "c"].map((id) => ({
      id,
      prompt: id,
      expected: id === "a" ? "Wrong." : `You said: ${id}`,
    }));
    const statusAt = async (minPassRate) => (await evaluate({ ...shop().base, cases, minPassRate })).status;

    expect([await statusAt(2 / 3), await statusAt(0.7)]).toEqual(["passed", "failed"]);
  });

  it("gives scorers the input, the parsed output, the expected answer and the calls", async () => {
    const { base } = shop({ agent: { output: z.object({ cents: z.number() }) } });
    const scorer = vi.fn(always);
    const prompt = script([["find", { id: 7 }]], `{"cents":5}`);

    await one(base, { prompt, expected: 5, scorers: [scorer] });

    expect(scorer.mock.calls[0][0]).toMatchObject({
      input: prompt,
      output: { cents: 5 },
      expected: 5,
      calls: [{ tool: "find", args: { id: 7 }, status: "ok", result: { id: 7, cents: 6400 }, effect: "none" }],
    });
  });

  it("shows the model a history that costs no call", async () => {
    const { base, model } = shop();
    const history = [
      { role: "user", content: "I am Ann." },
      { role: "assistant", content: "Hello, Ann." },
    ];

    await one(base, { prompt: "Who am I?", history });

    expect(model.requests.map(({ messages }) => messages.map(({ role }) => role))).toEqual([
      ["user", "assistant", "user"],
    ]);
  });

  it("fails a run that ends at a limit, whatever its scorers would say", async () => {
    const report = await one(shop({ agent: { maxSteps: 1 } }).base, { prompt: script(refund(1), refund(2), "Done.") });

    expect(trialOf(report)).toMatchObject({ status: "failed", reason: expect.stringContaining("max_steps") });
  });

  it.each([
    [{ cases: [] }, "cases: there are none"],
    [{ cases: [{ id: "a", expected: 1 }] }, `cases[0] ("a"): it needs a "prompt"`],
    [{ cases: [{ id: "a", prompt: "Hi", expect: 1 }] }, `Unrecognized key: "expect"`],
    [{ cases: [{ id: "a", prompt: "Hi" }] }, `Nothing would check case "a"`],
    [{ cases: [1, 2].map(() => ({ id: "a", prompt: "Hi", expected: 1 })) }, `Two cases have the id "a"`],
    [
      { cases: [{ id: "a", prompt: "Hi", expected: 1, history: [{ role: "tool", callId: "x", content: "" }] }] },
      `history of case "a"`,
    ],
    [{ live: ["refnud"] }, `no tool "refnud". Write "refund"`],
    [
      { cases: [{ id: "a", prompt: "Hi", expected: 1, tools: [{ tool: "Refund", rejected: true }] }] },
      `Write "refund"`,
    ],
    [{ scorers: [judge({ model: "opnai/gpt", rubric: "Kind." })] }, `No provider has the model "opnai/gpt"`],
    [
      { trials: 3, baseline: { cases: [{ id: "one", passed: 3, failed: 0, trials: [] }] } },
      "Even if every trial failed",
    ],
    [{ trials: 0 }, "trials"],
    [{ live: "refund" }, "live: it must be true, or a list"],
    [{ baseline: { cases: 3 } }, "baseline: it must be the report"],
    [{ rescore: true }, "no run"],
  ])("refuses %j before it asks a model", async (options, message) => {
    const { base, model } = shop();

    await expect(one(base, { prompt: "Hi" }, options)).rejects.toThrow(message);
    expect(model.requests).toEqual([]);
  });
});

describe("tools in an eval", () => {
  it("never have a side effect, while reads run and approvals are given", async () => {
    const onPending = vi.fn();
    const onToolEnd = vi.fn();
    const { base, ledger, lookups } = shop({ onPending, hooks: { onToolEnd } });

    const report = await one(base, {
      prompt: script([["find", { id: 7 }]], refund(6400), "RESULT"),
      expected: "Done.",
      scorers: [effectCounts({ refund: 1 }), answerContains()],
    });

    assertPassed(report);
    expect(report.notes).toEqual([expect.stringMatching(/did not run.*: refund\.$/)]);
    expect({ ledger, lookups }).toEqual({ ledger: [], lookups: [7] });
    expect([onPending.mock.calls, onToolEnd.mock.calls]).toEqual([[], []]);
  });

  it("have none inside a sub-agent, a live tool, a workflow's step or the background either", async () => {
    const { base, tools, ledger } = shop();
    const flow = workflow({
      name: "flow",
      async run(w) {
        await w.sleep("wait", "3d");
        await w.step("wire", () => ledger.push("step"));
      },
    });
    const outer = tool({
      name: "outer",
      description: "Wrap.",
      execution: { idempotent: true },
      run: (_, ctx) => ctx.callTool(tools[1], { cents: 1 }),
    });
    const child = agentTool(defineAgent({ name: "child", model: "scripted/demo", tools }));
    const later = workflowTool(flow, { name: "later", background: true });
    const agent = defineAgent({
      name: "boss",
      model: "scripted/demo",
      tools: [outer, child, workflowTool(flow), later],
    });
    const prompt = script(
      [["outer", {}]],
      [["child", { task: script(refund(), "Paid.") }]],
      [["flow", {}]],
      [["later", {}]],
      "Done.",
    );

    const scorers = [effectCounts({ outer: 1, refund: 2, wire: 1, later: 1 })];
    assertPassed(await one({ ...base, agent }, { prompt, scorers }, { live: ["outer"] }));
    expect(ledger).toEqual([]);
  });

  it("have none for an agent that a scorer asks, and a sub-agent can be given its result", async () => {
    const { base, agent, ledger } = shop();
    const boss = defineAgent({ name: "boss", model: "scripted/demo", tools: [agentTool(agent)] });
    const asks = async (_, { ask }) => ({
      name: "asks",
      score: (await ask(agent, script(refund(), "RESULT"))).data === "Done.",
    });
    const tools = [{ tool: "support", result: "Given." }, { tool: "wire" }];

    const report = await one(
      { ...base, agent: boss },
      { prompt: script([["support", { task: "Hi" }]], "RESULT"), tools, scorers: [asks, answerContains("Given.")] },
    );

    assertPassed(report);
    expect(ledger).toEqual([]);
    expect(report.notes).toEqual(["The eval names tools that the agent does not have: wire."]);
  });

  it("run if they are live", async () => {
    const { base, ledger } = shop();

    await one(base, { prompt: script(refund(), "Done.") }, { live: ["ref*"], trials: 2 });

    expect(ledger).toHaveLength(2);
  });

  it("give the case's results in order, the closest fit first", async () => {
    const { base, lookups } = shop({ agent: { loopDetection: false } });
    const find = (args) => [["find", { id: 7, ...args }]];
    const tools = [
      { tool: "find", args: { id: 7 }, result: "first" },
      { tool: "find", args: { id: 7, page: 2 }, result: "page 2" },
      { tool: "find", args: { id: 7 }, result: "second" },
      { tool: "refund", args: { cents: 1 }, error: "Too little." },
      { tool: "refund", args: { cents: 2 }, result: null },
    ];
    const prompt = script(find(), find({ page: 2 }), find(), find(), find({ id: 8 }), refund(1), refund(3), "Done.");

    const report = await one(base, { prompt, tools, scorers: [effectCounts({ refund: 1 })] });

    assertPassed(report);
    expect(
      trialOf(report)
        .transcript.slice(1, -1)
        .map(({ result }) => result),
    ).toEqual([
      ...["first", "page 2", "second", "second", { id: 8, cents: 6400 }],
      ...["refund failed: Too little.", null],
    ]);
    expect(lookups).toEqual([8]);
  });

  it("are rejected by the case or by decide, and a host's get the case's result", async () => {
    const { base, tools } = shop();
    const agent = defineAgent({
      name: "a",
      model: "scripted/demo",
      tools: [...tools, externalTool({ name: "edit", description: "Edit." })],
    });
    const results = [
      { tool: "refund", args: { cents: 6000 }, rejected: "Too much." },
      { tool: "edit", result: "Edited." },
    ];
    const decide = ({ args }) => (args.cents === 7000 ? { type: "reject" } : undefined);
    const prompt = script(refund(6000), refund(7000), refund(8000), [["edit", {}]], "RESULT");

    const report = await one({ ...base, agent }, { prompt, tools: results }, { decide });

    const [, first, ...rest] = trialOf(report).transcript;
    expect(first).toMatchObject({ status: "rejected", result: expect.stringContaining("Too much.") });
    expect(rest.map(({ status, text }) => status ?? text)).toEqual(["rejected", "ok", "ok", "Edited."]);
  });

  it("still pass through the Runner's intercepting hooks and middleware", async () => {
    const middleware = { tool: async (_, next) => `${await next()}!` };
    const { base, runner } = shop({ middleware });
    runner.hooks.on("onToolStartIntercept", ({ args }) => (args.cents === 1 ? { deny: "No." } : undefined));

    const report = await one(base, {
      prompt: script(refund(1), refund(2), "RESULT"),
      expected: "Done.!",
      scorers: [effectCounts({ refund: 1 }), answerContains()],
    });

    assertPassed(report);
  });
});

describe("a conversation", () => {
  it("goes on with follow-ups, which also answer the agent's questions", async () => {
    const { base } = shop();
    const prompt = script([["ask_user", { question: "Which order?" }]], "So it is RESULT");

    const report = await one(base, { prompt, followUps: ["Seven.", "Thanks."] });

    expect(
      trialOf(report)
        .transcript.flatMap(({ text }) => text ?? [])
        .slice(1),
    ).toEqual(["Seven.", "So it is Seven.", "Thanks.", "You said: Thanks."]);
  });

  it("may end on a question, which is then the output", async () => {
    const prompt = script([["ask_user", { question: "Which order?" }]]);

    assertPassed(await one(shop().base, { prompt, scorers: [answerContains("which order")] }));
  });

  it("gets a simulated user's last words", async () => {
    const { base, helper } = shop({ other: () => "Yes, refund it. [END]" });

    const report = await one(base, { prompt: "Hi", user: { instructions: "Agree.", model: "other/user" } });

    expect(trialOf(report).output).toBe("You said: Yes, refund it.");
    expect(helper.requests).toHaveLength(1);
  });

  it("fails if it ends on a question where a structured answer is due", async () => {
    const { base } = shop({ agent: { output: z.object({ cents: z.number() }) } });

    expect(await one(base, { prompt: script([["ask_user", { question: "Which?" }]]) })).toMatchObject({ failed: 1 });
  });

  it("is led by a simulated user until they are done, or out of turns", async () => {
    const { base, helper } = shop({
      other: ({ messages }) => ["Hello.", "Order 7.", "[END]"][(messages.length - 1) / 2],
    });
    const user = { instructions: "You broke a teapot.", model: "other/user" };

    const report = await one(base, { user });

    expect(trialOf(report).transcript.map(({ text }) => text)).toEqual([
      "Hello.",
      "You said: Hello.",
      "Order 7.",
      "You said: Order 7.",
    ]);
    expect(helper.requests[2].messages.at(-1).content).toBe("You said: Order 7.");
    expect(helper.requests[0].system).toContain("You broke a teapot.");
    expect(report).toMatchObject({ usage: { modelCalls: 2 }, overhead: { modelCalls: 3 } });
    expect(trialOf(await one(base, { user: { ...user, maxTurns: 1 } })).transcript).toHaveLength(2);
  });
});

describe("an error", () => {
  const broken = () => Promise.reject(new Error("No such table."));
  const nonsense = judge({ model: "other/judge", rubric: "It is kind." });

  it.each([
    ["a scorer that throws", { scorers: [broken, always] }, "No such table."],
    ["a score out of range", { scorers: [() => ({ name: "n", score: 7 })] }, "from 0 to 1"],
    ["a score that is not a number", { scorers: [() => ({ name: "n", score: Number.NaN })] }, "from 0 to 1"],
    ["a scorer that gives nothing", { scorers: [() => {}] }, "It returned nothing"],
    ["a scorer that reports one", { scorers: [() => ({ name: "n", score: 0, error: new Error("Down.") })] }, "Down."],
    ["scorers that all skip", { scorers: [() => ({ name: "n", score: null })] }, "nothing checked it"],
    ["a judge that talks nonsense", { scorers: [nonsense] }, "The judge gave no verdict"],
    ["a cost that is unknown", { scorers: [costAtMost(1)] }, "no price"],
    ["a model that is down", { prompt: script("OUTAGE") }, "The key is wrong."],
    [
      "a simulated user who is down",
      { user: { instructions: "Go on.", model: "other/down" } },
      "simulated user failed",
    ],
  ])("from %s counts neither as a pass nor as a failure", async (_, fields, message) => {
    const { base } = shop({ other: ({ model }) => (model === "down" ? fails("Gone.", "auth") : "Bananas.") });

    const report = await one(base, { prompt: "Hi", ...fields });

    expect(report).toMatchObject({ status: "error", passed: 0, failed: 0, errors: 1, passHatK: [] });
    expect(() => assertPassed(report)).toThrow(message);
  });

  it("does not hide that another scorer has failed the trial", async () => {
    const report = await one(shop().base, { prompt: "Hi", scorers: [broken, callsMatch(["refund"])] });

    expect(report).toMatchObject({
      status: "failed",
      failed: 1,
      scorers: [{ name: "broken", errors: 1, failed: 0 }, { failed: 1 }],
    });
  });
});

describe("a judge", () => {
  it("is given the rubric, and the transcript as data", async () => {
    const { base, helper } = shop({ other: () => `{"reason":"It is curt.","pass":false}` });

    const report = await one(base, {
      prompt: script(refund(), "No."),
      expected: "Sorry.",
      scorers: [judge({ model: "other/j", rubric: "It is kind." })],
    });

    expect(trialOf(report).scores).toEqual([{ name: "judge", status: "failed", score: 0, reason: "It is curt." }]);
    expect(helper.requests[0].system).toContain("It is kind.");
    expect(JSON.parse(helper.requests[0].messages[0].content)).toMatchObject({
      reference: "Sorry.",
      output: "No.",
      transcript: [{}, { tool: "refund" }, {}],
    });
  });
});

describe("a baseline", () => {
  const run = (failing, options) => {
    const { base } = shop({ model: ({ messages }) => (failing(messages[0].content) ? "No." : "Yes.") });
    return evaluate({
      ...base,
      trials: 4,
      cases: ["a", "b", "c"].map((id) => ({ id, prompt: id, expected: "Yes." })),
      ...options,
    });
  };

  it("excuses old failures and noise, but neither a real fall nor a new case that fails", async () => {
    const baseline = JSON.parse(JSON.stringify(await run((id) => id === "a")));
    let slips = 0;

    expect(await run((id) => id === "a" || (id === "b" && slips++ === 0), { baseline })).toMatchObject({
      status: "passed",
      comparison: { verdict: "same" },
    });
    expect(await run((id) => id !== "c", { baseline })).toMatchObject({
      status: "failed",
      comparison: { verdict: "worse" },
    });
    expect(await run(() => false, { baseline })).toMatchObject({ status: "passed", comparison: { verdict: "better" } });
    const cases = [{ id: "new", prompt: "new", expected: "Yes." }];
    expect(await run(() => true, { baseline, cases })).toMatchObject({
      status: "failed",
      comparison: { added: ["new"] },
    });
  });
});
