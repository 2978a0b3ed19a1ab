import { toolResponse } from "@nonoka/core";
import { byTurn, calls } from "@nonoka/testing";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { agentWith, gate, lastSeen, READ_ONLY, recordsOf, setUp, spy } from "../../test/kit.js";
import { memoryStore } from "../index.js";

const MB = 1024 * 1024;
const dump = spy("dump", [], { ...READ_ONLY, run: ({ size }) => "x ".repeat(size / 2) });
const agent = agentWith({ tools: [dump], maxTurns: null, maxToolResultBytes: 1000 });
const dumps = (turns, size) =>
  byTurn([...Array.from({ length: turns }, (_, turn) => calls("dump", { size, turn })), "Done."]);

it("gives a long trace in pages, each with the totals of the whole", async () => {
  const { runner } = setUp(dumps(10, 2 * MB));
  const result = await runner.runReact(agent, "Go", { sessionId: "s" });
  const first = await runner.getTrace("s");
  const second = await result.trace({ from: first.next });

  const spans = [...first.spans, ...second.spans];
  expect([first.usage, first.status, second.next]).toEqual([result.usage, "completed", undefined]);
  expect(second.spans.length).toBeGreaterThan(0);
  expect(spans.filter(({ kind }) => kind === "tool").map(({ details }) => details.result.length)).toEqual(
    Array(10).fill(2 * MB),
  );
  expect([new Set(spans.map(({ id }) => id)).size, spans.every(({ end }) => end)]).toEqual([33, true]);
});

it("lets other work in between the pages of a long read", async () => {
  const store = memoryStore();
  const { runner } = setUp(dumps(4, MB), { checkpoint: store });
  await runner.runReact(agent, "Go", { sessionId: "s" });
  const order = [];
  const read = store.read;
  store.read = (...args) => {
    if (args[1] > 0) order.push("read") && setImmediate(() => order.push("other"));
    return read(...args);
  };
  await runner.getTrace("s");
  expect([order.length > 4, order.join(" ")]).toEqual([true, expect.not.stringContaining("read read")]);
});

it("reads few long sessions at once, and shows a short one meanwhile", async () => {
  const store = memoryStore();
  const { runner } = setUp(dumps(3, MB), { checkpoint: store });
  await runner.runReact(agent, "Go", { sessionId: "long" });
  await runner.runReact(agent, "Go", { sessionId: "short", suspend: AbortSignal.abort() }).catch(() => {});
  const { length } = await store.describe("long");
  const [end, read] = [gate(), store.read];
  let nearEnd = 0;
  store.read = async (id, from, limit) => {
    if (from > length - 4) await (++nearEnd && end);
    return read(id, from, limit);
  };
  const visits = Array.from({ length: 20 }, () => runner.getSession("long"));
  await expect.poll(() => nearEnd).toBe(2);
  expect([(await runner.getSession("short")).interrupted, nearEnd]).toEqual([true, 2]);
  end.open();
  expect((await Promise.all(visits)).map(({ answer }) => answer)).toEqual(Array(20).fill("Done."));
});

it.each(["stream", "watch"])("gives a %s that falls far behind each record once, from the store", async (kind) => {
  const { runner, store } = setUp(dumps(6, MB));
  const stream = runner.runReactStream(agent, "Go", { sessionId: "s" });
  await vi.waitUntil(() => runner.describeSession("s"), { interval: 1 });
  const events = kind === "stream" ? stream[Symbol.asyncIterator]() : runner.watch("s");
  const seen = [(await events.next()).value];
  await stream.result;
  const read = vi.spyOn(store, "read");
  for (let next = await events.next(); !next.done; next = await events.next()) seen.push(next.value);

  expect(read).toHaveBeenCalled();
  expect(seen.filter((event) => "seq" in event)).toEqual(await recordsOf(runner, "s"));
});

it("gives a stream that is behind on records its deltas all the same, in their place", async () => {
  const { runner } = setUp(dumps(2, 3 * MB));
  const stream = runner.runReactStream(agent, "Go");
  await stream.result;
  const types = [];
  for await (const { type } of stream) types.push(type);
  expect(types.join(" ")).toMatch(/tool_finished (loop_steered )?text_delta model_replied/);
});

