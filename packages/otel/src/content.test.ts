import { defineAgent, image, plan, receipt, tool } from "@nonoka/core";
import { calls, fails } from "@nonoka/testing";
import { expect, it } from "vitest";
import { named, setUp } from "../test/support.js";

const base = { name: "main", model: "scripted/demo" };
const echo = tool({ name: "echo", description: "Echo.", execution: { readOnly: true }, run: (args) => args });
const KEY = `sk-${"PLANTED".repeat(4)}`;

it("captures content in the conventions' shapes", async () => {
  const { runner, spans } = await setUp([calls("echo", { n: 7 }), "Seven."], { captureContent: true });
  await runner.runReact(defineAgent({ ...base, systemPrompt: "Be brief.", tools: [echo] }), "Echo 7");

  const all = await spans();
  const parsed = (key: string) => JSON.parse(named(all, "chat demo")[1]?.attributes[key]);
  const { "gen_ai.tool.call.id": id, ...attributes } = named(all, "execute_tool echo")[0].attributes;
  expect(attributes).toMatchObject({ "gen_ai.tool.call.arguments": '{"n":7}', "gen_ai.tool.call.result": '{"n":7}' });
  expect(parsed("gen_ai.system_instructions")).toEqual([{ type: "text", content: "Be brief." }]);
  expect(parsed("gen_ai.input.messages")).toEqual([
    { role: "user", parts: [{ type: "text", content: "Echo 7" }] },
    { role: "assistant", parts: [{ type: "tool_call", id, name: "echo", arguments: { n: 7 } }] },
    { role: "tool", parts: [{ type: "tool_call_response", id, response: { n: 7 } }] },
  ]);
  expect(parsed("gen_ai.output.messages")).toEqual([
    { role: "assistant", parts: [{ type: "text", content: "Seven." }], finish_reason: "stop" },
  ]);
});

it.each([false, true])(
  "does not fail a run whose reply has no finish reason, with captureContent %s",
  async (captureContent) => {
    const { runner, spans } = await setUp([{ content: [{ type: "text", text: "Seven." }] }], { captureContent });
    expect(await runner.runReact(defineAgent(base), "Echo 7")).toMatchObject({ status: "completed", data: "Seven." });
    expect(named(await spans(), "chat demo")).toHaveLength(1);
  },
);

it("shows the use of a vendor's tool without its secrets or its opaque result, and counts it", async () => {
  const content = [
    { type: "reasoning", text: "", vendorTool: { name: "web_search", input: { query: "tides", apiKey: "PLANTED" } } },
    { type: "reasoning", text: "", opaque: { page: "PLANTED" } },
    { type: "text", text: "At noon." },
  ] as const;
  const usage = { inputTokens: 90, outputTokens: 5, cacheWriteTokens: 40, webSearches: 1 };
  const { runner, spans, bodies } = await setUp([{ content, finish: "stop", usage }], { captureContent: true });
  await runner.runReact(defineAgent(base), "When is high tide?");

  const { attributes } = named(await spans(), "chat demo")[0];
  expect(JSON.parse(attributes["gen_ai.output.messages"])[0].parts).toMatchObject([
    { type: "server_tool_call", name: "web_search", server_tool_call: { arguments: { query: "tides" } } },
    { type: "text", content: "At noon." },
  ]);
  expect(attributes).toMatchObject({ "gen_ai.usage.cache_write.input_tokens": 40, "nonoka.usage.web_searches": 1 });
  expect(bodies.join()).not.toContain("PLANTED");
});

it.each([false, true])("exports no planted credential, with captureContent %s", async (captureContent) => {
  const leak = tool({
    name: "leak",
    description: "Fail.",
    run: () => Promise.reject(new Error(`401 for Authorization: Bearer PLANTED123 and ${KEY}`)),
  });
  const args = {
    apiKey: "PLANTED",
    credentials: { pin: ["PLANTED"] },
    url: "https://user:PLANTED@db.example/?token=PLANTED",
    body: JSON.stringify({ password: "PLANTED" }),
    long: `${"x ".repeat(7994)}${KEY}`,
  };
  const batch = calls(["echo", args], ["leak"], [KEY], ["echo", `{"key": "${KEY}`]);
  const { runner, spans, points, bodies } = await setUp([batch, fails(`Bad key ${KEY}`)], {
    captureContent,
    captureErrors: true,
  });
  const agent = defineAgent({ ...base, systemPrompt: `Use ${KEY}`, tools: [echo, leak] });

  await runner.runReact(agent, `${"x ".repeat(7994)}${KEY}`);

  const all = await spans();
  await points("gen_ai.execute_tool.duration");
  expect(bodies.join()).not.toContain("PLANTED");
  expect(named(all, "execute_tool leak")[0]?.status.message).toContain("401 for Authorization");
  expect(all.at(-1)?.status.message).toContain("Bad key [redacted]");
  expect(bodies.join().includes("db.example")).toBe(captureContent);
});

