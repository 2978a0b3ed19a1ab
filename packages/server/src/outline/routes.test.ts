import { defineAgent, tool, workflow } from "@nonoka/core";
import { agentTool, memoryStore } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { byName, setUp } from "../../test/fixtures.js";

const UNLIMITED = { maxTurns: null, maxSteps: null, loopDetection: false };
const lookups = (count: number) => [...Array(count).fill(calls("lookup")), "Done."];
const sketch = ({ rows }) =>
  rows.map(({ depth, name, status }) => `${" ".repeat(depth)}${name} ${status ?? ""}`.trimEnd());

describe("a session's outline", () => {
  it("gives the same rows whichever page they are on", async () => {
    const { runner, agent, get } = await setUp({ replies: lookups(20), agent: UNLIMITED });
    await runner.runReact(agent, "Go", { sessionId: "s" });
    const { rows, total } = (await get("/sessions/s/outline")).body;
    expect([rows.length, total]).toEqual([42, 42]);

    for (const [index, row] of rows.entries()) {
      expect((await get(`/sessions/s/outline?limit=1&row=${row.id}`)).body).toMatchObject({ from: index, rows: [row] });
      expect((await get(`/sessions/s/outline?limit=1&index=${index}`)).body.rows).toEqual([row]);
    }
    expect((await get("/sessions/s/outline?limit=5")).body.rows).toEqual(rows.slice(-5));
    expect((await get("/sessions/s/outline?limit=5&index=900")).body.rows).toEqual(rows.slice(-5));
  });

  it("keeps a sub-agent's rows under its call, which waits while they do", async () => {
    const pay = tool({ name: "pay", description: "", needsApproval: true, run: () => "paid" });
    const clerk = defineAgent({ name: "clerk", model: "scripted/demo", systemPrompt: "clerk", tools: [pay] });
    const replies = ({ system }) =>
      system === "clerk" ? calls("pay") : calls(["clerk", { task: "A" }], ["clerk", { task: "B" }]);
    const { runner, agent, get } = await setUp({ replies, agent: { tools: [agentTool(clerk)] } });
    await runner.runReact(agent, "Go", { sessionId: "s" });

    const waiting = [
      " clerk waiting",
      "  clerk waiting",
      "   scripted/demo tool_calls",
      "   pay waiting",
      "    approval",
    ];
    expect(sketch((await get("/sessions/s/outline")).body)).toEqual([
      "support paused",
      " scripted/demo tool_calls",
      ...waiting,
      " clerk queued",
    ]);
  });

  it("does not say that an approval is still awaited once its run has failed", async () => {
    const pay = tool({ name: "pay", description: "", needsApproval: true, run: () => "paid" });
    const fail = () => Promise.reject(new Error("Down."));
    const flow = workflow({ name: "flow", run: (w) => Promise.all([w.call("pay", pay, {}), w.step("ship", fail)]) });
    const { runner, get } = await setUp();
    await runner.runWorkflow(flow, undefined, { sessionId: "s" });

    const { body } = await get("/sessions/s/outline");
    expect(sketch(body).slice(0, 3)).toEqual(["flow failed", " pay stopped", "  approval stopped"]);
  });

  it("reads only the records that are new, however many ask at once", async () => {
    const store = memoryStore();
    const read = store.read.bind(store);
    let lines = 0;
    store.read = async (...args) => {
      const page = await read(...args);
      lines += page.records.length;
      return page;
    };
    const { runner, agent, get } = await setUp({ store, replies: [...lookups(100), "Again."], agent: UNLIMITED });
    await runner.runReact(agent, "Go", { sessionId: "s" });
    const { length } = await runner.describeSession("s");

    lines = 0;
    const pages = await Promise.all([1, 2, 3].map(() => get("/sessions/s/outline")));
    expect([lines, ...pages.map(({ body }) => body.total)]).toEqual([length, 202, 202, 202]);
    await runner.runReact(agent, "More", { sessionId: "s" });
    lines = 0;
    const { body } = await get("/sessions/s/outline");
    expect(lines).toBe(body.length - length);
  });

  it("never shows a deleted session's rows to whoever takes its id", async () => {
    const staff = byName({
      acme: { name: "a", roles: [], tenant: "acme" },
      globex: { name: "g", roles: [], tenant: "globex" },
    });
    const { runner, agent, as } = await setUp({ replies: ["Done."], ...staff });
    await runner.runReact(agent, "Of acme", { sessionId: "s", tenant: "acme" });
    expect((await as("acme").get("/sessions/s/outline")).body.rows[0].details.task).toBe("Of acme");
    await runner.deleteSession("s");
    await runner.runReact(agent, "Of globex", { sessionId: "s", tenant: "globex" });

    expect((await as("globex").get("/sessions/s/outline")).body.rows[0].details.task).toBe("Of globex");
    expect((await as("acme").get("/sessions/s/outline")).status).toBe(404);
  });

  it("has only the start of a large result, which is still searched and can be read whole", async () => {
    const result = { log: `${"x".repeat(100_000)} said "Ｄéjà vu"\nand left` };
    const tools = [tool({ name: "read", description: "", run: () => result })];
    const { runner, agent, get } = await setUp({ replies: [calls("read"), "Done."], agent: { tools } });
    await runner.runReact(agent, "Go", { sessionId: "s" });
    const call = (await get("/sessions/s/outline")).body.rows.find(({ kind }) => kind === "tool");
    const find = async (text) => (await get(`/sessions/s/outline/search?${new URLSearchParams({ text })}`)).body;

    expect([call.details.result.length, call.cut]).toEqual([1000, { result: JSON.stringify(result).length }]);
    expect((await get(`/sessions/s/outline/details?row=${call.id}`)).body.details.result).toEqual(result);
    for (const text of [' "DE\u0301JÀ VU" ', "READ", '"log": "x'])
      expect(await find(text)).toEqual({ total: 1, rows: [call.id] });
    expect(await find("attempts")).toEqual({ total: 0, rows: [] });
    expect((await find(" ")).error.field).toBe("text");
    expect((await get("/sessions/s/outline/details?row=none")).body.error.message).toContain('no row "none"');
  });

  it("lists the messages that the reducer keeps, after one has been replaced and in a fork", async () => {
    const { runner, agent, get } = await setUp();
    await runner.runReact(agent, "Go", { sessionId: "s" });
    for (const text of ["one", "two", "three"]) await (await runner.send(agent, "s", text)).result();
    const { records } = (await get("/sessions/s/records?before=end")).body;
    const replaces = records.filter(({ type }) => type === "message_received")[1].seq;
    await (await runner.send(agent, "s", "instead", { replaces })).result();
    const queued = async (id) => (await get(`/sessions/${id}/outline/overview`)).body.messages.map(({ text }) => text);

    expect(await queued("s")).toEqual(["one", "instead"]);
    expect((await runner.describeSession("s")).keptMessages).toBe(2);
    expect(await queued(await runner.fork("s"))).toEqual([]);
  });
});
