import { image, prompt, ToolRegistry, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { calls, says } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { agentWith, lastSeen, recordsOf, resultsSeen, setUp, spy } from "../../../test/kit.js";

describe("a run", () => {
  it("calls a tool, shows the model its result, and returns the answer with its usage", async () => {
    const add = tool({
      name: "add",
      description: "Adds.",
      parameters: z.object({ a: z.number(), b: z.number() }),
      run: ({ a, b }) => a + b,
    });
    const usage = { inputTokens: 10, outputTokens: 3 };
    const { runner, model } = setUp([
      { ...calls("add", { a: 2, b: 3 }), usage },
      { ...says("Five."), usage },
    ]);

    const result = await runner.runReact(agentWith({ tools: [add], systemPrompt: "Be brief." }), "2 + 3?");

    expect(result).toMatchObject({
      status: "completed",
      data: "Five.",
      usage: { inputTokens: 20, outputTokens: 6, modelCalls: 2 },
    });
    expect(model.requests[0]).toMatchObject({ system: "Be brief.", model: "model", tools: [{ name: "add" }] });
    expect(resultsSeen(model)).toEqual(["5"]);
  });

  it("carries the conversation into the next run, which has a budget of its own", async () => {
    const { runner, model } = setUp(["Hello, Ann.", "Ann."]);
    const agent = agentWith({ maxTurns: 1 });
    const { sessionId } = await runner.runReact(agent, "I am Ann.", { metadata: { channel: "web" } });

    expect(await runner.runReact(agent, "Who am I?", { sessionId })).toMatchObject({
      data: "Ann.",
      usage: { modelCalls: 1 },
    });
    expect(model.requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
    const session = await runner.getSession(sessionId);
    expect(session).toMatchObject({ answer: "Ann.", title: "I am Ann.", usage: { modelCalls: 2 } });
    expect(session.messages[0].metadata).toEqual({ channel: "web" });
  });

  it("sees a change to a registry at its next turn", async () => {
    const log = [];
    const registry = new ToolRegistry();
    registry.add(spy("install", log, { run: () => void registry.add(spy("fresh", log)).remove("install") }));
    const { runner, model } = setUp([calls("install"), calls("fresh"), "Done."]);

    await runner.runReact(agentWith({ tools: [registry] }), "Go");

    expect(model.requests.map(({ tools }) => tools.map(({ name }) => name))).toEqual([
      ["install"],
      ["fresh"],
      ["fresh"],
    ]);
    expect(log).toEqual(["install", "fresh"]);
  });

  it("never stores deps, even through a prompt that is made from them", async () => {
    const { runner, model, store } = setUp([calls("work"), "Done."]);
    const agent = agentWith({ systemPrompt: prompt("The key is {{key}}."), tools: [spy("work", [])] });

    await runner.runReact(agent, "Go", { sessionId: "s", deps: { key: "hunter2" } });

    expect(model.requests[0].system).toBe("The key is hunter2.");
    expect((await store.read("s", 0, { count: 100, bytes: 1e6 })).records.join()).not.toContain("hunter2");
  });

  it("passes images through, and says so to a model that cannot see them", async () => {
    const photo = image({ data: new Uint8Array([1, 2, 3]), mediaType: "image/png" });
    const seeing = setUp(["A cat."]);
    const blind = setUp(["What?"], { capabilities: { images: false } });

    for (const { runner } of [seeing, blind]) await runner.runReact(agentWith(), [photo]);

    expect(seeing.model.requests[0].messages[0].content).toEqual([
      { type: "image", mediaType: "image/png", data: "AQID" },
    ]);
    expect(lastSeen(blind.model)).toContain("cannot see");
  });

  it.each([
    ["an unknown provider", { model: "nowhere/x" }, "Go", "unknown_provider"],
    ["no model", { model: undefined }, "Go", "invalid_agent"],
    ["a missing prompt variable", { systemPrompt: prompt("{{name}}") }, "Go", "missing_variable"],
    ["a text part with no text", {}, [{ type: "text", content: "Go" }], "invalid_argument"],
    [
      "an approval rule for a tool that it lacks",
      { approval: [{ tool: "refunds" }], tools: [spy("refund", [])] },
      "Go",
      "invalid_agent",
    ],
    ["an empty prompt", {}, " ", "invalid_argument"],
  ])("throws for %s, and records nothing", async (_, options, text, code) => {
    const { runner } = setUp(["Hi."]);

    await expect(runner.runReact(agentWith(options), text)).rejects.toMatchObject({ code });

    expect((await runner.listSessions()).sessions).toEqual([]);
  });

  it("refuses a misspelt option, which would take a protection away", async () => {
    expect(() => setUp([], { hook: {} })).toThrow(/"hook" is not an option/);
    await expect(setUp([]).runner.runReact(agentWith(), "Go", { requestID: "r" })).rejects.toThrow(
      /"requestID" is not an option/,
    );
  });

  it("cannot be had without a checkpoint", () => {
    expect(() => new Runner({ providers: [] })).toThrow(/needs a "checkpoint"/);
  });
});

describe("a stream", () => {
  it("gives deltas and progress as they happen, and exactly the journal's records", async () => {
    const work = spy("work", [], { run: (_, ctx) => ctx.progress("half way") });
    const { runner } = setUp([calls("work"), "All done now."]);

    const stream = runner.runReactStream(agentWith({ tools: [work] }), "Go");
    const events = [];
    for await (const event of stream) events.push(event);

    expect(events.filter(({ type }) => type === "text_delta").map(({ text }) => text)).toEqual([
      "All ",
      "done ",
      "now.",
    ]);
    expect(events).toContainEqual(
      expect.objectContaining({ type: "tool_progress", tool: "work", message: "half way" }),
    );
    expect(events.filter((event) => "seq" in event)).toEqual(await recordsOf(runner, stream.sessionId));
    expect(await stream.result).toMatchObject({ data: "All done now." });
  });

  it("throws misuse from the iterator as well as from the result", async () => {
    const stream = setUp([]).runner.resumeStream(agentWith(), "missing");

    await expect(stream[Symbol.asyncIterator]().next()).rejects.toMatchObject({ code: "session_not_found" });
    await expect(stream.result).rejects.toMatchObject({ code: "session_not_found" });
  });

  it("is the only reason for which a provider is asked to stream", async () => {
    const { runner, model } = setUp(["Hi."]);
    await runner.runReact(agentWith(), "Go");
    expect(model.requests[0].onDelta).toBeUndefined();
  });
});

describe("structured output", () => {
  const output = z.object({
    cents: z.number().transform((cents) => cents * 2),
    due: z.iso.date().transform((day) => new Date(day)),
  });

  it("sends a bad answer back, and parses the good one once, live or resumed", async () => {
    const { runner, model } = setUp(['{"cents":"many"}', '```json\n{"cents":5,"due":"2027-01-02"}\n```']);
    const agent = agentWith({ output });

    const result = await runner.runReact(agent, "Go");

    expect(lastSeen(model)).toMatch(/does not fit.*cents/);
    expect(model.requests[0].system).toContain('"cents"');
    expect(result.data).toEqual({ cents: 10, due: new Date("2027-01-02") });
    expect((await runner.resume(agent, result.sessionId)).data).toEqual(result.data);
  });

  it("fails once its repairs are used, and gets one more try at each resume", async () => {
    const { runner, model } = setUp(["no", "no", "no", '{"ok":true}']);
    const agent = agentWith({ output: { type: "object", required: ["ok"] } });

    const result = await runner.runReact(agent, "Go");

    expect(result.termination.reason).toBe("invalid_output");
    expect(model.requests).toHaveLength(3);
    expect((await runner.resume(agent, result.sessionId)).data).toEqual({ ok: true });
  });
});

describe("a reply that is cut off or refused", () => {
  it.each([
    ["length", "output_truncated"],
    ["refusal", "refused"],
  ])("is no completed run when its finish is %s", async (finish, reason) => {
    const { runner, model } = setUp([{ ...says("The first hal"), finish }, "Whole."]);

    const result = await runner.runReact(agentWith(), "Go");

    expect(result).toMatchObject({ status: "failed", termination: { reason } });
    expect(await runner.resume(agentWith(), result.sessionId)).toMatchObject({ data: "Whole." });
    expect(model.requests[1].messages.at(-1).role).toBe("user");
  });

  it("runs none of its calls, tells the model of the limit, and gives up after three", async () => {
    const log = [];
    const { runner, model } = setUp(() => ({
      ...calls(["write", { path: "a" }], ["write", '{"text":"hal']),
      finish: "length",
    }));

    const result = await runner.runReact(agentWith({ tools: [spy("write", log)] }), "Go");

    expect(log).toEqual([]);
    expect(lastSeen(model)).toContain("output limit");
    expect(result.termination.reason).toBe("output_truncated");
    expect(model.requests).toHaveLength(3);
  });
});
