import { defineAgent } from "@nonoka/core";
import { agentTool, memoryStore, Runner } from "@nonoka/runtime";
import { calls, says, scriptedModel } from "@nonoka/testing";
import { expect, it, onTestFinished } from "vitest";
import { byName, setUp } from "../../test/fixtures.js";

const CALLERS = {
  operator: { allOwners: true },
  acme: { name: "sam", roles: [], tenant: "acme" },
  tenantless: { name: "kim", roles: [] },
};
const usage = { inputTokens: 1_000_000, outputTokens: 0 };
const prices = { "scripted/small": { input: 1, output: 1 }, "scripted/large": { input: 10, output: 10 } };

/** A call costs $1 on the small model and $10 on the large. */
async function ledger(reply = () => says("Done.")) {
  const store = memoryStore();
  let now = 0;
  const model = scriptedModel(() => ({ ...reply(), usage }));
  const runner = new Runner({ providers: [model], checkpoint: store, prices, clock: { now: () => now } });
  onTestFinished(() => runner.close());
  const { as } = await setUp({ store, recover: false, ...byName(CALLERS) });
  function run(at: string, name: string, size: string, options = {}) {
    now = Date.parse(at);
    return runner.runReact(defineAgent({ name, model: `scripted/${size}` }), "Hello", options);
  }
  async function pages(query: string, who = "operator") {
    const all = [];
    for (let cursor = ""; cursor !== undefined; cursor = all.at(-1).cursor)
      all.push((await as(who).get(`/costs?${query}${cursor && `&cursor=${cursor}`}`)).body);
    return all;
  }
  const costs = async (query: string, who?: string) =>
    (await pages(query, who))
      .flatMap(({ rows }) => rows.map(({ day, agent, model, usage }) => `${day} ${agent} ${model} ${usage.costUsd}`))
      .sort();
  return { runner, store, run, pages, costs, get: as("operator").get };
}

it("counts each call on its own day, agent and model, however old its session is", async () => {
  const { run, costs } = await ledger();
  await run("2031-01-01T12:00Z", "desk", "small", { sessionId: "old" });
  await run("2031-03-04T12:00Z", "desk", "large", { sessionId: "old" });
  await run("2031-03-04T23:30Z", "desk", "large");
  await run("2031-03-05T12:00Z", "triage", "small");
  await run("2031-03-05T12:00Z", "triage", "unpriced");
  const from = Date.parse("2031-03-01");
  const triage = ["2031-03-05 triage scripted/small 1", "2031-03-05 triage scripted/unpriced null"];
  expect(await costs(`from=${from}`)).toEqual(["2031-03-04 desk scripted/large 20", ...triage]);
  expect(await costs(`from=${from}&timezone=Europe/Oslo`)).toEqual([
    "2031-03-04 desk scripted/large 10",
    "2031-03-05 desk scripted/large 10",
    ...triage,
  ]);
});

it("counts a call under the agent that made it, in a sub-agent, after a handoff and in a fork", async () => {
  const turns = [calls("search", { task: "Look." }), says("Found."), calls("transfer_to_billing", {})];
  const { runner, costs } = await ledger(() => turns.shift() ?? says("Done."));
  const [search, billing] = ["search", "billing"].map((name) =>
    defineAgent({ name, description: name, model: "scripted/large" }),
  );
  const desk = defineAgent({
    name: "desk",
    model: "scripted/small",
    tools: [agentTool(search)],
    handoffs: () => [billing],
  });
  await runner.runReact(desk, "Hello", { sessionId: "s" });
  await runner.runReact(desk, "And now?", { sessionId: "s" });
  let at = 0;
  for await (const { type, seq } of runner.watch("s", { until: "now" })) if (type === "run_started") at = seq;
  await runner.resume(desk, await runner.fork("s", { at }));
  expect(await costs("from=0")).toEqual([
    "1970-01-01 billing scripted/large 30",
    "1970-01-01 desk scripted/small 2",
    "1970-01-01 search scripted/large 10",
  ]);
});

it("does not count again what a fork has copied", async () => {
  const { runner, run, costs } = await ledger();
  await run("2031-03-04T12:00Z", "desk", "large", { sessionId: "a" });
  await run("2031-03-04T13:00Z", "desk", "small", { sessionId: await runner.fork(await runner.fork("a")) });
  expect(await costs("from=0")).toEqual(["2031-03-04 desk scripted/large 10", "2031-03-04 desk scripted/small 1"]);
});

