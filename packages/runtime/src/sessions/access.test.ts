import { setTimeout as sleep } from "node:timers/promises";
import { memoryScopeOf } from "@nonoka/core";
import { byTurn, calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { agentWith, READ_ONLY, setUp, spy, untilAborted } from "../../test/kit.js";
import { inMemoryBackend, memoryStore } from "../index.js";

const agent = agentWith();
const drain = async (events) => {
  const all = [];
  for await (const event of events) all.push(event);
  return all;
};

const METHODS = {
  runReact: (runner, whose) => runner.runReact(agent, "Hi", { sessionId: "s", ...whose }),
  resume: (runner, whose) => runner.resume(agent, "s", whose),
  cancel: (runner, whose) => runner.cancel("s", whose),
  fork: (runner, whose) => runner.fork("s", whose),
  watch: async (runner, whose) => drain(runner.watch("s", whose)),
  getSession: (runner, whose) => runner.getSession("s", whose),
  describeSession: (runner, whose) => runner.describeSession("s", whose),
  getTrace: (runner, whose) => runner.getTrace("s", whose),
  readMedia: (runner, whose) => runner.readMedia("s", "any", whose),
  listSessions: async (runner, whose) => (await runner.listSessions(whose)).sessions[0],
  deleteSession: (runner, whose) => runner.deleteSession("s", whose),
};

describe.each(Object.entries(METHODS))("%s", (_, call) => {
  async function withSession() {
    const { runner } = setUp(() => "Hi.");
    await runner.runReact(agent, "Hi", { sessionId: "s", owner: "ann", tenant: "acme" });
    return runner;
  }

  it("refuses an owner or a tenant that is undefined, or no name", async () => {
    const runner = await withSession();
    for (const whose of [{ owner: undefined }, { owner: null }, { owner: "" }, { owner: "ann", tenant: undefined }])
      await expect(call(runner, whose)).rejects.toMatchObject({ code: "invalid_argument" });
  });

  it("finds nothing of another owner or tenant", async () => {
    const runner = await withSession();
    const before = await runner.listSessions();
    for (const whose of [
      { owner: "bob" },
      { tenant: "globex" },
      { owner: "ann", tenant: "globex" },
      { owner: "ann", tenant: null },
    ])
      expect(await call(runner, whose).catch(({ code }) => code !== "session_not_found")).toBeFalsy();
    expect(await runner.listSessions()).toEqual(before);
  });
});

describe("a session whose id goes to someone else", () => {
  async function giveToBob(runner) {
    await runner.deleteSession("s");
    for (const prompt of ["Hi", "BOB"]) await runner.runReact(agent, prompt, { sessionId: "s", owner: "bob" });
  }

  it.each(["behind", "waiting"])("ends a watch that is %s", async (state) => {
    const { runner } = setUp(() => "Hi.");
    const { trace } = await runner.runReact(agent, "Hi", { sessionId: "s", owner: "ann" });
    const watch = runner.watch("s", { owner: "ann", until: "aborted" });
    await watch.next();
    const rest = state === "waiting" && drain(watch);
    await sleep(10);
    await giveToBob(runner);
    expect(JSON.stringify(await (rest || drain(watch)))).not.toContain("BOB");
    await expect(trace()).rejects.toMatchObject({ code: "session_not_found" });
  });

  it.each(["getSession", "getTrace", "fork", "watch", "deleteSession"])(
    "is not reached by a %s that is under way",
    async (name) => {
      const store = memoryStore();
      const other = setUp(() => "Hi.", { checkpoint: store }).runner;
      await other.runReact(agent, "Hi", { sessionId: "s", owner: "ann" });
      let isSwapped = false;
      async function describeThenSwap(id) {
        const row = await store.describe(id);
        if (!isSwapped) await giveToBob(other);
        isSwapped = true;
        return row;
      }
      const { runner } = setUp([], { checkpoint: { ...store, describe: describeThenSwap } });
      const found = await METHODS[name](runner, { owner: "ann" }).catch(({ code }) => code);
      expect([undefined, false, [], "session_not_found"]).toContainEqual(found);
      expect((await other.listSessions()).sessions).toMatchObject([{ owner: "bob" }]);
    },
  );
});

describe("eraseOwner", () => {
  const PEOPLE = [{ owner: "ann" }, { owner: "ann", tenant: "acme" }, { owner: "bob", tenant: "acme" }];

  async function world() {
    const memory = inMemoryBackend();
    const made = setUp(byTurn([calls("work"), "Done."]), { memory });
    const busy = agentWith({
      tools: [spy("work", [], { ...READ_ONLY, run: (_, { signal }) => untilAborted(signal) })],
    });
    const paused = agentWith({ tools: [spy("work", [], { needsApproval: true })] });
    for (const whose of PEOPLE) {
      await made.runner.fork((await made.runner.runReact(paused, "Go", whose)).sessionId);
      for (let count = 0; count < 150; count++) await memory.add(memoryScopeOf(whose), { text: "A fact." });
    }
    const left = () =>
      Promise.all(
        PEOPLE.map(async (whose) => [
          (await made.runner.listSessions({ tenant: null, ...whose })).sessions.length,
          (await memory.list(memoryScopeOf(whose), { limit: 1000 })).entries.length,
        ]),
      );
    return { ...made, memory, busy, left };
  }

  it("erases one owner's jobs, sessions, forks and memories, and cancels a run that is under way", async () => {
    const { runner, memory, busy, left } = await world();
    await memory.add("diary of ann", { text: "A fact." });
    const stream = runner.runReactStream(busy, "Go", PEOPLE[1]);
    await expect.poll(async () => (await runner.describeSession(stream.sessionId))?.length).toBeGreaterThan(4);
    const asked = [];
    const queue = { erase: async (whose) => asked.push(whose) };

    const erased = await runner.eraseOwner("ann", { tenant: "acme", queue, memoryScopes: ["diary of ann"] });

    expect([erased, asked]).toEqual([{ sessions: 3, memories: 151, jobs: 1 }, [PEOPLE[1]]]);
    expect((await stream.result).status).toBe("cancelled");
    expect(await left()).toEqual([
      [2, 150],
      [0, 0],
      [2, 150],
    ]);
  });

  it("erases nobody if it cannot tell who is meant", async () => {
    const { runner, left } = await world();
    for (const args of [
      ["ann"],
      [undefined],
      [""],
      ["ann", { tenant: undefined }],
      ["ann", { owner: "bob", tenant: null }],
    ])
      await expect(runner.eraseOwner(...args)).rejects.toMatchObject({ code: "invalid_argument" });
    expect(await left()).toEqual(Array(3).fill([2, 150]));
    await runner.eraseOwner("ann", { tenant: null });
    expect(await left()).toEqual([
      [0, 0],
      [2, 150],
      [2, 150],
    ]);
  });
});
