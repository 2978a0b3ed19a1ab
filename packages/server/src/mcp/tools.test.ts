import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { defineAgent, workflow } from "@nonoka/core";
import { calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { setUp } from "../../test/fixtures.js";
import { eventually, setUpFlows } from "../../test/flows.js";
import { mcpClient } from "../../test/mcp-client.js";

describe("an agent as a tool", () => {
  it("gives its answer as text, and goes on with a conversation by its session", async () => {
    const { url } = await setUp({ replies: ({ messages }) => `${messages.length} so far` });
    const mcp = await mcpClient(url);
    const first = await mcp.client.callTool({
      name: "support",
      arguments: { prompt: "Hi", requestId: "a", sessionId: "" },
    });
    const { sessionId } = first.structuredContent;
    expect(first.isError).toBe(false);
    expect(first.content.map(({ text }) => text)).toEqual([
      "1 so far",
      JSON.stringify({ status: "completed", sessionId }),
    ]);
    expect(await mcp.ask({ sessionId })).toEqual({ sessionId, status: "completed", data: "3 so far" });
    expect((await mcp.ask({ sessionId: "mistyped" })).error.code).toBe("session_not_found");
  });

  it("gives structured output as structured content, at once and when asked later", async () => {
    const output = z.object({ cents: z.number(), currency: z.string().default("EUR") });
    const api = await setUp({ replies: ['{"cents":5}'], agent: { output } });
    const mcp = await mcpClient(api.url);
    const { sessionId, data } = await mcp.ask();
    expect(data).toEqual({ cents: 5, currency: "EUR" });
    const { length } = await api.runner.describeSession(sessionId);
    expect((await mcp.status(sessionId)).data).toEqual(data);
    expect(await api.runner.describeSession(sessionId)).toMatchObject({ length });
  });

  it("needs only a prompt, for which it lists no pattern", async () => {
    const mcp = await mcpClient((await setUp({ replies: ["Hi."] })).url);
    const [{ inputSchema }] = (await mcp.client.listTools()).tools;
    expect(inputSchema.required).toEqual(["prompt"]);
    expect(inputSchema.properties.prompt).toEqual({ type: "string", description: expect.any(String) });
    for (const requestId of [undefined, null, ""])
      expect(await mcp.ask({ requestId })).toEqual({ status: "completed", data: "Hi.", sessionId: expect.any(String) });
  });

  it("has its reflection judge the answer, whoever calls", async () => {
    const reflection = { evaluate: ({ turn }) => ({ passed: turn > 1, feedback: "Say more." }) };
    const { url } = await setUp({ replies: ["Draft.", "Final."], agent: { reflection } });
    expect((await (await mcpClient(url)).ask()).data).toBe("Final.");
  });

  it("marks a run that fails as an error, with its session", async () => {
    const { url } = await setUp({ replies: [calls("lookup"), "Late."], agent: { maxTurns: 1 } });
    const { client } = await mcpClient(url);
    expect(await client.callTool({ name: "support", arguments: { prompt: "Hi", requestId: "a" } })).toMatchObject({
      isError: true,
      structuredContent: { status: "failed", sessionId: expect.any(String), termination: { reason: "max_turns" } },
    });
  });

  it.each([
    [{ prompt: " " }, "prompt"],
    [{ requestId: 7 }, "requestId"],
    [{ sessionId: 7 }, "sessionId"],
    [{ promt: "Hi" }, "promt"],
  ])("tells the model what is wrong with %j, and starts nothing", async (args, field) => {
    const { url, runner } = await setUp();
    expect((await (await mcpClient(url)).ask(args)).error).toMatchObject({ code: "invalid_request", field });
    expect((await runner.listSessions()).sessions).toEqual([]);
  });

  it("has a valid name of its own, whatever the agent is called", async () => {
    const given = ["a.b", "a b", "a_b", "run_status", "客服", "支援", `${"x".repeat(70)}1`, `${"x".repeat(70)}2`];
    const agents = given.map((name) => defineAgent({ name, model: "scripted/demo" }));
    const { url, runner } = await setUp({ replies: ["Hi."], agents });
    const mcp = await mcpClient(url);
    const names = await mcp.names();
    expect(new Set(names).size).toBe(given.length + 2);
    expect(names[2]).toBe("a_b");
    for (const [index, agent] of given.entries()) {
      expect(names[index]).toMatch(/^[\w-]{1,64}$/);
      const { sessionId } = await mcp.call(names[index], { prompt: "Hi", requestId: "r" });
      expect(await runner.describeSession(sessionId)).toMatchObject({ agent });
    }
  });
});

describe("a workflow as a tool", () => {
  it("has the workflow's schema, says what it waits for, and gives its result later", async () => {
    const api = await setUpFlows();
    const mcp = await mcpClient(api.url, "sam");
    expect((await mcp.client.listTools()).tools[1]).toMatchObject({
      name: "chase",
      description: "Chase an invoice.",
      inputSchema: { properties: { invoice: { type: "string" } }, required: ["invoice"] },
    });
    expect((await mcp.call("chase", { invoice: 7, requestId: "r" })).error).toEqual({
      code: "invalid_input",
      message: expect.stringContaining("invoice"),
    });
    const waiting = await mcp.call("chase", { invoice: "7", requestId: "r" });
    expect(waiting).toMatchObject({ status: "waiting", events: ["paid"], wakeAt: expect.any(Number) });
    expect(await mcp.status(waiting.sessionId)).toEqual(waiting);
    await api.as("sam").post(`/sessions/${waiting.sessionId}/events`, { name: "paid", data: { cents: 64 } });
    await eventually(() => mcp.status(waiting.sessionId)).toMatchObject({ status: "completed", data: 64 });
  });

  const tree = z.object({
    get children() {
      return z.array(tree);
    },
  });
  it.each([
    ["nothing", undefined, {}, null],
    ["a list", z.array(z.number()), { input: [1] }, [1]],
    ["a map", z.record(z.string(), z.number()), { input: { a: 1 } }, { a: 1 }],
    ["a requestId of its own", z.object({ requestId: z.number() }), { input: { requestId: 1 } }, { requestId: 1 }],
    ["a tree", tree, { input: { children: [{ children: [] }] } }, { children: [{ children: [] }] }],
    ["a forest", z.array(tree), { input: [{ children: [] }] }, [{ children: [] }]],
    ["a strict object", z.strictObject({ a: z.number() }), { a: 1 }, { a: 1 }],
  ])("takes %s, in arguments that fit its listed schema", async (_, input, given, received) => {
    const echo = workflow({ name: "echo", input, run: (_, value) => value });
    const mcp = await mcpClient((await setUpFlows({ workflows: [echo] })).url);
    const { inputSchema } = (await mcp.client.listTools()).tools.find(({ name }) => name === "echo");
    const args = { ...given, requestId: "r" };
    expect(new AjvJsonSchemaValidator().getValidator(inputSchema)(args)).toMatchObject({ valid: true });
    const { status, data } = await mcp.call("echo", args);
    expect([status, data]).toEqual(["completed", received]);
  });
});

describe("callers", () => {
  it("gives a customer only their agents, and no workflow", async () => {
    const agents = ["support", "admin"].map((name) => defineAgent({ name, model: "scripted/demo" }));
    const { url } = await setUpFlows({ agents });
    const ann = await mcpClient(url, "ann");
    expect(await ann.names()).toEqual(["support", "run_status", "cancel_run"]);
    for (const name of ["admin", "chase", "absent"])
      await expect(ann.call(name, { requestId: "r" })).rejects.toThrow(
        /-32602.*Tools: support, run_status, cancel_run\.$/,
      );
  });

  it("keeps another tenant from a session, and from its requestId", async () => {
    const { url } = await setUpFlows();
    const [sam, rival] = [await mcpClient(url, "sam"), await mcpClient(url, "rival")];
    const { sessionId } = await sam.ask({ requestId: "r" });
    for (const refused of [rival.status(sessionId), rival.cancel(sessionId), rival.ask({ sessionId })])
      expect((await refused).error.code).toBe("session_not_found");
    const own = await rival.ask({ requestId: "r" });
    expect(own).toEqual({ status: "completed", data: "Hi.", sessionId: expect.not.stringContaining(sessionId) });
  });

  it("lets a model cancel only what its own caller began over MCP", async () => {
    const again = workflow({
      name: "again",
      input: z.number(),
      run: (w, round) => (round === 0 ? w.continueWith(1) : w.sleep("rest", "1d")),
    });
    const api = await setUpFlows({ workflows: [again] });
    const [operator, sam] = [await mcpClient(api.url), await mcpClient(api.url, "sam")];
    await api.post("/workflows/chase/runs", { input: { invoice: "7" }, sessionId: "invoice-7", wait: true });
    const { sessionId } = await sam.call("again", { input: 0 });
    for (const id of ["invoice-7", sessionId]) {
      expect((await operator.cancel(id)).error.message).toContain("was not started by you");
      expect(await api.statusOf(id)).toBe("waiting");
    }
    expect(await sam.client.callTool({ name: "cancel_run", arguments: { sessionId } })).toMatchObject({
      isError: false,
      structuredContent: { status: "cancelled" },
    });
  });

  it("does not let a customer cancel their workflow", async () => {
    const api = await setUpFlows({ replies: [calls("refund"), "Started."] });
    const ann = await mcpClient(api.url, "ann");
    await ann.ask();
    const [{ id }] = (await api.runner.listSessions({ agent: "refund" })).sessions;
    expect((await ann.cancel(id)).error.message).toContain("A customer may answer a workflow's calls, but not cancel");
  });
});
