import { defineAgent, externalTool, plan, receipt, ref, tool } from "@nonoka/core";
import { agentTool, memoryStore, Runner } from "@nonoka/runtime";
import { calls, replay, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";

function desk(effects, { refund = {}, child = {}, ...options } = {}) {
  const make = (name, more) =>
    tool({
      name,
      description: `Does ${name}.`,
      parameters: z.object({ cents: z.number() }),
      run: (args) => effects.push(name) && args,
      ...more,
    });
  const clerk = defineAgent({
    name: "clerk",
    model: "scripted/b",
    systemPrompt: "File it.",
    tools: [make("file")],
    ...child,
  });
  const tools = [
    make("refund", { needsApproval: ({ cents }) => cents > 50, ...refund }),
    agentTool(clerk),
    externalTool({ name: "test", description: "" }),
  ];
  const rules = [{ description: "tested", isMet: (evidence) => evidence.some((call) => call.receipt?.exitCode === 0) }];
  return defineAgent({
    name: "support",
    model: "scripted/a",
    systemPrompt: "Be brief and kind.",
    tools,
    completionContract: { rules },
    ...options,
  });
}

async function recorded(hooks) {
  const effects = [];
  const script = [
    calls(["refund", { cents: 10 }], ["refund", { cents: 100 }]),
    calls("clerk", { task: "File." }),
    calls("file", { cents: 1 }),
    "Filed.",
    "Done.",
    calls("test"),
    "Tested.",
    "No.",
    "No.",
  ];
  const model = scriptedModel(script);
  const runner = new Runner({ providers: [model], checkpoint: memoryStore(), hooks });
  const agent = desk(effects);
  const first = await runner.runReact(agent, "Refund me.", { sessionId: "s" });
  const second = await runner.resume(agent, "s", {
    decisions: { [first.pending[0].id]: { type: "approve", args: { cents: 60 } } },
  });
  await runner.resumeExternalTools(agent, "s", { [second.pending[0].id]: receipt({ exitCode: 0 }) });
  await runner.runReact(agent, "Again?", { sessionId: "s" });
  return {
    runner,
    model,
    effects,
    against: (changes) => replay({ runner, agent: desk(effects, changes), sessionId: "s" }),
  };
}

describe("replay", () => {
  it("matches an unchanged agent, with no model call, no effect and no write", async () => {
    const { runner, model, effects, against } = await recorded();
    const before = [model.requests.length, [...effects], await runner.describeSession("s")];

    expect(await against()).toEqual({ matches: true, report: "No difference in 9 model replies and 5 tool calls." });

    expect([model.requests.length, effects, await runner.describeSession("s")]).toEqual(before);
  });

  it("applies the Runner's intercepting hooks", async () => {
    const { against } = await recorded({
      onToolStartIntercept: ({ args }) => (args.cents === 10 ? { deny: "No." } : undefined),
    });
    expect((await against()).matches).toBe(true);
  });

  it.each([
    [
      { systemPrompt: "Be brief and blunt." },
      /run 1, turn 1.*the system prompt.\n {2}recorded: Be brief and kind.\n {2}now: +Be brief and blunt./,
    ],
    [{ refund: { description: "Pays back." } }, /the description of tool refund.*Does refund.*Pays back/s],
    [{ refund: { parameters: z.object({ cents: z.string() }) } }, /the parameters of tool refund.*number.*string/s],
    [{ refund: { needsApproval: false } }, /turn 1, call 2 \(refund\).*needs approval for \{"cents":100\}.*runs with/s],
    [{ refund: { needsApproval: true } }, /turn 1, call 1 \(refund\).*runs with.*needs approval/s],
    [{ child: { systemPrompt: "Shred it." } }, /call 1 \(clerk\), turn 1.*the system prompt/],
    [{ completionContract: undefined }, /turn 4.*The model is asked.*completes with: Done./s],
    [{ model: "scripted/c" }, /the model and its settings.*scripted\/a.*scripted\/c/s],
    [
      { extensions: [{ name: "x", afterRun: (ctx) => ctx.callTool("refund", { cents: 1 }).catch(() => {}) }] },
      /afterRun x.*It is not made.*It is made/s,
    ],
    [{ maxTurns: 2 }, /turn 3.*ends with max_turns/s],
  ])("shows the first difference after the change %j", async (changes, report) => {
    const { against, effects } = await recorded();
    const count = effects.length;

    expect(await against(changes)).toMatchObject({ matches: false, report: expect.stringMatching(report) });

    expect(effects).toHaveLength(count);
  });

  it("runs no plain tool that has taken a sub-agent's name", async () => {
    const { runner } = await recorded();
    const clerk = tool({ name: "clerk", description: "", run: () => expect.unreachable() });
    const ran = [];
    const agent = desk([], {
      tools: [...desk([]).tools.filter(({ name }) => name !== "clerk"), { ...clerk, invoke: () => ran.push("clerk") }],
    });

    expect([(await replay({ runner, agent, sessionId: "s" })).matches, ran]).toEqual([false, []]);
  });

  it("plays a plan", async () => {
    const effects = [];
    const runner = new Runner({ checkpoint: memoryStore() });
    const [refund] = desk(effects).tools;
    await runner.runPlan(
      desk(effects),
      plan("p")
        .step("a", refund, { cents: 1 })
        .step("b", refund, { cents: ref("a", "cents") })
        .build(),
      { sessionId: "s" },
    );

    expect((await replay({ runner, agent: desk(effects), sessionId: "s" })).matches).toBe(true);
    expect((await replay({ runner, agent: desk(effects, { tools: [] }), sessionId: "s" })).report).toContain(
      'Step "a" uses "refund"',
    );
    expect(effects).toHaveLength(2);
  });

  it("follows a run that failed and was resumed, and notices another question to a judge", async () => {
    const judged = (prompt) =>
      defineAgent({
        name: "a",
        model: "scripted/a",
        extensions: [
          {
            name: "judge",
            beforeFinalAnswer: async (ctx) => ({ failure: (await ctx.generate({ prompt })) === "No." && "Bad." }),
          },
        ],
      });
    const runner = new Runner({
      providers: [scriptedModel(["One.", "No.", "Two.", "Yes."])],
      checkpoint: memoryStore(),
    });
    await runner.runReact(judged("Good?"), "Go", { sessionId: "s" });
    expect((await runner.resume(judged("Good?"), "s")).data).toBe("Two.");

    expect((await replay({ runner, agent: judged("Good?"), sessionId: "s" })).matches).toBe(true);
    expect((await replay({ runner, agent: judged("Kind?"), sessionId: "s" })).report).toContain(
      "generate() is asked something",
    );
  });
});
