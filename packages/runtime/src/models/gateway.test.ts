import { setTimeout as sleep } from "node:timers/promises";
import { ToolRegistry } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { calls, fails, says, scriptedModel } from "@nonoka/testing";
import { afterEach, describe, expect, it, vi } from "vitest";
import { agentWith, gate, QUICK, setUp, spy } from "../../test/kit.js";

afterEach(() => vi.useRealTimers());

describe("retries", () => {
  it.each(["rate_limit", "server", "network"])("follow a %s error", async (kind) => {
    const { runner } = setUp([fails("Not now.", kind), fails("Not now.", kind), "Hi."]);
    expect(await runner.runReact(agentWith(), "Go")).toMatchObject({ data: "Hi." });
  });

  it.each(["auth", "quota", "invalid_request"])(
    "do not follow a %s error, and the run can be resumed",
    async (kind) => {
      const { runner } = setUp([fails("No.", kind), "Hi."]);

      const result = await runner.runReact(agentWith(), "Go");

      expect(result).toMatchObject({
        termination: { reason: "model_error", message: "scripted/model: No." },
        usage: { modelCalls: 0 },
      });
      expect(await runner.resume(agentWith(), result.sessionId)).toMatchObject({ data: "Hi." });
    },
  );

  it("wait as long as Retry-After says", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const { runner, model } = setUp([fails("Slow down.", "rate_limit", { retryAfterMs: 20_000 }), "Hi."]);
    const run = runner.runReact(agentWith(), "Go");
    while (vi.getTimerCount() === 0) await new Promise(setImmediate);

    await vi.advanceTimersByTimeAsync(19_999);
    expect(model.requests).toHaveLength(1);
    await vi.advanceTimersByTimeAsync(1);

    expect(await run).toMatchObject({ data: "Hi." });
  });

  it("reset a stream that broke, and count what it used", async () => {
    const broken = ({ onDelta }) => {
      onDelta({ type: "text", text: "Half an ans" });
      return fails("Overloaded.", "server", { usage: { inputTokens: 7, outputTokens: 2 } });
    };
    const { runner } = setUp([broken, { ...says("Whole."), usage: { inputTokens: 7, outputTokens: 1 } }]);

    const stream = runner.runReactStream(agentWith(), "Go");
    const shown = [];
    for await (const event of stream) if (!("seq" in event)) shown.push(event.text ?? event.type);

    expect(shown).toEqual(["Half an ans", "reset", "Whole."]);
    expect((await stream.result).usage).toMatchObject({ inputTokens: 14, outputTokens: 3, modelCalls: 2 });
    expect((await runner.getSession(stream.sessionId)).messages).toHaveLength(2);
  });
});

describe("fallback and the circuit breaker", () => {
  it("skip a provider after five failures, and try it once after the cooldown", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    let isUp = false;
    const main = scriptedModel(() => (isUp ? "Main." : fails("Down.", "server")), { name: "main" });
    const runner = new Runner({
      providers: [main, scriptedModel(() => "Spare.", { name: "spare" })],
      checkpoint: memoryStore(),
    });
    const agent = agentWith({ model: ["main/a", "spare/b"], defaultRetry: { ...QUICK, maxRetries: 2 } });
    const ask = async () => (await runner.runReact(agent, "Go")).data;

    expect([await ask(), await ask(), await ask()]).toEqual(["Spare.", "Spare.", "Spare."]);
    expect(main.requests).toHaveLength(6);

    vi.advanceTimersByTime(30_000);
    await Promise.all([ask(), ask(), ask()]);
    expect(main.requests).toHaveLength(7);

    isUp = true;
    vi.advanceTimersByTime(30_000);
    expect([await ask(), await ask()]).toEqual(["Main.", "Main."]);
  });

  it.each(["rate_limit", "server"])("do not fail runs that meet a short burst of %s errors together", async (kind) => {
    const together = gate();
    const burst = () => {
      if (model.requests.length === 8) together.open();
      return together.then(() => fails("Not now.", kind));
    };
    const { runner, model } = setUp([...Array(8).fill(burst), ...Array(9).fill("Hi.")]);
    const ask = async () => (await runner.runReact(agentWith({ defaultRetry: { initialDelayMs: 200 } }), "Go")).data;
    expect([...(await Promise.all(Array.from({ length: 8 }, ask))), await ask()]).toEqual(Array(9).fill("Hi."));
  });

  it("keep a model name that has slashes of its own", async () => {
    const { runner, model } = setUp(["Hi."]);
    await runner.runReact(agentWith({ model: "scripted/meta/llama" }), "Go");
    expect(model.requests[0].model).toBe("meta/llama");
  });

  it("ignore deltas that arrive after their attempt has timed out", async () => {
    const late = async ({ onDelta }) => {
      await sleep(100);
      onDelta({ type: "text", text: "Late." });
      return "Late.";
    };
    const { runner } = setUp([late, calls("wait"), "Spare."]);
    const tools = [spy("wait", [], { run: () => sleep(150) })];
    const agent = agentWith({ model: ["scripted/a", "scripted/b"], tools, runtimeLimits: { modelTimeoutMs: 50 } });

    const texts = [];
    for await (const event of runner.runReactStream(agent, "Go"))
      if (event.type === "text_delta") texts.push(event.text);

    expect(texts).toEqual(["Spare."]);
  });
});

