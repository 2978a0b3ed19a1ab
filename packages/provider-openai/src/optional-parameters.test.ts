import type { ModelError, ModelRequest } from "@nonoka/core";
import { describe, expect, it } from "vitest";
import { APIS, exchange, LOOK, refusal } from "../test/exchange.js";
import type { OpenAIOptions } from "./index.js";

const output = { type: "object", properties: { total: { type: "number" } }, required: ["total"] };

async function namedBy(message: string, asked: Partial<ModelRequest>, options: OpenAIOptions) {
  const error: ModelError = await exchange(asked, options, refusal(message)).catch((thrown) => thrown);
  return error.parameters;
}

/** The request that follows a refusal, made as the runtime makes it. */
async function bodyAfter(message: string, asked: Partial<ModelRequest>, options: OpenAIOptions = {}) {
  const omit = (await namedBy(message, asked, options))?.slice(0, 1);
  return (await exchange({ ...asked, omit }, options)).body;
}

it.each<[string, string, Partial<ModelRequest>, OpenAIOptions]>([
  ["stream_options", "stream_options is not allowed with stream", {}, {}],
  ["stream", "Your organization must be verified to stream this model.", {}, { api: "responses" }],
  ["include", "Unsupported: include", {}, { api: "responses" }],
  ["reasoning", "Unsupported parameter: 'reasoning.effort'", { reasoningEffort: "low" }, { api: "responses" }],
  ["reasoning_effort", "Unrecognized argument: reasoning_effort", { reasoningEffort: "low" }, {}],
  ["prompt_cache_key", "Unknown field prompt_cache_key", { providerOptions: { prompt_cache_key: "a" } }, {}],
  ["top_p", "'top_p' is not supported", {}, { extraBody: { top_p: 0.5, seed: 1 } }],
  [
    "tool_choice",
    "No forced tool_choice while reasoning",
    { tools: [LOOK], toolChoice: "required", reasoningEffort: "low" },
    {},
  ],
])("leaves out %s, and nothing else, after: %s", async (field, message, asked, options) => {
  const { [field]: sent, ...rest } = (await exchange(asked, options)).body;

  expect(sent).toBeDefined();
  expect(await bodyAfter(message, asked, options)).toEqual(rest);
});

it("gives up streaming, with its options, before it gives up the format", async () => {
  const body = await bodyAfter("response_format does not support streaming", { output });

  expect(Object.keys(body)).toEqual(["model", "messages", "response_format"]);
});

it("keeps the effort when only the summary is refused", async () => {
  const asked = { reasoningEffort: "low", providerOptions: { reasoning: { summary: "auto" } } } as const;

  expect((await bodyAfter("Verify to use reasoning.summary", asked, { api: "responses" })).reasoning).toEqual({
    effort: "low",
  });
});

it.each([
  ["max_tokens", "max_completion_tokens"],
  ["max_completion_tokens", "max_tokens"],
] as const)("moves a refused %s to %s, once", async (maxTokensField, other) => {
  const message = `'${maxTokensField}' is not supported. Use '${other}' instead.`;
  const body = await bodyAfter(message, { maxTokens: 9 }, { maxTokensField });

  expect([body[maxTokensField], body[other]]).toEqual([undefined, 9]);
  expect(await namedBy(message, { maxTokens: 9, omit: [maxTokensField] }, { maxTokensField })).toEqual([]);
});

it("switches reasoning off for a deployment that says it must, but only beside tools", async () => {
  const message =
    "Function tools with reasoning_effort are not supported. Use /v1/responses or set reasoning_effort to 'none'.";
  const omit = await namedBy(message, { tools: [LOOK] }, {});

  expect((await exchange({ tools: [LOOK], omit })).body.reasoning_effort).toBe("none");
  expect((await exchange({ omit })).body.reasoning_effort).toBeUndefined();
});

describe.each(APIS)("on %s", (api) => {
  it("puts the schema in the prompt when the format is refused", async () => {
    const body = await bodyAfter(
      "json_schema is not supported",
      { output },
      { api, capabilities: { structuredOutput: true } },
    );

    expect(body.response_format ?? body.text?.format).toBeUndefined();
    expect(body.instructions ?? body.messages[0].content).toContain(JSON.stringify(output));
  });

  it("never gives up privacy, routing, the user's own format or a ban on calls", async () => {
    const extraBody = {
      store: false,
      provider: { zdr: true },
      service_tier: "flex",
      response_format: { type: "json_object" },
    };
    const omit = [...Object.keys(extraBody), "tool_choice"];
    const asked = { tools: [LOOK], toolChoice: "none" } as const;

    expect(await namedBy(`Unknown: ${omit.join(", ")}`, asked, { api, extraBody })).toEqual([]);
    expect((await exchange({ ...asked, omit }, { api, extraBody })).body).toMatchObject({
      ...extraBody,
      tool_choice: "none",
    });
  });
});

it("keeps a limit under its name when the server only finds it too large", async () => {
  expect(await namedBy("max_tokens is too large: 9. This model gives at most 4.", { maxTokens: 9 }, {})).toEqual([]);
});