const query = tool({ name: "query", description: "Query.", run: () => receipt({ result: "PRIVATE", failed: true }) });
const relay = tool({ name: "relay", description: "Relay.", run: (_, ctx) => ctx.callTool("query") });
const quoting = defineAgent({
  ...base,
  tools: [query, relay],
  reflection: { evaluate: () => ({ passed: false, feedback: "PRIVATE" }), maxIterations: 1 },
});

it.each([
  ["step_failed", [], (runner) => runner.runPlan(quoting, plan("Go").step("a", query, {}).build())],
  ["tool_failed", [calls("relay"), "Done."], (runner) => runner.runReact(quoting, "Go")],
  ["refused", [{ content: [], finish: "refusal", refusal: "PRIVATE" }], (runner) => runner.runReact(quoting, "Go")],
  ["reflection_exhausted", ["Done."], (runner) => runner.runReflective(quoting, "Go")],
])("treats the message of %s as content, since it quotes a tool or a model", async (type, script, run) => {
  for (const captureContent of [false, true]) {
    const { runner, spans, bodies } = await setUp(script, { captureContent, captureErrors: true });
    await run(runner);
    const failed = (await spans()).findLast(({ attributes }) => attributes["error.type"] === type);
    expect(failed?.status.code).toBe(2);
    if (captureContent) expect(failed?.status.message).toContain("PRIVATE");
    else expect(bodies.join()).not.toContain("PRIVATE");
  }
});

it("leaves out media and opaque data, and keeps a long history's span small and valid", async () => {
  const picture = image({ mediaType: "image/png", data: "UElYRUxT" });
  const shot = tool({ name: "shot", description: "Shoot.", run: () => ({ picture }) });
  const reasoned = {
    content: [{ type: "reasoning", text: "Hm.", opaque: "SIGNATURE" }, ...calls("shot").content],
    finish: "tool_calls",
  };
  const long = Array.from({ length: 8 }, (_, n) => calls(["echo", { n, text: "word ".repeat(9000) }]));
  const { runner, spans, bodies } = await setUp([reasoned, ...long, "Done."], { captureContent: true });

  await runner.runReact(defineAgent({ ...base, tools: [shot, echo] }), [picture]);

  const { attributes } = named(await spans(), "chat demo").at(-1);
  const kept = JSON.parse(attributes["gen_ai.input.messages"]);
  expect(attributes["gen_ai.input.messages"].length).toBeLessThan(100_000);
  expect(kept.length + attributes["nonoka.input.messages_omitted"]).toBe(19);
  expect(bodies.join()).toContain("image/png");
  expect(bodies.join()).not.toMatch(/UElYRUxT|SIGNATURE/);
});

it("describes a picture that is kept beside the journal, without its bytes or its id", async () => {
  const picture = image({ mediaType: "image/png", data: "AAAA".repeat(10_000) });
  const shot = tool({ name: "shot", description: "Shoot.", run: () => picture });
  const { runner, spans, bodies } = await setUp([calls("shot"), "Seen."], { captureContent: true });
  await runner.runReact(defineAgent({ ...base, tools: [shot] }), [picture]);

  const [prompt] = JSON.parse(named(await spans(), "chat demo")[1].attributes["gen_ai.input.messages"]);
  expect(prompt.parts).toEqual([{ type: "image", mime_type: "image/png" }]);
  expect(bodies.join()).not.toMatch(/AAAAAAAA|stored/);
});

it.each([
  [{}, undefined],
  [{ captureErrors: true }, "No account for ada@example.com"],
])("with %j, gives a tool's error the message %s", async (options, message) => {
  const run = () => Promise.reject(new Error("No account for ada@example.com"));
  const find = tool({ name: "find", description: "Find.", execution: { readOnly: true }, run });
  const { runner, spans } = await setUp([calls("find"), "Sorry."], options);
  await runner.runReact(defineAgent({ ...base, tools: [find] }), "Go");

  const [{ status, attributes }] = named(await spans(), "execute_tool find");
  expect([status.message || undefined, attributes["error.type"]]).toEqual([message, "Error"]);
});