it("gives staff only their own tenant's costs", async () => {
  const { run, costs } = await ledger();
  for (const tenant of ["acme", "globex"]) await run("2031-03-04", tenant, "small", { tenant });
  await run("2031-03-04", "none", "small");
  const agents = async (who, more = "") => (await costs(`from=0${more}`, who)).map((row) => row.split(" ")[1]);
  expect(await agents("acme")).toEqual(["acme"]);
  expect(await agents("tenantless")).toEqual(["none"]);
  expect(await agents("acme", "&tenant=globex")).toEqual([]);
  expect(await agents("operator", "&tenant=globex")).toEqual(["globex"]);
});

it("splits much work over pages, within a session too, and counts each call once", async () => {
  const { store, run, pages } = await ledger();
  for (let count = 0; count < 3; count++) await run("2031-03-04", "desk", "small", { sessionId: `s${count}` });
  const spend = { model: "scripted/small", ms: 1, usage, costUsd: 1 };
  const lease = { token: "long", holder: "test", ttlMs: 600_000 };
  const { length } = await store.acquire("s1", lease);
  const records = Array.from({ length: 45_000 }, (_, index) =>
    JSON.stringify({ type: "model_failed", seq: length + index, at: Date.parse("2031-03-04"), kind: "timeout", spend }),
  );
  await store.append("s1", { ...lease, seq: length, records, sync: false, release: true });

  const all = await pages("from=0");
  const counted = all.map(({ rows }) => rows[0]?.usage.modelCalls ?? 0);
  expect(Math.max(...counted)).toBeLessThanOrEqual(20_000);
  expect(counted.reduce((a, b) => a + b)).toBe(45_003);
  expect(all.reduce((sum, { sessions }) => sum + sessions, 0)).toBe(3);
});

it("knows who is speaking on a page that begins inside a session", async () => {
  const { store, run, pages } = await ledger();
  await run("2031-03-04", "desk", "small", { sessionId: "s" });
  const spend = { model: "scripted/small", ms: 1, usage, costUsd: 1 };
  const helpers = Array.from({ length: 20 }, (_, index) => `helper${index}`);
  const drafts = [
    { type: "handed_off", from: "desk", to: "billing" },
    ...helpers.map((agent) => ({ type: "run_started", path: [agent], agent, format: 2 })),
    ...Array.from({ length: 21_000 }, (_, index) => {
      const helper = helpers[index % 21];
      return { type: "model_failed", path: helper && [helper], kind: "timeout", spend };
    }),
  ];
  const lease = { token: "long", holder: "test", ttlMs: 600_000 };
  const { length } = await store.acquire("s", lease);
  const records = drafts.map((draft, index) => JSON.stringify({ ...draft, seq: length + index, at: 1 }));
  await store.append("s", { ...lease, seq: length, records, sync: false, release: true });

  const all = await pages("from=0");
  const counted = {};
  for (const { agent, usage } of all.flatMap(({ rows }) => rows))
    counted[agent] = (counted[agent] ?? 0) + usage.modelCalls;
  expect(all.length).toBeGreaterThan(1);
  expect(counted).toEqual({ desk: 1, ...Object.fromEntries(["billing", ...helpers].map((name) => [name, 1000])) });
});

it("goes past a journal that cannot be read, and says so", async () => {
  const { store, run, pages } = await ledger();
  for (const sessionId of ["a", "b"]) await run("2031-03-04", "desk", "small", { sessionId });
  const lease = { token: "bad", holder: "test", ttlMs: 600_000 };
  const { length } = await store.acquire("b", lease);
  await store.append("b", { ...lease, seq: length, records: ["{ torn"], sync: false, release: true });
  expect(await pages("from=0")).toMatchObject([{ sessions: 2, unreadable: 1, rows: [{ agent: "desk" }] }]);
});

it.each([
  ["timezone=Oslo", "timezone"],
  ["cursor=zzz", "cursor"],
])("refuses %s", async (query, field) => {
  const { get } = await ledger();
  expect(await get(`/costs?from=0&${query}`)).toMatchObject({ status: 400, body: { error: { field } } });
});
