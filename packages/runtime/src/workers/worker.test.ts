import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError, textOf } from "@nonoka/core";
import { byTurn, calls } from "@nonoka/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { agentWith, forever, gate, READ_ONLY, setUp, spy } from "../../test/kit.js";
import { memoryStore } from "../index.js";

function open(script, options = {}) {
  const made = setUp(script, options);
  const errors = [];
  onTestFinished(() => made.runner.close({ drainMs: 0 }));
  const logger = { error: (fields) => errors.push(fields) };
  return { ...made, errors, work: (more) => made.runner.work({ logger, everyMs: 20, ...more }) };
}

const leave = (runner, agent, prompt, options = {}) =>
  runner.runReact(agent, prompt, { ...options, suspend: AbortSignal.abort() }).catch(() => {});
const count = async (runner, status) => (await runner.listSessions({ status })).sessions.length;

/** A process's view of a store. Once it has died, nothing that it does reaches the store, and its leases end at once. */
function mortal(store) {
  const held = new Map();
  let isDead = false;
  const methods = Object.entries(store).filter(([, member]) => typeof member === "function");
  const call =
    (name, method) =>
    async (...args) => {
      if (isDead) return forever();
      if (name === "acquire") held.set(args[0], args[1].token);
      return method(...args);
    };
  const died = gate();
  async function die() {
    isDead = true;
    for (const [id, token] of held) await store.release(id, token);
    died.open();
    return forever();
  }
  return {
    checkpoint: { ...store, ...Object.fromEntries(methods.map(([name, method]) => [name, call(name, method)])) },
    die,
    died,
  };
}

describe("a worker", () => {
  it("resumes each session with its owner's deps, and takes up nothing once it is closed", async () => {
    const seen = [];
    const agent = agentWith({ tools: [spy("who", [], { run: (_, { deps, tenant }) => seen.push([deps, tenant]) })] });
    const { runner, work } = open(byTurn([calls("who"), "Done."]));
    await leave(runner, agent, "Go", { owner: "ann", tenant: "acme" });
    const worker = work({ agents: [agent], deps: ({ owner, tenant }) => `${owner} at ${tenant}` });
    await expect.poll(() => seen).toEqual([["ann at acme", "acme"]]);

    await worker.close();
    await leave(runner, agent, "Go");
    await worker.sweep();
    expect(await count(runner, "interrupted")).toBe(1);
  });

  it("starts only so many at once, and is not held up for good by those that hang", async () => {
    const agent = agentWith();
    const { runner, work, model } = open(({ messages }) => (textOf(messages[0]) === "hang" ? forever() : "Done."));
    for (const [index, prompt] of ["fine", "hang", "hang", "hang"].entries())
      await leave(runner, agent, prompt, { sessionId: `s${index}` });
    const slow = work({ agents: [agent], concurrency: 2, everyMs: 3_600_000 });
    await expect.poll(() => model.requests).toHaveLength(2);
    expect(await count(runner, "interrupted")).toBe(2);
    await slow.close();

    work({ agents: [agent], concurrency: 1 });
    await expect
      .poll(async () => [await count(runner, "completed"), await count(runner, "interrupted")])
      .toEqual([1, 0]);
  });

  it("goes on past a session that it cannot resume, and does not count that as a crash", async () => {
    const agent = agentWith();
    const store = memoryStore();
    const read = (id, ...rest) =>
      id === "bad" ? Promise.reject(new NonokaError("store_corrupt", "Torn.")) : store.read(id, ...rest);
    const { runner, work, errors } = open(() => "Done.", { checkpoint: { ...store, read } });
    for (const sessionId of ["a", "bad", "c"]) await leave(runner, agent, "Go", { sessionId });
    const worker = work({ agents: [agent], everyMs: 4 });
    await expect.poll(() => errors.length, { timeout: 20_000 }).toBeGreaterThan(7);
    await worker.close();

    expect(new Set(errors.map(({ sessionId }) => sessionId))).toEqual(new Set(["bad"]));
    expect(await count(runner, "completed")).toBe(2);
    await expect.poll(() => runner.describeSession("bad")).toMatchObject({ interrupted: true, takeovers: undefined });
  });

  it("lets go of a session whose deps never come", async () => {
    const agent = agentWith();
    const { runner, work, errors } = open([], { leaseMs: 50 });
    await leave(runner, agent, "Go", { sessionId: "s" });
    await work({ agents: [agent], deps: forever, everyMs: false }).sweep();
    await expect.poll(() => errors).toEqual([{ sessionId: "s", error: expect.stringContaining("deps callback") }]);
    expect(await runner.cancel("s")).toBe("cancelled");
  });

  it("counts a process that dies in building deps", async () => {
    const agent = agentWith();
    const { runner, store } = setUp([]);
    await leave(runner, agent, "Go", { sessionId: "s" });
    const { checkpoint, die, died } = mortal(store);
    await setUp([], { checkpoint, leaseMs: 50 })
      .runner.work({ agents: [agent], deps: die, everyMs: false })
      .sweep();
    await died;
    expect(await runner.describeSession("s")).toMatchObject({ interrupted: true, takeovers: 1 });
  });

  it("fails only the run that kills its process, of all those that are resumed beside it", async () => {
    const store = memoryStore();
    let current = mortal(store);
    const agent = agentWith({ tools: [spy("parse", [], { ...READ_ONLY, run: () => sleep(5).then(current.die) })] });
    const script = async ({ messages }) => (textOf(messages[0]) === "poison" ? calls("parse") : sleep(40, "Fine."));
    const { runner } = setUp(script, { checkpoint: store });
    for (let index = 0; index < 12; index++)
      await leave(runner, agent, index === 6 ? "poison" : "healthy", { sessionId: `s${index + 10}` });

    while (await count(runner, "running")) {
      current = mortal(store);
      const worker = setUp(script, { checkpoint: current.checkpoint }).runner.work({ agents: [agent], everyMs: false });
      await worker.sweep();
      await Promise.race([current.died, vi.waitUntil(async () => !(await count(runner, "running")), 20_000)]);
    }

    expect((await runner.listSessions({ status: "failed" })).sessions).toMatchObject([
      { title: "poison", reason: "crash_loop" },
    ]);
    expect(await count(runner, "completed")).toBe(11);
  });
});

it("fails a run, unread, whose loading keeps killing processes, and can then cancel, resume or delete it", async () => {
  const agent = agentWith();
  const { runner, store } = setUp(["Done."]);
  await leave(runner, agent, "Go", { sessionId: "s" });
  const endings = [];
  while ((await runner.describeSession("s")).status === "running") {
    const { checkpoint, die, died } = mortal(store);
    const resumed = setUp([], { checkpoint: { ...checkpoint, read: die } }).runner.resume(agent, "s");
    endings.push(await Promise.race([died.then(() => "died"), resumed.catch(({ code }) => code)]));
  }
  expect(endings).toEqual([...Array(4).fill("died"), "crash_loop"]);
  expect(await setUp([], { checkpoint: { ...store, read: forever } }).runner.cancel("s")).toBe("failed");
  expect(await runner.getSession("s")).toMatchObject({ status: "failed", termination: { reason: "crash_loop" } });
  expect((await runner.resume(agent, "s")).status).toBe("completed");
});
