// Every provider through the real Runner. It lives here since only this package has the AI SDK's packages.
import { createAnthropic } from "@ai-sdk/anthropic";
import { defineAgent, image, type ModelProvider, type RunEvent, tool } from "@nonoka/core";
import { anthropic } from "@nonoka/provider-anthropic";
import { openai } from "@nonoka/provider-openai";
import { memoryStore, Runner } from "@nonoka/runtime";
import type { ProviderScenario, ScenarioPart } from "@nonoka/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { chat } from "../../testing/test/provider-backends/chat.js";
import { type Protocol, playing } from "../../testing/test/provider-backends/harness.js";
import { loopback } from "../../testing/test/provider-backends/loopback.js";
import { messages } from "../../testing/test/provider-backends/messages.js";
import { responses } from "../../testing/test/provider-backends/responses.js";
import { aiSdk } from "./index.js";

const VENDORS: Record<string, [Protocol, (baseURL: string, name: string) => ModelProvider]> = {
  chat: [chat, (baseURL, name) => openai({ name, baseURL })],
  responses: [responses, (baseURL, name) => openai({ name, baseURL, api: "responses" })],
  messages: [messages, (baseURL, name) => anthropic({ name, baseURL })],
  sdk: [messages, (baseURL, name) => aiSdk(createAnthropic({ baseURL, apiKey: "key" }), { name })],
};
const NAMES = Object.keys(VENDORS);
const MODEL = "claude-haiku-4-5";
const PIXELS = "iVBORw0KGgoA";

const usage = { inputTokens: 10, outputTokens: 2, cacheReadTokens: 0 };
const says = (text: string): ProviderScenario => ({
  type: "reply",
  content: [{ type: "text", text }],
  finish: "stop",
  usage,
});
const thinksAndCalls = (signature: string): ScenarioPart[] => [
  { type: "reasoning", text: "I should look.", signature },
  { type: "tool_call", id: "call_1", name: "look", arguments: '{"id":7}' },
];
const calling = (signature = "signed"): ProviderScenario => ({
  type: "reply",
  content: thinksAndCalls(signature),
  finish: "tool_calls",
  usage,
});

/** A provider whose server plays the scenarios in turn, and refuses the histories that its vendor would. */
async function serve(name: string, ...scenarios: ProviderScenario[]) {
  const [protocol, connect] = VENDORS[name];
  const { baseURL, requests } = await loopback(...scenarios.map((scenario) => playing(protocol, scenario)));
  return { provider: connect(baseURL, name), requests };
}

function runnerOf(providers: ModelProvider[], checkpoint = memoryStore()) {
  const runner = new Runner({ providers, checkpoint });
  onTestFinished(() => runner.close());
  return runner;
}

function agentOn(names: string[], { needsApproval = false, result = "It left." as unknown, ...options } = {}) {
  const looks: number[] = [];
  const look = tool({
    name: "look",
    description: "Look an order up.",
    parameters: z.object({ id: z.number() }),
    needsApproval,
    run: ({ id }) => looks.push(id) && result,
  });
  const model = names.map((name) => `${name}/${MODEL}`);
  const defaultRetry = { maxRetries: 1, initialDelayMs: 1 };
  return { agent: defineAgent({ name: "clerk", model, tools: [look], defaultRetry, ...options }), looks };
}

