import { ModelError, type ModelProvider } from "@nonoka/core";
import { openai } from "@nonoka/provider-openai";
import { expect, it } from "vitest";
import { chat } from "../../test/provider-backends/chat.js";
import { harnessFor } from "../../test/provider-backends/harness.js";
import { providerConformance } from "./provider.js";

type Generate = ModelProvider["generate"];

const harness = (sabotage = (generate: Generate) => generate) =>
  harnessFor(chat, (settings) => ({ name: "broken", generate: sabotage(openai(settings).generate) }));

const FAULTS: Record<string, (generate: Generate) => Generate> = {
  "leaves unreported usage unknown": (generate) => async (request) => {
    const reply = await generate(request);
    return { ...reply, usage: reply.usage ?? { inputTokens: 0, outputTokens: 0 } };
  },
  "sends signed reasoning back": (generate) => async (request) => ({ ...(await generate(request)), opaque: undefined }),
  "does not repair a call": (generate) => async (request) => {
    const reply = await generate(request);
    return { ...reply, content: reply.content.map((part) => ({ ...part, arguments: '{"id":"7"}' })) };
  },
  "fails when a stream ends": (generate) => (request) =>
    generate(request).catch(() => ({ content: [], finish: "stop" })),
  "reports server after one attempt": (generate) => (request) => generate(request).catch(() => generate(request)),
  "reports quota": (generate) => (request) => generate(request).catch(() => Promise.reject(new Error("No credit."))),
  "keeps the API key out": () => () =>
    Promise.reject(new ModelError("auth", "Refused.", { cause: new Error("sk-conformance-4f9d2c7be1a04855") })),
  "keeps the tools in a request": (generate) => (request) => generate({ ...request, tools: [] }),
  "sends nothing when it is already aborted": (generate) => (request) =>
    generate({ ...request, signal: new AbortController().signal }),
  "reports deltas": (generate) => (request) => generate({ ...request, onDelta: () => {} }),
};

it.each(Object.entries(FAULTS))("catches a provider that breaks the promise: %s", async (promise, sabotage) => {
  const cases = providerConformance(harness(sabotage)).filter(({ name }) => name.startsWith(promise));

  expect(cases).not.toEqual([]);
  for (const { run } of cases) await expect(run()).rejects.toMatchObject({ code: "ERR_ASSERTION" });
});

it("leaves out a declared exception, and nothing else", () => {
  const names = (exceptions = {}) => providerConformance({ ...harness(), exceptions }).map(({ name }) => name);
  const kept = names({ "returns text": "It only calls tools." });

  expect(names().filter((name) => !kept.includes(name))).toEqual([
    "returns text (unstreamed)",
    "returns text (streamed)",
  ]);
});

it("refuses an exception that names no case or gives no reason", () => {
  expect(() => providerConformance({ ...harness(), exceptions: { flies: "No wings." } })).toThrow('no case "flies"');
  expect(() => providerConformance({ ...harness(), exceptions: { "returns text": " " } })).toThrow("needs a reason");
});
