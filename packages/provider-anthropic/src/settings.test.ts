import { defineAgent, type ModelRequest, type ToolDefinition } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { loopback, request } from "../../testing/test/provider-backends/loopback.js";
import { claude, DONE, refusal, text } from "../test/claude.js";
import { type AnthropicOptions, anthropic } from "./index.js";

const OUTPUT = { type: "object", properties: { late: { type: "boolean" } }, required: ["late"] };
const look: ToolDefinition = { name: "look", description: "Look.", inputSchema: OUTPUT };

async function ask(overrides: Partial<ModelRequest>, options?: AnthropicOptions, responder = DONE) {
  const { fetch, requests } = await loopback(responder);
  const { warnings = [] } = await anthropic({ fetch, apiKey: "key", ...options }).generate(
    request({ model: "claude-sonnet-4-6", ...overrides }),
  );
  return { ...requests[0], warnings };
}

describe("reasoningEffort", () => {
  const adaptive = { type: "adaptive", display: "summarized" };
  const budget = (budget_tokens: number) => ({ type: "enabled", budget_tokens });

  it.each([
    ["claude-3-5-haiku-20241022", "high", undefined, undefined, 1],
    ["claude-3-7-sonnet-20250219", "minimal", budget(1024), undefined, 0],
    ["claude-sonnet-4-20250514", "medium", budget(6400), undefined, 0],
    ["claude-haiku-4-5", "max", budget(12_800), undefined, 0],
    ["deepseek-chat", "low", budget(3200), undefined, 0],
    ["claude-sonnet-4-6", "xhigh", adaptive, "high", 1],
    ["anthropic/claude-opus-4.7", "xhigh", adaptive, "xhigh", 0],
    ["claude-opus-5", "minimal", adaptive, "low", 1],
    ["claude-haiku-5-5", "none", { type: "disabled" }, undefined, 0],
    ["claude-opus-5-5", "none", undefined, "low", 1],
    ["claude-fable-5", "none", undefined, "low", 1],
  ] as const)("reaches %s as it takes %s", async (model, reasoningEffort, thinking, effort, warnings) => {
    const sent = await ask({ model, reasoningEffort });

    expect([sent.body.thinking, sent.body.output_config?.effort, sent.body.max_tokens]).toEqual([
      thinking,
      effort,
      16_000,
    ]);
    expect(sent.warnings).toHaveLength(warnings);
  });

  it("never raises the token limit to make room", async () => {
    const { body, warnings } = await ask({ model: "claude-haiku-4-5", reasoningEffort: "high", maxTokens: 500 });

    expect([body.thinking, body.max_tokens, warnings]).toEqual([
      undefined,
      500,
      [expect.stringContaining("maxTokens")],
    ]);
  });

  it("gives way to thinking that is set by hand", async () => {
    const { body } = await ask({ reasoningEffort: "high", providerOptions: { thinking: budget(2000) } });

    expect(body.thinking).toEqual(budget(2000));
  });
});

it.each([
  ["claude-sonnet-4-6", undefined, "required", { type: "any" }],
  ["claude-sonnet-4-6", "high", { tool: "look" }, { type: "tool", name: "look" }],
  ["claude-haiku-4-5", "high", "required", { type: "auto" }],
  ["claude-fable-5-1", undefined, { tool: "look" }, { type: "auto" }],
] as const)("forces a call only where %s at effort %s allows it", async (model, reasoningEffort, toolChoice, sent) => {
  const { body, warnings } = await ask({ model, reasoningEffort, toolChoice, tools: [look] });

  expect(body.tool_choice).toEqual(sent);
  expect(warnings).toEqual(sent.type === "auto" ? [expect.stringContaining("toolChoice")] : []);
});

it.each([{ model: "claude-opus-4-7" }, { reasoningEffort: "low" }] as const)(
  "warns that temperature is left out with %j",
  async (overrides) => {
    const { body, warnings } = await ask({ temperature: 0.2, ...overrides });

    expect([body.temperature, warnings]).toEqual([undefined, [expect.stringContaining("temperature")]]);
  },
);

