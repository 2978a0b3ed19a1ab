import { describe, expect, it } from "vitest";
import { playing } from "../../testing/test/provider-backends/harness.js";
import { callsOf, loopback, request } from "../../testing/test/provider-backends/loopback.js";
import { APIS, exchange, LOOK, PROTOCOLS, refusal } from "../test/exchange.js";
import { openai } from "./index.js";

const ENCRYPTED = "reasoning.encrypted_content";

describe.each(APIS)("on %s", (api) => {
  const functionSent = async (inputSchema: Record<string, unknown>, strict?: boolean) => {
    const { body, reply } = await exchange({ tools: [{ ...LOOK, inputSchema, strict }] }, { api });
    return { ...(body.tools[0].function ?? body.tools[0]), warnings: reply.warnings };
  };

  it.each([
    ["gpt-4.1", undefined, true],
    ["gpt-5-chat-latest", undefined, true],
    ["openai/gpt-oss-120b", "low", true],
    ["gpt-5.2", undefined, true],
    ["gpt-5.6-sol", "none", true],
    ["gpt-5.6-sol", undefined, false],
    ["gpt-5.2", "low", false],
    ["gpt-5", undefined, false],
    ["openai/o3-mini", undefined, false],
    ["ft:o4-mini-2025-04-16:acme::a1", undefined, false],
    ["gpt-6-sol", "none", false],
  ] as const)("%s at effort %s is sent temperature: %s", async (model, reasoningEffort, isSent) => {
    const { body, reply } = await exchange({ model, reasoningEffort, temperature: 0 }, { api });

    expect(body.temperature).toBe(isSent ? 0 : undefined);
    expect(reply.warnings).toEqual(isSent ? undefined : [expect.stringContaining("temperature")]);
  });

  it.each([
    ["qwen3", "max", "max"],
    ["gpt-5", "high", "high"],
    ["gpt-5", "none", "minimal"],
    ["gpt-5.1", "minimal", "low"],
    ["gpt-5.2", "max", "xhigh"],
    ["o3", "xhigh", "high"],
    ["gpt-4o", "low", undefined],
  ] as const)("%s, asked for effort %s, is sent %s", async (model, reasoningEffort, sent) => {
    const { body, reply } = await exchange({ model, reasoningEffort }, { api });

    expect(api === "chat" ? body.reasoning_effort : body.reasoning?.effort).toBe(sent);
    expect(reply.warnings).toEqual(sent === reasoningEffort ? undefined : [expect.stringContaining("reasoningEffort")]);
  });

  it("demands some call, or a call of one tool", async () => {
    const named = api === "chat" ? { function: { name: "look" } } : { name: "look" };

    expect((await exchange({ tools: [LOOK], toolChoice: "required" }, { api })).body.tool_choice).toBe("required");
    expect((await exchange({ tools: [LOOK], toolChoice: { tool: "look" } }, { api })).body.tool_choice).toEqual({
      type: "function",
      ...named,
    });
  });

  it("merges the agent's options over the provider's", async () => {
    const extraBody = { metadata: { a: "provider", b: "provider" }, seed: 1 };
    const { body } = await exchange({ providerOptions: { metadata: { b: "agent" }, seed: null } }, { api, extraBody });

    expect([body.metadata, body.seed]).toEqual([{ a: "provider", b: "agent" }, undefined]);
  });

  it("closes a strict tool's schema, and makes its optional arguments nullable", async () => {
    const sent = await functionSent({ type: "object", properties: { a: { type: "string" } } }, true);

    expect([sent.strict, sent.warnings]).toEqual([true, undefined]);
    expect(sent.parameters).toEqual({
      type: "object",
      properties: { a: { anyOf: [{ type: "string" }, { type: "null" }] } },
      required: ["a"],
      additionalProperties: false,
    });
  });

  it.each([
    ["a record", { properties: { a: { type: "object", additionalProperties: { type: "string" } } } }],
    ["an optional null", { properties: { a: { type: ["string", "null"] } } }],
    ["a union at its root", { anyOf: [{ properties: { a: { type: "string" } } }] }],
  ])("sends a strict tool with %s as a plain one, and says so", async (_, schema) => {
    expect(await functionSent(schema, true)).toEqual({
      ...(await functionSent(schema)),
      warnings: [expect.stringContaining('"look"')],
    });
  });

  it("moves a pattern with lookaround into words", async () => {
    const { parameters } = await functionSent({ properties: { a: { type: "string", pattern: "^(?!x)" } } });

    expect(parameters.properties.a).toEqual({ type: "string", description: expect.stringContaining("^(?!x)") });
  });

  it("gives Claude argument names that it takes, and names them back", async () => {
    const tools = [{ ...LOOK, inputSchema: { properties: { $top: { type: "number" } } } }];
    const content = [{ type: "tool_call", id: "a", name: "look", arguments: '{"_top":1}' }] as const;
    const responder = playing(PROTOCOLS[api], { type: "reply", content, finish: "tool_calls" });

    const { raw, reply } = await exchange({ model: "anthropic/claude-sonnet-4.6", tools }, { api }, responder);

    expect(raw).toContain('"properties":{"_top":');
    expect(callsOf(reply)).toEqual([["a", "look", '{"$top":1}']]);
  });

  it("asks a key function for each request, and hides what it gave", async () => {
    const { baseURL, requests } = await loopback(refusal("Bad request from token-2"));
    let count = 0;
    const provider = openai({ api, baseURL, apiKey: async () => `token-${++count}` });

    await expect(provider.generate(request({ providerOptions: { model: "x" } }))).rejects.toMatchObject({
      kind: "invalid_request",
    });
    await expect(provider.generate(request())).rejects.toThrow("token-2");
    await expect(provider.generate(request())).rejects.toThrow("from [hidden]");
    expect(requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer token-1", "Bearer token-2"]);
  });
});

it.each([
  ["gpt-4.1", undefined],
  ["gpt-4o-mini", undefined],
  ["gpt-5", [ENCRYPTED]],
  ["my-deployment", [ENCRYPTED]],
])("asks %s to include %j", async (model, include) => {
  expect((await exchange({ model }, { api: "responses" })).body.include).toEqual(include);
});

it("keeps asking for reasoning when the user asks to include more", async () => {
  const { body } = await exchange({ providerOptions: { include: ["file_search_call.results"] } }, { api: "responses" });

  expect(body.include).toEqual(["file_search_call.results", ENCRYPTED]);
});

it("switches gpt-5.6's reasoning off only for tools on Chat, and names the way to have both", async () => {
  const asked = { model: "gpt-5.6-sol", reasoningEffort: "high" } as const;
  const { body, reply } = await exchange({ ...asked, tools: [LOOK] });

  expect([body.reasoning_effort, reply.warnings]).toEqual(["none", [expect.stringContaining('api: "responses"')]]);
  expect((await exchange(asked)).body.reasoning_effort).toBe("high");
  expect((await exchange({ ...asked, tools: [LOOK] }, { api: "responses" })).body.reasoning).toEqual({
    effort: "high",
  });
});
