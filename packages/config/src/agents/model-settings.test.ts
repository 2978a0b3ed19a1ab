import { scriptedModel } from "@nonoka/testing";
import { expect, it } from "vitest";
import { mistakeIn, project } from "../../test/project.js";

it("an agent's model settings reach the request, with the vendor's keys as they were written", async () => {
  const { config, agent } = await project(`
agent:
  model: scripted/x
  tools: [./tools.ts]
  reasoning_effort: None
  tool_choice: { tool: look_up }
  provider_options: { scripted: { service_tier: flex, thinkingConfig: { budget_tokens: 5 }, store: null } }
  vendor_tools: { scripted: [{ type: web_search, user_location: { timeZone: UTC } }] }`);
  const model = scriptedModel(["Done."]);
  await (await config.runner.build({ providers: [model] })).runReact(await agent(), "Go");

  expect(model.requests[0]).toMatchObject({
    reasoningEffort: "none",
    toolChoice: { tool: "look_up" },
    providerOptions: { service_tier: "flex", thinkingConfig: { budget_tokens: 5 }, store: null },
    vendorTools: [{ type: "web_search", user_location: { timeZone: "UTC" } }],
  });
});

it("another model leaves a provider's settings unused, and their variables unneeded", async () => {
  const settings = `provider_options: { openai: { user: "\${NOT_SET}" } }, vendor_tools: { openai: [{ type: web_search }] }`;
  const yaml = `defaults: { model: "\${MODEL:-openai/gpt-5}", ${settings} }\nagents: { a: {}, b: { model: scripted/x } }`;

  const asWritten = await project(yaml);
  expect(await asWritten.run("Go", "b")).toMatchObject({ status: "completed" });
  await expect(asWritten.config.agents.a?.build({ offline: true })).rejects.toThrow("NOT_SET is not set");

  const overridden = await project(yaml, {}, { MODEL: "scripted/demo" });
  expect(await overridden.run("Go", "a")).toMatchObject({ status: "completed" });
  expect((await overridden.config.check()).warnings).toEqual([
    expect.stringMatching(/defaults.provider_options: These are not sent/),
    expect.stringMatching(/defaults.vendor_tools: These are not sent/),
  ]);
});

it.each([
  ["reasoning_effort: huge", /reasoning_effort: It must be one of: none, minimal/],
  ["tool_choice: look_up", /tool_choice: It must be auto, none, required or \{ tool: NAME \}/],
  ["tool_choice: required", /tool_choice: Agent "agent" has no tool to call/],
  ["tool_choice: { tool: lookup }, tools: [./tools.ts]", /no tool "lookup".*look_up/],
  ["provider_options: { opnai: { store: false } }", /provider_options.opnai: .*Did you mean "openai"/],
  ["provider_options: { service_tier: flex }", /provider_options.service_tier: It must be a map/],
  ["vendor_tools: { openai: [web_search] }", /vendor_tools.openai\[0\]: It must be a map/],
])("%s is a mistake", async (setting, message) => {
  expect(await mistakeIn(`agent: { model: scripted/x, ${setting} }`)).toMatch(message);
});

it("one-hour cache writes and web searches cost what the file says", async () => {
  const { config, agent } = await project(`
agent: { model: scripted/x }
runner: { prices: { scripted/x: { input: 1, output: 0, cache_write_1h: 7, web_search: 0.5 } } }`);
  const usage = { inputTokens: 1e6, outputTokens: 0, cacheWriteTokens: 1e6, cacheWrite1hTokens: 1e6, webSearches: 2 };
  const model = scriptedModel([{ content: [{ type: "text", text: "Done." }], finish: "stop", usage }]);
  const result = await (await config.runner.build({ providers: [model] })).runReact(await agent(), "Go");
  expect(result.usage.costUsd).toBe(8);
});