describe("opaque reasoning", () => {
  const thinking = [
    { type: "reasoning", text: "Hm.", opaque: { signature: "abc" } },
    { type: "reasoning", text: "", opaque: { redacted: "xyz" } },
  ];
  const call = {
    type: "tool_call",
    wireId: "toolu_1",
    name: "work",
    arguments: "{}",
    opaque: { extra: { any: "sig" } },
  };
  const signed = (boundToPrefix) => ({
    content: [...thinking, call],
    finish: "tool_calls",
    opaque: "whole",
    boundToPrefix,
  });
  const tools = [spy("work", [])];

  it("goes back unchanged and in order, also from another process", async () => {
    const { runner, store } = setUp([signed(true), fails("Down.")]);
    await runner.runReact(agentWith({ tools }), "Go", { sessionId: "s" });

    const next = setUp(["Done."], { checkpoint: store });
    await next.runner.resume(agentWith({ tools }), "s");

    const [, reply, result] = next.model.requests[0].messages;
    expect(reply).toMatchObject({ content: [...thinking, call], opaque: "whole" });
    expect(result.wireId).toBe("toolu_1");
  });

  it("is left out for another provider, along with the first one's ids", async () => {
    const other = scriptedModel(["Done."], { name: "other" });
    const runner = new Runner({
      providers: [scriptedModel([signed(false), fails("Down.")]), other],
      checkpoint: memoryStore(),
    });

    await runner.runReact(agentWith({ model: ["scripted/a", "other/b"], tools }), "Go");

    expect(JSON.stringify(other.requests[0].messages)).not.toMatch(/opaque|reasoning|toolu_1/);
    expect(other.requests[0].messages).toHaveLength(3);
  });

  it.each([
    [true, ["tool_call"]],
    [false, ["reasoning", "reasoning", "tool_call"]],
  ])("is left out after the tools change only if it was bound to them (%s)", async (isBound, kept) => {
    const registry = new ToolRegistry();
    registry.add(spy("work", [], { run: () => void registry.add(spy("more", [])) }));
    const { runner, model } = setUp([signed(isBound), "Done."]);

    const { sessionId } = await runner.runReact(agentWith({ tools: [registry] }), "Go");

    expect(model.requests[1].messages[1].content.map(({ type }) => type)).toEqual(kept);
    expect((await runner.getSession(sessionId)).messages[1].content).toHaveLength(3);
  });

  it("does not let a provider's repeated id stand for two calls", async () => {
    const log = [];
    const twice = { content: [call, call], finish: "stop" };
    const { runner, model } = setUp([twice, twice, "Done."]);

    await runner.runReact(
      agentWith({ tools: [spy("work", [], { run: (_, ctx) => log.push(ctx.idempotencyKey) })] }),
      "Go",
    );

    expect(new Set(log).size).toBe(4);
    expect(model.requests[1].messages[1].content.map(({ wireId }) => wireId)).toEqual(["toolu_1", undefined]);
  });
});