describe.each(NAMES)("%s", (name) => {
  describe.each(["unstreamed", "streamed"])("%s", (mode) => {
    const run = (runner: Runner, ...args: Parameters<Runner["runReact"]>) =>
      mode === "streamed" ? runner.runReactStream(...args).result : runner.runReact(...args);

    it("calls a tool, shows the model its image, and gives a structured answer", async () => {
      const { provider, requests } = await serve(name, calling(), says('{"late":true}'));
      const { agent, looks } = agentOn([name], {
        result: { label: image({ mediaType: "image/png", data: PIXELS }) },
        output: z.object({ late: z.boolean() }),
      });

      const result = await run(runnerOf([provider]), agent, "Where is order 7?");

      expect(result).toMatchObject({ data: { late: true }, usage: { inputTokens: 20, outputTokens: 4 } });
      expect(looks).toEqual([7]);
      expect(requests[1]?.raw).toContain(PIXELS);
    });

    it("sends reasoning back after a resume in another Runner", async () => {
      const { provider, requests } = await serve(name, calling("signature-1"), says("Done."));
      const { agent } = agentOn([name], { needsApproval: true });
      const store = memoryStore();

      const { sessionId, pending } = await run(runnerOf([provider], store), agent, "Go");
      const decisions = { [pending[0].id]: { type: "approve" } } as const;
      const result = await runnerOf([provider], store).resume(agent, sessionId, { decisions });

      expect(result).toMatchObject({ data: "Done." });
      expect(requests[1]?.raw).toContain("signature-1");
    });

    it("asks again after a reply breaks off, and runs none of its calls", async () => {
      const broken = { type: "breakdown", content: thinksAndCalls("lost"), how: "disconnect" } as const;
      const { provider, requests } = await serve(name, broken, says("Done."));
      const { agent, looks } = agentOn([name]);

      expect(await run(runnerOf([provider]), agent, "Go")).toMatchObject({ data: "Done." });
      expect(looks).toEqual([]);
      expect(requests[1]?.raw).toBe(requests[0]?.raw);
    });

    it("is cancelled in the middle of a reply, and the next message works", async () => {
      const stalled = { type: "breakdown", content: thinksAndCalls("lost"), how: "stall" } as const;
      const { provider, requests } = await serve(name, stalled, says("Done."));
      const { agent, looks } = agentOn([name]);
      const runner = runnerOf([provider]);
      const controller = new AbortController();

      const running = run(runner, agent, "Go", { signal: controller.signal });
      await vi.waitFor(() => expect(requests).toHaveLength(1), { timeout: 30_000 });
      controller.abort();
      const { status, sessionId } = await running;

      expect(status).toBe("cancelled");
      expect(await run(runner, agent, "Go on", { sessionId })).toMatchObject({ data: "Done." });
      expect(looks).toEqual([]);
    });

    it("sends less after an overflow", async () => {
      const overflow = { type: "rejection", kind: "context_overflow" } as const;
      const { provider, requests } = await serve(name, calling(), overflow, says("Done."));
      const { agent } = agentOn([name], { result: "word ".repeat(10_000) });

      expect(await run(runnerOf([provider]), agent, "Go")).toMatchObject({ data: "Done." });
      expect(requests[2]?.raw.length).toBeLessThan(requests[1]?.raw.length);
    });
  });

  it("tells a stream to drop the text of an attempt that failed", async () => {
    const overloaded = { type: "breakdown", content: [{ type: "text", text: "Half" }], how: "error" } as const;
    const { provider } = await serve(name, overloaded, says("Done."));

    const events: RunEvent[] = [];
    for await (const event of runnerOf([provider]).runReactStream(agentOn([name]).agent, "Go")) events.push(event);

    const shown = events.map(({ type, text }) => (type === "text_delta" ? text : type === "reset" ? "|" : ""));
    expect(shown.join("")).toBe("Half|Done.");
  });

  it("names the model once in a failure", async () => {
    const { provider } = await serve(name, { type: "rejection", kind: "invalid_request" });

    const { termination } = await runnerOf([provider]).runReact(agentOn([name]).agent, "Go");

    expect(termination.message).toMatch(new RegExp(`^${name}/${MODEL}: HTTP 400: No such`));
  });

  it("never sends half a surrogate pair", async () => {
    const { provider, requests } = await serve(name, calling(), says("Done."));
    const half = "📦".slice(0, 1);
    const { agent } = agentOn([name], { systemPrompt: `Be brief ${half}`, result: { half } });

    await runnerOf([provider]).runReact(agent, [{ type: "text", text: `Go ${half}` }]);

    expect(requests[1]?.raw).not.toMatch(/(?<!\\)\\ud83d/);
  });

  it.each(NAMES.filter((other) => other !== name))(
    "hands a conversation to %s and takes it back, and each gets only its own reasoning",
    async (other) => {
      const down = { type: "rejection", kind: "server" } as const;
      const first = await serve(name, calling("first-signature"), down, down, says("Done."));
      const second = await serve(other, calling("second-signature"));
      const { agent, looks } = agentOn([name, other]);

      const result = await runnerOf([first.provider, second.provider]).runReact(agent, "Go");

      expect(result).toMatchObject({ data: "Done." });
      expect(looks).toEqual([7, 7]);
      expect(second.requests[0]?.raw).toContain("It left.");
      expect(second.requests[0]?.raw).not.toMatch(/first-signature|I should look/);
      expect(first.requests[3]?.raw.match(/\w+-signature/g)).toEqual(["first-signature"]);
    },
  );
});
