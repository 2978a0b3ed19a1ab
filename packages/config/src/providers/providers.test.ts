import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { mistakeIn, project } from "../../test/project.js";

beforeEach(() => {
  for (const vendor of ["OPENAI", "ANTHROPIC"])
    for (const name of ["API_KEY", "BASE_URL"]) vi.stubEnv(`${vendor}_${name}`, undefined);
});
afterEach(() => vi.unstubAllEnvs());

it("the demo model calls a read-only tool once, and says what it is", async () => {
  const { run } = await project("agent: { model: scripted/demo, tools: [./tools.ts:refund, ./tools.ts:lookUp] }");
  const data = expect.stringMatching(
    /^I called look_up, which gave: order 42\n\nThis is a scripted model.*openai\/gpt-5/,
  );
  expect(await run("Where is 42?")).toMatchObject({ data, usage: { modelCalls: 2 } });
});

it("the demo model calls no tool that has effects", async () => {
  const { run } = await project("agent: { model: scripted/demo, tools: [./tools.ts:refund] }");
  expect(await run()).toMatchObject({ data: expect.stringMatching(/^This is a scripted model/) });
});

it("a missing key fails the agent's build, but not an offline build or the Runner's", async () => {
  const { config, agent } = await project(
    "agents:\n  a: { model: scripted/demo, tools: [agent:b] }\n  b: { model: [scripted/demo, anthropic/claude] }",
  );
  await expect(agent("a")).rejects.toMatchObject({
    code: "invalid_config",
    message: expect.stringMatching(/:3: .*Set ANTHROPIC_API_KEY/),
  });
  expect((await (await config.runner.build()).listSessions()).sessions).toEqual([]);
  const offline = await config.agents.a?.build({ offline: true });
  vi.stubEnv("ANTHROPIC_API_KEY", "key");
  expect(await agent("a")).toBe(offline);
});

it("an unused provider's mistake is a warning", async () => {
  const { config } = await project("providers:\n  work: { type: openai }\nagent: { model: scripted/demo }");
  expect((await config.check()).warnings).toEqual([expect.stringMatching(/:2: .*no API key/)]);
});

it("a compatible server gets the entry's settings, and its calls are priced", async () => {
  const requests: unknown[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await json(request) });
    const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: "Hello" } }];
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices, usage: { prompt_tokens: 1_000_000, completion_tokens: 0 } }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());

  const { run } = await project(`
providers:
  local:
    type: openai
    base_url: http://127.0.0.1:${(server.address() as AddressInfo).port}/v1
    api_key: 0123
    headers: { x-api-version: 1.10 }
    extra_body: { top_k: 5 }
agent: { model: local/qwen3, runtime_limits: { max_cost_usd: 5 } }
runner: { prices: { local/qwen3: { input: 2, output: 3 } } }`);
  expect(await run()).toMatchObject({ data: "Hello", usage: { costUsd: 2 } });
  expect(requests).toMatchObject([
    {
      url: "/v1/chat/completions",
      headers: { authorization: "Bearer 0123", "x-api-version": "1.10" },
      body: { model: "qwen3", top_k: 5 },
    },
  ]);
});

it("an imported provider goes by its entry's name", async () => {
  const source = `import { scriptedModel } from "@nonoka/testing"; export const create = ({ text }) => scriptedModel([text]);`;
  const yaml = "providers:\n  mine: { import: ./mine.ts:create, options: { text: Mine } }\nagent: { model: mine/x }";
  expect(await (await project(yaml, { "mine.ts": source })).run()).toMatchObject({ data: "Mine" });
});

it("a cost cap needs a price, which the catalog has for a vendor under any name", async () => {
  const yaml = (model: string) =>
    `providers:\n  work: { type: openai, api_key: k }\nagent: { model: work/${model}, runtime_limits: { max_cost_usd: 1 } }`;
  expect((await (await project(yaml("gpt-5"))).config.check()).warnings).toEqual([]);
  expect(await mistakeIn(yaml("unheard-of"))).toMatch(/:3: .*has no price. Under runner.prices/);
});

it("an imported api_key is called for each request, and not before", async () => {
  const keys: unknown[] = [];
  const server = createServer((request, response) => {
    keys.push(request.headers.authorization);
    const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: "Hello" } }];
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ choices }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const { config, run } = await project(
    `providers:
  local: { type: openai, base_url: "${url}", api_key: { import: ./key.ts:next } }
  anthropic: { api_key: { import: ./key.ts:next } }
agent: { model: local/m }`,
    { "key.ts": `let count = 0; export const next = async () => "token-" + ++count;` },
  );

  expect((await config.check()).warnings).toEqual([]);
  await run();
  await run();
  expect(keys).toEqual(["Bearer token-1", "Bearer token-2"]);
});
