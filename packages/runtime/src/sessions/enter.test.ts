import { setTimeout as sleep } from "node:timers/promises";
import { memoryStore } from "@nonoka/runtime";
import { byTurn, calls, fails } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { agentWith, failingAt, gate, interrupt, isResult, READ_ONLY, recordsOf, setUp, spy } from "../../test/kit.js";

describe("one writer", () => {
  it("turns a second runner away, and keeps its lease through a tool that outlasts it", async () => {
    const [started, done] = [gate(), gate()];
    const agent = agentWith({ tools: [spy("slow", [], { run: () => started.open() ?? done })] });
    const first = setUp([calls("slow"), "Done."], { leaseMs: 900 });
    const second = setUp(["Me too."], { checkpoint: first.store }).runner;
    const run = first.runner.runReact(agent, "Go", { sessionId: "s" });
    await started;
    const before = await recordsOf(second, "s");

    await sleep(1200);

    for (const attempt of [
      second.resume(agent, "s"),
      second.runReact(agent, "Hi", { sessionId: "s" }),
      second.deleteSession("s"),
    ]) {
      await expect(attempt).rejects.toMatchObject({ code: "session_busy" });
    }
    expect(await recordsOf(second, "s")).toEqual(before);
    done.open();
    expect((await run).status).toBe("completed");
  });

  it("stops a deposed holder before its next tool", async () => {
    const [log, store, woken] = [[], memoryStore(), gate()];
    const agent = agentWith({ tools: [spy("pay", log)] });
    const silent = { ...store, renew: () => Promise.reject(new Error("Unreachable.")) };
    const frozen = setUp([() => woken], { checkpoint: silent, leaseMs: 30 }).runner.runReact(agent, "Go", {
      sessionId: "s",
    });
    const { runner } = setUp([calls("pay"), "Done."], { checkpoint: store });
    await expect.poll(async () => (await runner.describeSession("s"))?.interrupted).toBe(true);

    expect((await runner.resume(agent, "s")).status).toBe("completed");
    woken.open(calls("pay"));

    await expect(frozen).rejects.toMatchObject({ code: "lease_lost" });
    expect(log).toEqual(["pay"]);
  });

  it("ends in crash_loop after three takeovers with no progress, and can still be resumed", async () => {
    const log = [];
    const agent = agentWith({ tools: [spy("read", log, READ_ONLY)] });
    const script = byTurn([calls("read"), "Done."]);
    const store = await interrupt(agent, script, isResult);
    for (let crash = 0; crash < 3; crash++) {
      await expect(
        setUp(script, { checkpoint: failingAt(store, isResult) }).runner.resume(agent, "s"),
      ).rejects.toThrow();
    }
    const { runner } = setUp(script, { checkpoint: store });

    expect((await runner.resume(agent, "s")).termination.reason).toBe("crash_loop");
    expect((await runner.resume(agent, "s", { onlyIfInterrupted: true })).status).toBe("failed");
    expect(log).toHaveLength(4);
    expect((await runner.resume(agent, "s")).status).toBe("completed");
  });

  it("refuses a new prompt on an interrupted session", async () => {
    const { runner } = setUp([], {
      checkpoint: await interrupt(agentWith(), ["Hi."], ({ type }) => type === "run_ended"),
    });
    await expect(runner.runReact(agentWith(), "Hi", { sessionId: "s" })).rejects.toMatchObject({
      code: "session_unfinished",
    });
  });
});

describe("a requestId", () => {
  it("returns its own run's result, with or without a session id, and after later runs", async () => {
    const { runner, model } = setUp(["One.", "Two."]);
    const first = await runner.runReact(agentWith(), "Go", { requestId: "r1" });
    await runner.runReact(agentWith(), "More", { sessionId: first.sessionId, requestId: "r2" });

    expect(await runner.runReact(agentWith(), "Go", { requestId: "r1" })).toEqual(first);
    expect(model.requests).toHaveLength(2);
  });

  it("does not try a failed run again", async () => {
    const { runner, model } = setUp([fails("Down."), "Hi."]);
    const ask = () => runner.runReact(agentWith(), "Go", { requestId: "r" });
    expect([(await ask()).status, (await ask()).status, model.requests.length]).toEqual(["failed", "failed", 1]);
  });

  it("goes on with a run that was only recorded", async () => {
    const { runner, model } = setUp(["Hi."]);
    await expect(
      runner.runReact(agentWith(), "Go", { requestId: "r", suspend: AbortSignal.abort() }),
    ).rejects.toMatchObject({ code: "run_suspended" });
    expect(model.requests).toEqual([]);

    expect((await runner.runReact(agentWith(), "Go", { requestId: "r" })).data).toBe("Hi.");
    expect(model.requests[0].messages).toHaveLength(1);
  });

  it("cannot be used for another prompt, and is not shared between owners", async () => {
    const { runner } = setUp(["For Ann.", "For Bob."]);
    await runner.runReact(agentWith(), "Go", { requestId: "r", owner: "ann" });

    await expect(runner.runReact(agentWith(), "Stop", { requestId: "r", owner: "ann" })).rejects.toMatchObject({
      code: "request_conflict",
    });
    expect((await runner.runReact(agentWith(), "Go", { requestId: "r", owner: "bob" })).data).toBe("For Bob.");
  });
});

describe("a stored session", () => {
  async function storedWith(change) {
    const { runner, store } = setUp(["Hi."]);
    await runner.runReact(agentWith(), "Go", { sessionId: "s" });
    const read = (...args) => store.read(...args).then((page) => ({ ...page, records: page.records.map(change) }));
    return { store, runner: setUp(["Again."], { checkpoint: { ...store, read } }).runner };
  }

  it.each([
    ["a newer format", (line) => line.replace('"format":2', '"format":3'), "format_too_new"],
    ["a record of an unknown type", (line) => line.replace("model_replied", "model_dreamt"), "format_too_new"],
    ["a damaged record", (line) => line.replace("model_replied", '"'), "store_corrupt"],
  ])("is refused untouched if it has %s", async (_, change, code) => {
    const { runner, store } = await storedWith(change);
    const before = await store.describe("s");

    await expect(runner.runReact(agentWith(), "Go", { sessionId: "s" })).rejects.toMatchObject({ code });

    expect(await store.describe("s")).toEqual(before);
  });

  it("is refused to another agent", async () => {
    const { runner } = await storedWith((line) => line);
    await expect(runner.resume(agentWith({ name: "other" }), "s")).rejects.toMatchObject({ code: "agent_mismatch" });
  });
});