it("merges an agent's options over the provider's, and gets no key for a request that cannot be built", async () => {
  let keys = 0;
  const options = { apiKey: () => `key-${++keys}`, extraBody: { metadata: { user_id: "all" }, top_k: 3 } };

  await expect(ask({ providerOptions: { model: "other" } }, options)).rejects.toMatchObject({
    kind: "invalid_request",
  });
  const { body, headers } = await ask({ providerOptions: { metadata: { user_id: "one" } } }, options);

  expect(body).toMatchObject({ metadata: { user_id: "one" }, top_k: 3 });
  expect(headers?.authorization).toBe("Bearer key-1");
});

describe("strict tools", () => {
  const strict = (name: string, inputSchema = look.inputSchema) => ({ ...look, name, inputSchema, strict: true });
  const optional = {
    type: "object",
    properties: Object.fromEntries([..."abcdefghijklm"].map((name) => [name, { type: "string" }])),
  };

  it("have closed schemas", async () => {
    const { body } = await ask({ tools: [strict("a")] });

    expect(body.tools).toMatchObject([{ strict: true, input_schema: { additionalProperties: false } }]);
  });

  it.each([
    ["twenty tools", { tools: [...Array.from({ length: 20 }, (_, at) => strict(`t${at}`)), strict("last")] }],
    ["optional properties of all tools", { tools: [strict("a", optional), strict("last", optional)] }],
    ["optional properties with the output's", { output: optional, tools: [strict("last", optional)] }],
    ["recursion", { tools: [strict("last", { type: "object", properties: { next: { $ref: "#" } } })] }],
    ["an old model", { model: "claude-sonnet-4-0", tools: [strict("last")] }],
  ])("go plain, with a warning, beyond the limit on %s", async (_, overrides) => {
    const { body, warnings } = await ask(overrides);

    expect(body.tools.filter((tool) => !tool.strict)).toMatchObject([{ name: "last" }]);
    expect(warnings).toEqual([expect.stringContaining('"last"')]);
  });
});

describe("a refusal", () => {
  const everything: Partial<ModelRequest> = {
    tools: [look],
    toolChoice: "required",
    output: OUTPUT,
    reasoningEffort: "high",
    providerOptions: { top_k: 3, inference_geo: "us", metadata: { user_id: "one" }, service_tier: "auto" },
  };

  it.each(["thinking", "effort", "cache_control", "format", "output_config", "tool_choice", "stream", "top_k"])(
    "of %s is mended by omitting it",
    async (name) => {
      await expect(ask(everything, {}, refusal(`${name}: not permitted`))).rejects.toMatchObject({
        parameters: [name],
      });

      const { raw, body } = await ask({ ...everything, omit: [name] });

      expect(raw).not.toContain(`"${name}"`);
      expect(body).toMatchObject({ max_tokens: 16_000, inference_geo: "us" });
    },
  );

  it.each([
    ["max_tokens, inference_geo, metadata and service_tier are wrong", []],
    ["messages.1.content.0: Invalid `signature` in `thinking` block", []],
    ["The compiled grammar is too large.", ["format"]],
  ])("that says %j offers to omit %j", async (message, parameters) => {
    await expect(ask(everything, {}, refusal(message))).rejects.toMatchObject({ parameters });
  });

  it("of the output format puts the schema in the prompt, and the run completes", async () => {
    const { fetch, requests } = await loopback(
      refusal("output_config.format: unsupported"),
      claude([text('{"late":true}')]),
    );
    const runner = new Runner({ providers: [anthropic({ fetch, apiKey: "key" })], checkpoint: memoryStore() });
    onTestFinished(() => runner.close());
    const agent = defineAgent({
      name: "a",
      model: "anthropic/claude-sonnet-4-6",
      reasoningEffort: "low",
      output: z.object({ late: z.boolean() }),
    });

    expect(await runner.runReact(agent, "Is it late?")).toMatchObject({ data: { late: true } });
    expect(requests[1]?.body.output_config).toEqual({ effort: "low" });
    expect(requests[1]?.body.system[0].text).toContain('"late"');
  });
});