it("gives a watcher that has stalled no delta after its reply, and little of a flood of progress", async () => {
  const [started, stalled, ended] = [gate(), gate(), gate()];
  async function flood(_, { progress }) {
    for (let count = 0; count < 100; count++) progress("Busy.", "x".repeat(MB));
    started.open();
    await ended;
  }
  const reply = {
    ...calls("flood"),
    content: [{ type: "text", text: "word ".repeat(3000) }, ...calls("flood").content],
  };
  const { runner } = setUp([() => stalled.then(() => reply), "Done."]);
  const { result } = runner.runReactStream(agentWith({ tools: [spy("flood", [], { run: flood })] }), "Go", {
    sessionId: "s",
  });
  await vi.waitUntil(() => runner.describeSession("s"), { interval: 1 });
  const watch = runner.watch("s");
  await watch.next();
  stalled.open();
  await started;
  const types = [];
  for await (const { type } of watch) if (types.push(type) && type === "tool_started") setTimeout(ended.open, 20);
  await result;
  expect(types.join(" ")).not.toMatch(/tool_started text_delta/);
  expect(types.filter((type) => type === "tool_progress").length).toBeLessThan(2);
});

it("writes no snapshot of a session that holds too much, and loads it from its records", async () => {
  const store = memoryStore();
  const append = vi.spyOn(store, "append");
  const small = agentWith({ tools: [dump], maxToolResultBytes: 3000, runtimeLimits: { maxContextTokens: 3000 } });
  const { runner } = setUp([1, 2, 3, 4].map((turn) => calls("dump", { size: 5 * MB, turn })).concat("Done."), {
    checkpoint: store,
  });
  await runner.runReact(small, "Go", { sessionId: "s" });
  expect((await recordsOf(runner, "s")).map(({ type }) => type)).toContain("context_compacted");
  expect(append.mock.calls.filter(([, { snapshot }]) => snapshot)).toEqual([]);
  expect((await runner.getSession("s", { messages: false })).answer).toBe("Done.");
});

describe("deep JSON", () => {
  const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
  const asking = (args) => ({ content: [{ type: "tool_call", name: "pay", arguments: args }], finish: "tool_calls" });

  it.each([{}, { needsApproval: true }])(
    "from a model is refused, and the session stays usable: %j",
    async (options) => {
      const log = [];
      const deep = agentWith({ tools: [spy("pay", log, options)] });
      const { runner, model } = setUp([asking(`{"a":null,"x":${nested(50_000)}}`), "Sorry."]);
      const result = await runner.runReact(deep, "Go");
      expect([result.status, log, lastSeen(model)]).toEqual([
        "completed",
        [],
        expect.stringContaining("nested more than 500 deep"),
      ]);
      expect(
        JSON.stringify([await result.trace(), await runner.getSession(await runner.fork(result.sessionId))]),
      ).toContain("Sorry.");
    },
  );

  it("is taken up to the limit, and brackets in text do not count", async () => {
    const log = [];
    const args = `{"x":${nested(499)},"text":"\\\\\\"${"[".repeat(600)}"}`;
    await setUp([asking(args), "Done."]).runner.runReact(agentWith({ tools: [spy("pay", log)] }), "Go");
    expect(log).toEqual([["pay", JSON.parse(args)]]);
  });

  it("is sent back as an answer, left out of a result, and refused as metadata", async () => {
    const tree = spy("tree", [], { run: () => toolResponse({ data: JSON.parse(nested(2000)) }) });
    const typed = agentWith({ tools: [tree], output: z.object({ x: z.unknown() }) });
    const { runner, model } = setUp([calls("tree"), `{"x":${nested(2000)}}`, '{"x":1}']);
    const result = await runner.runReact(typed, "Go");
    expect([result.data, JSON.stringify(model.requests.at(-1).messages).match(/nested more than \d+/g)]).toEqual([
      { x: 1 },
      ["nested more than 500", "nested more than 500"],
    ]);
    const metadata = { x: JSON.parse(nested(600)) };
    await expect(runner.runReact(typed, "Go", { metadata })).rejects.toMatchObject({ code: "invalid_argument" });
  });
});
