import { setTimeout as sleep } from "node:timers/promises";
import { memoryStore } from "@nonoka/runtime";
import { byTurn, calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { agentWith, decideAll, gate, isResult, recordsOf, setUp, spy } from "../../test/kit.js";

const script = byTurn([calls("work"), "All done."]);

describe("listing", () => {
  it("pages through the index without reading a journal", async () => {
    const store = memoryStore();
    const { runner } = setUp(script, { checkpoint: store });
    for (const sessionId of ["a", "b", "c"]) {
      await runner.runReact(agentWith({ tools: [spy("work", [], { needsApproval: sessionId !== "b" })] }), "Go", {
        sessionId,
      });
    }
    const lister = setUp([], { checkpoint: { ...store, read: () => expect.unreachable() } }).runner;

    const first = await lister.listSessions({ status: "paused", limit: 1 });
    const second = await lister.listSessions({ status: "paused", cursor: first.cursor });

    expect([...first.sessions, ...second.sessions]).toMatchObject([
      { id: "c", pending: 1 },
      { id: "a", usage: { modelCalls: 1 } },
    ]);
  });

  it("shows what a running session has spent so far", async () => {
    const { runner } = setUp([() => sleep(120, calls("work")), "Done."]);
    const seen = [];
    const work = spy("work", [], { run: async () => seen.push(...(await runner.listSessions()).sessions) });
    await runner.runReact(agentWith({ tools: [work] }), "Go");
    expect(seen).toMatchObject([{ status: "running", usage: { modelCalls: 1 } }]);
  });

  it("spares a session from deletion if it has moved on since", async () => {
    const { runner } = setUp(() => "Hi.");
    await runner.runReact(agentWith(), "Go", { sessionId: "s" });
    const { length } = await runner.describeSession("s");
    await runner.runReact(agentWith(), "More", { sessionId: "s" });

    expect([
      await runner.deleteSession("s", { ifLength: length }),
      await runner.deleteSession("s"),
      await runner.getSession("s"),
    ]).toEqual([false, true, undefined]);
  });
});

describe("an owner", () => {
  it.each(["getSession", "describeSession", "getTrace", "cancel", "fork", "deleteSession"])(
    "cannot be dropped by a misspelling in %s",
    async (method) => {
      await expect(setUp([]).runner[method]("s", { ownerId: "bob" })).rejects.toThrow(/"ownerId" is not an option/);
    },
  );

  it("can neither see nor touch another's session", async () => {
    const { runner } = setUp(script);
    const agent = agentWith({ tools: [spy("work", [], { needsApproval: true })] });
    const paused = await runner.runReact(agent, "Go", { sessionId: "s", owner: "ann" });
    const bob = { owner: "bob" };

    for (const attempt of [
      () => runner.resume(agent, "s", { ...decideAll(paused), ...bob }),
      () => runner.runReact(agent, "Mine", { sessionId: "s", supersede: true, ...bob }),
      () => runner.cancel("s", bob),
      () => runner.fork("s", bob),
      () => runner.getTrace("s", bob),
      () => runner.watch("s", bob).next(),
    ]) {
      await expect(attempt()).rejects.toMatchObject({ code: "session_not_found" });
    }
    expect([
      await runner.getSession("s", bob),
      await runner.deleteSession("s", bob),
      (await runner.listSessions(bob)).sessions,
    ]).toEqual([undefined, false, []]);
    expect((await runner.getSession("s", { owner: "ann" })).status).toBe("paused");
  });
});

describe("watch", () => {
  it.each(["this", "another"])("gives each record once, from %s process, across a reconnection", async (where) => {
    const [started, done] = [gate(), gate()];
    const { runner, store } = setUp(script);
    const run = runner.runReact(agentWith({ tools: [spy("work", [], { run: () => started.open() ?? done })] }), "Go", {
      sessionId: "s",
    });
    await started;
    const watcher = where === "this" ? runner : setUp([], { checkpoint: store }).runner;
    const events = [];

    for await (const event of watcher.watch("s")) if (events.push(event) === 2) break;
    for await (const event of watcher.watch("s", { after: 1 })) {
      events.push(event);
      if (event.type === "tool_started") setTimeout(done.open, 20);
    }

    expect((await run).status).toBe("completed");
    expect(events.filter((event) => "seq" in event)).toEqual(await recordsOf(runner, "s"));
    expect(events.filter(({ type }) => type === "text_delta")).toHaveLength(where === "this" ? 2 : 0);
  });
});

describe("fork", () => {
  async function original() {
    const keys = [];
    const agent = agentWith({ tools: [spy("work", [], { run: (_, ctx) => keys.push(ctx.idempotencyKey) })] });
    const kit = setUp(script);
    await kit.runner.runReact(agent, "Go", { sessionId: "s" });
    return { ...kit, agent, keys, records: await recordsOf(kit.runner, "s") };
  }

  it("copies the conversation, and leaves the original alone", async () => {
    const { runner, agent, records, model } = await original();

    await runner.runReact(agent, "Another way", { sessionId: await runner.fork("s") });

    expect(model.requests[2].messages).toHaveLength(5);
    expect(await recordsOf(runner, "s")).toEqual(records);
  });

  it("goes on from the middle without repeating what was done", async () => {
    const { runner, agent, records, keys } = await original();
    const copy = await runner.fork("s", { at: records.find(isResult).seq });

    expect(await runner.getSession(copy)).toMatchObject({ status: "paused", pending: [] });
    expect((await runner.resume(agent, copy)).data).toBe("All done.");
    expect(keys).toHaveLength(1);
  });

  it("has idempotency keys of its own", async () => {
    const { runner, agent, keys } = await original();
    for (const sessionId of [await runner.fork("s"), await runner.fork("s")])
      await runner.runReact(agent, "More", { sessionId });
    expect(new Set(keys).size).toBe(3);
  });

  it("refuses a point where a call is open, and an id that is taken", async () => {
    const { runner, records } = await original();
    const at = records.find(({ type }) => type === "tool_started").seq;

    await expect(runner.fork("s", { at })).rejects.toThrow(/a call is open there. Try \d/);
    await expect(runner.fork("s", { sessionId: "s" })).rejects.toThrow(/is taken/);
  });

  it("stops before a pending call by default, so that it cannot be approved twice", async () => {
    const { runner } = setUp(script);
    await runner.runReact(agentWith({ tools: [spy("work", [], { needsApproval: true })] }), "Go", { sessionId: "s" });
    expect(await runner.getSession(await runner.fork("s"))).toMatchObject({
      pending: [],
      messages: [{ role: "user" }],
    });
  });
});
