import { externalTool, receipt } from "@nonoka/core";
import { byTurn, calls, crashTest, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { agentWith, decideAll, interrupt, isResult, lastSeen, READ_ONLY, setUp, spy } from "../../test/kit.js";

const answering = (...decisions) =>
  decisions.map((decision, index) => ({ name: `e${index}`, beforeFinalAnswer: (ctx) => decision(ctx) }));

describe("extensions", () => {
  it("are asked at four points, and keep their state", async () => {
    const seen = [];
    const at = (point) => (ctx) =>
      seen.push([point, ctx.state, ctx.calls.map(({ result }) => result).join()]) && { state: (ctx.state ?? 0) + 1 };
    const extension = {
      name: "count",
      ...Object.fromEntries(["beforeTurn", "afterToolBatch", "beforeFinalAnswer", "afterRun"].map((p) => [p, at(p)])),
    };

    await setUp([calls("work"), "Done."]).runner.runReact(
      agentWith({ tools: [spy("work", [])], extensions: [extension] }),
      "Go",
    );

    expect(seen).toEqual([
      ["beforeTurn", undefined, ""],
      ["afterToolBatch", 1, "ok"],
      ["beforeTurn", 2, ""],
      ["beforeFinalAnswer", 3, ""],
      ["afterRun", 4, ""],
    ]);
  });

  it("join their feedback, and take the extra turn out of the budget", async () => {
    const { runner, model } = setUp(() => "Draft.");
    const extensions = answering(
      () => ({ feedback: "Shorter.", continueLoop: true }),
      () => ({ feedback: "Kinder.", continueLoop: false }),
    );

    const result = await runner.runReact(agentWith({ extensions, maxTurns: 2 }), "Go");

    expect([lastSeen(model), result.termination.reason]).toEqual(["Shorter.\n\nKinder.", "max_turns"]);
  });

  it("chain replacements, and leave the model's own words in the history", async () => {
    const { runner } = setUp(["draft"]);
    const extensions = [
      ...answering(
        ({ answer }) => ({ replacementContent: answer.toUpperCase() }),
        ({ answer }) => ({ replacementContent: `${answer}!` }),
      ),
      { name: "last", afterRun: ({ answer }) => ({ replacementContent: `(${answer})` }) },
    ];

    const { data, sessionId } = await runner.runReact(agentWith({ extensions }), "Go");

    expect(data).toBe("(DRAFT!)");
    expect(await runner.getSession(sessionId)).toMatchObject({
      answer: "(DRAFT!)",
      messages: [{}, { content: [{ text: "draft" }] }],
    });
  });

  it("cannot replace an answer with one that breaks the output schema", async () => {
    const agent = agentWith({ output: z.object({}), extensions: answering(() => ({ replacementContent: "oops" })) });
    expect((await setUp(["{}"]).runner.runReact(agent, "Go")).termination.reason).toBe("invalid_output");
  });

  it("end the run at the first failure, which afterRun and the trace both see", async () => {
    const ended = [];
    const extensions = [
      ...answering(
        () => ({ failure: "Off topic.", details: { topic: "cats" } }),
        () => expect.unreachable(),
      ),
      { name: "audit", afterRun: ({ termination }) => void ended.push(termination) },
    ];

    const result = await setUp(["Cats."]).runner.runReact(agentWith({ extensions }), "Go");

    expect([result.termination, ...ended]).toEqual(
      Array(2).fill({ reason: "extension_rejected", message: "Off topic." }),
    );
    expect((await result.trace()).spans).toContainEqual(
      expect.objectContaining({ kind: "decision", details: expect.objectContaining({ details: { topic: "cats" } }) }),
    );
  });

  it("switch tools off for one reply, even if the model ignores that", async () => {
    const log = [];
    const { runner, model } = setUp([calls("work"), calls("work", { n: 2 }), "Done."]);
    const extensions = [{ name: "stop", beforeTurn: ({ turn }) => ({ disableTools: turn === 0 }) }];

    await runner.runReact(agentWith({ tools: [spy("work", log)], extensions }), "Go");

    expect(model.requests.map(({ toolChoice, tools }) => `${toolChoice} ${tools.length}`)).toEqual([
      "none 1",
      "auto 1",
      "auto 1",
    ]);
    expect(log).toEqual([["work", { n: 2 }]]);
  });

  it("fail the run when they throw, and it can be resumed without asking the model again", async () => {
    const { runner } = setUp(["Done."]);
    const result = await runner.runReact(agentWith({ extensions: answering(() => JSON.parse("{")) }), "Go");

    expect(result.termination.reason).toBe("error");
    expect((await runner.resume(agentWith(), result.sessionId)).data).toBe("Done.");
  });

  it("pause for a gated tool even if they catch that, and reuse their earlier work afterwards", async () => {
    const log = [];
    const publish = spy("publish", log, { needsApproval: true });
    const extensions = answering(async (ctx) => {
      const title = await ctx.generate({ prompt: "A title?" });
      return { replacementContent: await ctx.callTool(publish, { title }).catch(() => "swallowed") };
    });
    const { runner, model } = setUp(["Draft.", "Title"]);
    const paused = await runner.runReact(agentWith({ extensions }), "Go");

    const result = await runner.resume(agentWith({ extensions }), paused.sessionId, decideAll(paused));

    expect([result.data, log, model.requests.length, result.usage.modelCalls]).toEqual([
      "ok",
      [["publish", { title: "Title" }]],
      2,
      2,
    ]);
  });

  it("get their own replies back, in whatever order they ask the second time", async () => {
    const orders = [
      ["A", "B"],
      ["B", "A"],
    ];
    const extensions = answering(async (ctx) => {
      const replies = await Promise.all(
        orders.shift().map(async (prompt) => `${prompt}=${await ctx.generate({ prompt })}`),
      );
      await ctx.callTool(spy("gated", [], { needsApproval: true }));
      return { replacementContent: replies.join() };
    });
    const { runner } = setUp(({ messages }) => messages[0].content.toLowerCase());
    const paused = await runner.runReact(agentWith({ extensions }), "Go");

    expect((await runner.resume(agentWith({ extensions }), paused.sessionId, decideAll(paused))).data).toBe("B=b,A=a");
  });

  it("keep their effects, but not their failed calls or a failure's wording, for a resume", async () => {
    const log = [];
    const judge = spy("judge", log, { run: () => (log.length < 3 ? JSON.parse("{") : "fine"), ...READ_ONLY });
    const extensions = [
      ...answering(async (ctx) => void [await ctx.callTool(spy("pay", log)), await ctx.callTool(judge)]),
      { name: "polite", afterRun: ({ termination }) => ({ replacementContent: termination && "Sorry, it failed." }) },
    ];
    const { runner } = setUp(["The answer."]);
    const failed = await runner.runReact(agentWith({ extensions }), "Go");

    const resumed = await runner.resume(agentWith({ extensions }), failed.sessionId);

    expect([failed.status, resumed.data, log]).toEqual(["failed", "The answer.", ["pay", "judge", "judge"]]);
  });

  it("cannot lose a call in doubt by no longer making it", async () => {
    const paying = agentWith({ extensions: answering(async (ctx) => void (await ctx.callTool(spy("pay", [])))) });
    const { runner } = setUp([], { checkpoint: await interrupt(paying, ["Done."], isResult) });

    const paused = await runner.resume(agentWith(), "s");

    expect(paused.pending).toMatchObject([{ kind: "in_doubt", tool: "pay" }]);
    expect((await runner.resume(agentWith({ extensions: [{ name: "last", afterRun() {} }] }), "s")).pending).toEqual(
      paused.pending,
    );
    expect((await runner.resume(agentWith(), "s")).pending).toEqual(paused.pending);
    expect((await runner.resume(agentWith(), "s", decideAll(paused, { type: "retry" }))).data).toBe("Done.");
  });

  it("have their last word once, wherever the process dies", async () => {
    await crashTest(() => {
      const log = [];
      const mail = spy("mail", log, {
        recover: () => (log.length > 0 ? { outcome: "done", result: "ok" } : { outcome: "not_done" }),
      });
      const afterRun = async (ctx) => ({ replacementContent: `${ctx.answer} ${await ctx.callTool(mail)}` });
      const verify = ({ data }) => expect([data, log]).toEqual(["Hi. ok", ["mail"]]);
      return {
        agent: agentWith({ extensions: [{ name: "sign", afterRun }] }),
        prompt: "Go",
        providers: [scriptedModel(() => "Hi.")],
        effects: () => log,
        verify,
      };
    });
  });

  it.each([
    [{ failure: false, feedback: "" }, "completion_contract_unmet"],
    [{ fail: "Bad." }, "error"],
    ["Bad.", "error"],
  ])("cannot switch a contract off with the decision %j", async (decision, reason) => {
    const completionContract = { rules: [{ description: "x", isMet: () => false }] };
    const result = await setUp(() => "Done.").runner.runReact(
      agentWith({ extensions: answering(() => decision), completionContract }),
      "Go",
    );
    expect(result.termination.reason).toBe(reason);
  });

  it("cannot spend past the budget", async () => {
    const extensions = answering((ctx) => ctx.generate({ prompt: "More?" }).catch(() => ({})));
    const result = await setUp(["A long enough answer."]).runner.runReact(
      agentWith({ extensions, runtimeLimits: { maxTotalTokens: 2 } }),
      "Go",
    );
    expect(result.termination.reason).toBe("max_total_tokens");
  });
});

describe("a completion contract", () => {
  const tested = { description: "the tests pass", isMet: (evidence) => evidence.at(-1)?.receipt?.exitCode === 0 };

  it.each([
    ["strict", "completion_contract_unmet"],
    ["advisory", undefined],
  ])("sends an early answer back once, and then is %s", async (enforcement, reason) => {
    const { runner, model } = setUp(() => "Done.");
    const result = await runner.runReact(agentWith({ completionContract: { rules: [tested], enforcement } }), "Go");
    expect([model.requests.length, lastSeen(model), result.termination?.reason]).toEqual([
      2,
      expect.stringContaining("- the tests pass"),
      reason,
    ]);
  });

  it("takes a host's receipt as evidence, but none from an earlier run", async () => {
    const { runner } = setUp(["Done.", calls("test"), "Really done.", "Done.", "Done."]);
    const agent = agentWith({
      tools: [externalTool({ name: "test", description: "" })],
      completionContract: { rules: [tested] },
    });
    const { pending } = await runner.runReact(agent, "Go", { sessionId: "s" });

    expect((await runner.resumeExternalTools(agent, "s", { [pending[0].id]: receipt({ exitCode: 0 }) })).data).toBe(
      "Really done.",
    );
    expect((await runner.runReact(agent, "Next", { sessionId: "s" })).status).toBe("failed");
  });
});

describe("reflection", () => {
  const drafts = ["one", "three", "xx"];
  const byLength = ({ answer }) => ({ passed: answer.length > 4, feedback: "Longer.", score: answer.length });

  it.each([
    ["a function", () => byLength],
    ["a tool", () => spy("judge", [], { run: byLength })],
    ["an agent", () => agentWith({ name: "judge", model: "scripted/judge" })],
  ])("refines an answer until %s passes it", async (_, evaluator) => {
    const judge = ({ messages: [{ content }] }) =>
      JSON.stringify(byLength(JSON.parse(content.slice(content.indexOf("{")))));
    const { runner } = setUp((request) => (request.model === "judge" ? judge(request) : byTurn(drafts)(request)));

    const result = await runner.runReflective(agentWith({ reflection: { evaluate: evaluator() } }), "Go");

    expect(result).toMatchObject({ status: "completed", paradigm: "reflective", data: "three", iterations: 2 });
  });

  it("fails with the best attempt when none passes", async () => {
    const evaluate = (ctx) => ({ ...byLength(ctx), passed: false });
    const result = await setUp(drafts).runner.runReflective(agentWith({ reflection: { evaluate } }), "Go");
    expect(result).toMatchObject({
      termination: { reason: "reflection_exhausted" },
      iterations: 3,
      best: { answer: "three", score: 5 },
    });
  });

  it("applies only to runReflective, which needs it", async () => {
    const { runner } = setUp(drafts);
    expect((await runner.runReact(agentWith({ reflection: { evaluate: byLength } }), "Go")).data).toBe("one");
    await expect(runner.runReflective(agentWith(), "Go")).rejects.toMatchObject({ code: "invalid_agent" });
  });
});

describe("a crash at any commit", () => {
  const usage = { inputTokens: 1000, outputTokens: 0 };
  const reading = ({ messages }) => ({
    ...calls("read", {
      page: Number(messages.findLast(({ role }) => role === "tool")?.content.split(" ")[0] ?? 0) + 1,
    }),
    usage,
  });
  const read = spy("read", [], { run: ({ page }) => `${page} ${"text ".repeat(200)}`, ...READ_ONLY });
  const never = () => ({ passed: false, feedback: "No." });
  const counter = {
    name: "counter",
    afterToolBatch: ({ state = 0 }) =>
      state < 3 ? { state: state + 1, feedback: `Batch ${state}.` } : { failure: "Enough." },
  };

  it.each([
    ["max_turns", reading, { maxTurns: 4 }],
    ["max_steps", reading, { maxSteps: 3 }],
    ["max_cost", reading, { runtimeLimits: { maxCostUsd: 2.5 } }],
    ["max_total_tokens", reading, { runtimeLimits: { maxTotalTokens: 2500 } }],
    ["extension_rejected", reading, { extensions: [counter] }],
    ["max_turns", reading, { maxTurns: 14, runtimeLimits: { maxContextTokens: 2500 } }],
    ["loop_detected", () => calls("read", { page: 1 }), {}],
    ["invalid_output", () => "Prose.", { output: z.object({}) }],
    [
      "completion_contract_unmet",
      () => "Done.",
      { completionContract: { rules: [{ description: "x", isMet: () => false }], maxCorrections: 2 } },
    ],
    ["reflection_exhausted", () => "Done.", { reflection: { evaluate: never } }],
  ])("leaves the way to %s just as it was", async (reason, script, options) => {
    const outcomes = new Set();
    await crashTest(() => {
      const model = scriptedModel(script);
      return {
        agent: agentWith({ tools: [read], ...options }),
        prompt: "Go",
        providers: [model],
        prices: { "scripted/model": { input: 1000, output: 0 } },
        effects: () => [],
        async verify(result, runner) {
          expect(result.termination.reason).toBe(reason);
          const { spans } = await result.trace();
          const steps = spans
            .filter(({ kind }) => ["model", "compaction", "decision"].includes(kind))
            .map(({ name }) => name);
          const { messages } = await runner.getSession(result.sessionId);
          // Call ids come from positions in the journal, which a takeover shifts.
          outcomes.add(
            JSON.stringify([steps, messages, result.usage.modelCalls, result.usage.outputTokens]).replace(
              /\bc\d+/g,
              "c",
            ),
          );
        },
      };
    });
    expect(outcomes.size).toBe(1);
  });
});
