import { execFileSync } from "node:child_process";
import { defineAgent } from "@nonoka/core";
import { modelCatalog } from "@nonoka/extensions";
import { says, scriptedModel } from "@nonoka/testing";
import { expect, it } from "vitest";
import { setUp } from "../../test/support.js";

const usage = { inputTokens: 100_000, outputTokens: 1000 };
const GPT_5_COST = 0.135;

it("prices a known model, with cache reads and writes at their own rates", () => {
  const catalog = modelCatalog();
  const cached = { ...usage, cacheReadTokens: 50_000, cacheWriteTokens: 10_000 };
  expect(catalog.costUsd("openai/gpt-5", usage)).toBeCloseTo(GPT_5_COST, 6);
  expect(catalog.costUsd("openrouter/openai/gpt-5", usage)).toBeCloseTo(GPT_5_COST, 6);
  expect(catalog.costUsd("anthropic/claude-sonnet-4-5", cached)).toBeCloseTo(0.12 + 0.015 + 0.0375 + 0.015, 6);
  expect(catalog.contextWindow("openai/gpt-5")).toBe(400_000);
});

it("prices cache writes that are kept for an hour above the others", () => {
  const written = { inputTokens: 100_000, outputTokens: 0, cacheWriteTokens: 100_000, cacheWrite1hTokens: 60_000 };
  expect(modelCatalog().costUsd("anthropic/claude-sonnet-4-6", written)).toBeCloseTo(0.04 * 3.75 + 0.06 * 6, 6);
});

it.each([
  ["anthropic/claude-sonnet-4-6", 0.03],
  ["google/gemini-2.5-pro", 0.105],
  ["bedrock/us.anthropic.claude-sonnet-4-6", 0.03],
])("prices three web searches of %s at $%s", (model, cost) => {
  expect(modelCatalog().costUsd(model, { inputTokens: 0, outputTokens: 0, webSearches: 3 })).toBeCloseTo(cost, 6);
});

it("takes prices for one-hour writes and for searches in an override", () => {
  const catalog = modelCatalog({ overrides: { "a/b": { input: 1, output: 1, cacheWrite1h: 5, webSearch: 0.5 } } });
  const used = { inputTokens: 1e6, outputTokens: 0, cacheWriteTokens: 1e6, cacheWrite1hTokens: 1e6, webSearches: 2 };
  expect(catalog.costUsd("a/b", used)).toBeCloseTo(6, 6);
});

it.each(["amazon-bedrock", "bedrock", "gemini", "togetherai", "xai"])("knows the provider name %s", (name) => {
  expect(() => modelCatalog({ aliases: { mine: name } })).not.toThrow();
});

it.each(["local/gpt-5", "openai-local/gpt-5", "litellm/openai/gpt-5", "openai/qwen3", "gpt-5", "constructor/x", "/"])(
  "does not guess at %s",
  (model) => {
    expect([modelCatalog().costUsd(model, usage), modelCatalog().contextWindow(model)]).toEqual([undefined, undefined]);
  },
);

it("follows aliases of providers and of models, and turns the data off for null", () => {
  const catalog = modelCatalog({ aliases: { work: "openai", "azure/prod": "azure/gpt-5", openai: null } });
  expect(catalog.costUsd("work/gpt-5", usage)).toBeCloseTo(GPT_5_COST, 6);
  expect(catalog.costUsd("azure/prod", usage)).toBeCloseTo(GPT_5_COST, 6);
  expect(catalog.costUsd("openai/gpt-5", usage)).toBeUndefined();
});

it("lets an override replace a price or a window, and keeps the rest", () => {
  const catalog = modelCatalog({
    overrides: { "openai/gpt-5": { input: 0, output: 0 }, "azure/gpt-5": { contextWindow: 9000 } },
    aliases: { work: "openai" },
  });
  expect([catalog.costUsd("work/gpt-5", usage), catalog.contextWindow("work/gpt-5")]).toEqual([0, 400_000]);
  expect(catalog.costUsd("azure/gpt-5", usage)).toBeCloseTo(GPT_5_COST, 6);
  expect(catalog.contextWindow("azure/gpt-5")).toBe(9000);
});

it("still prices usage whose figures do not add up", () => {
  const odd = { inputTokens: 10, outputTokens: 0, cacheReadTokens: 1_000_000 };
  expect(modelCatalog().costUsd("openai/gpt-5", odd)).toBeCloseTo(0.125, 6);
});

it.each([
  [{ overrides: { "gpt-5": { input: 1, output: 1 } } }, "must name a provider"],
  [{ overrides: { "a/b": { input: 1 } } }, "needs both an input and an output price"],
  [{ overrides: { "a/b": { input: "1", output: 1 } } }, "needs a number of at least 0 for input"],
  [{ overrides: { "a/b": { input: 1, output: 1, cached: 1 } } }, 'has no field "cached"'],
  [{ aliases: { work: "opnai" } }, "neither the bundled data nor the overrides"],
  [{ aliases: { work: "openai/gpt-5" } }, "a provider must stand for a provider"],
])("refuses %j", (options, message) => {
  expect(() => modelCatalog(options as never)).toThrow(message);
});

it("gives a Runner its costs, and refuses a cost cap on an unpriced model", async () => {
  const providers = ["openai", "local"].map((name) => scriptedModel([{ ...says("Hi."), usage }], { name }));
  const { runner } = setUp([], { providers, prices: modelCatalog() });
  const run = (model) => runner.runReact(defineAgent({ name: "a", model, runtimeLimits: { maxCostUsd: 1 } }), "Go");
  expect((await run("openai/gpt-5")).usage.costUsd).toBeCloseTo(GPT_5_COST, 6);
  await expect(run("local/gpt-5")).rejects.toMatchObject({ code: "unpriced_model" });
});

it("loads the data only when a price is asked for", () => {
  const script = `
    import { createRequire } from "node:module";
    const entry = ${JSON.stringify(new URL("../../dist/index.js", import.meta.url))};
    const isLoaded = () => Object.keys(createRequire(entry).cache).some((path) => path.includes("genai-prices"));
    const catalog = (await import(entry)).modelCatalog();
    console.log(isLoaded(), catalog.contextWindow("openai/gpt-5") > 0, isLoaded());`;
  const env = { ...process.env, FORCE_COLOR: "0" };
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8", env });
  expect(output).toBe("false true true\n");
});
