import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { agentWith, decideAll, READ_ONLY, spy } from "../../../test/kit.js";
import { DAY, flowOf, inTime, paid, S, START } from "../../../test/workflows.js";

/** A run that has held an account, and waits for a payment. `deploy` resumes it with other code once that has come. */
async function waitingRun() {
  const log = [];
  const tools = { hold: spy("hold", log), mail: spy("mail", log), look: spy("look", log, READ_ONLY) };
  const undo = () => ({ tool: spy("release", log), args: {} });
  const parts = {
    ...tools,
    held: (w, key = "hold", options) => w.call(key, tools.hold, { id: 7 }, { undo, ...options }),
    rest: async (w) => w.call("thanks", tools.mail, await w.waitFor("payment", paid)),
  };
  const flowWith = (start) =>
    flowOf(async (w) => {
      await start(w, parts);
      return parts.rest(w);
    });
  const original = flowWith(async (w) => (await w.call("look", tools.look, { v: 1 })) && parts.held(w));
  const { runner, again } = inTime();
  await runner.runWorkflow(original, undefined, S);
  log.length = 0;
  return { log, runner, again, original, flowWith };
}

describe("new code under a waiting run", () => {
  it.each([
    [
      "renames an effect",
      (w, { held }) => held(w, "freeze"),
      /"hold" has called hold with \{"id":7\}, and the code now comes to "freeze" first/,
    ],
    ["drops an effect", () => {}, /"hold" has called hold .* the code no longer comes to it/],
    ["changes its arguments", (w, { hold }) => w.call("hold", hold, { id: 8 }), /and now calls hold with \{"id":8\}/],
    ["changes its tool", (w, { mail }) => w.call("hold", mail, { id: 7 }), /and now calls mail/],
    [
      "puts an effect before it",
      async (w, { held, mail }) => (await w.call("warn", mail)) && held(w),
      /comes to "warn" first/,
    ],
    ["puts a wait before it", (w, { held }) => w.sleep("nap", 0).then(() => held(w)), /comes to "nap" first/],
    ["throws after it", (w, { held }) => held(w).then((result) => result.a.b), /it now throws: Cannot read/],
    ["has a duplicate key", (w, { held }) => held(w).then(() => held(w)), /the key "hold" twice/],
    ["reads, and then drops it", (w, { look }) => w.call("more", look), /no longer comes to it/],
  ])("that %s throws code_changed, and changes nothing", async (_, start, message) => {
    const { log, runner, again, original, flowWith } = await waitingRun();
    const error = { code: "code_changed", message: expect.stringMatching(message) };
    const before = await runner.describeSession("s");
    await expect(runner.checkResume(flowWith(start), "s")).rejects.toMatchObject(error);
    await expect(runner.resume(flowWith(start), "s")).rejects.toMatchObject(error);
    await runner.signal("s", paid, { cents: 5 });
    await expect(again().resume(flowWith(start), "s")).rejects.toMatchObject(error);
    expect(await runner.describeSession("s")).toEqual(before);

    expect(await runner.resume(original, "s")).toMatchObject({ status: "completed" });
    expect(log.filter((entry) => entry !== "look")).toEqual([["mail", { cents: 5 }]]);
  });

  it.each([
    ["renames an effect with was", (w, { held }) => held(w, "freeze", { was: "hold" }), []],
    ["drops a read", (w, { held }) => held(w), []],
    ["changes a read's arguments", async (w, { held, look }) => (await w.call("look", look, { v: 2 })) && held(w), []],
    [
      "adds a read and a value",
      async (w, { held, look }) => w.now("at") && (await w.call("more", look)) && held(w),
      ["look"],
    ],
    [
      "adds an effect behind patched",
      async (w, { held, mail }) => (w.patched("warn") && (await w.call("warn", mail))) || held(w),
      [],
    ],
  ])("that %s goes on", async (_, start, calls) => {
    const { log, runner, again, flowWith } = await waitingRun();
    await runner.checkResume(flowWith(start), "s");
    log.length = 0;
    await runner.signal("s", paid, { cents: 5 });
    expect(await again().resume(flowWith(start), "s")).toMatchObject({ status: "completed" });
    expect(log).toEqual([...calls, ["mail", { cents: 5 }]]);
  });

  it("takes the patched branch wherever a run had not yet come, and keeps to it", async () => {
    const flowWith = (mark) =>
      flowOf((w) =>
        w.map("all", [1, 2], String, async (w, n) => {
          await w.waitFor("first", paid.for(n));
          const branch = mark(w);
          await w.sleep("nap", "1d");
          return branch;
        }),
      );
    const [old, patched] = [flowWith(() => "old"), flowWith((w) => (w.patched("v2") ? "new" : "old"))];
    const { runner, again, clock } = inTime();
    await runner.signal("s", paid.for(1), { cents: 1 });
    await runner.runWorkflow(old, undefined, S);
    await runner.signal("s", paid.for(2), { cents: 2 });
    await again().resume(patched, "s");
    clock.advance("1d");
    expect((await again().resume(patched, "s")).data).toEqual(["old", "new"]);
  });

  it("keeps an agent's answer when its task is reworded, and a timer's deadline when its length changes", async () => {
    const writer = agentWith({ name: "writer" });
    const flowWith = (task, nap) =>
      flowOf((w) => w.agent("draft", writer, task).then((letter) => w.sleep("nap", nap).then(() => letter)));
    const { runner, clock } = inTime({ script: ["First.", "Second."] });
    await runner.runWorkflow(flowWith("Write.", "1d"), undefined, S);
    expect(await runner.resume(flowWith("Write well.", "9d"), "s")).toMatchObject({ wakeAt: START + DAY });
    clock.advance("1d");
    expect(await runner.resume(flowWith("Write well.", "9d"), "s")).toMatchObject({ data: "First." });
  });

  it.each([
    ["keeps the wait, and its deadline", "payment", "4d", "none"],
    ["gives its event to the wait that has taken its place", "renamed", "1d", 5],
  ])("makes an effect that is added just before the open wait, and %s", async (_, key, delay, data) => {
    const log = [];
    const wait = async (w, name) => (await w.waitFor(name, paid, { timeout: "3d" }))?.cents ?? "none";
    const added = flowOf((w) => w.step("sms", () => sleep(5).then(() => log.push("sms"))).then(() => wait(w, key)));
    const { runner, clock } = inTime();
    await runner.runWorkflow(
      flowOf((w) => wait(w, "payment")),
      undefined,
      S,
    );
    clock.advance(delay);
    await runner.signal("s", paid, { cents: 5 });
    expect(await runner.resume(added, "s")).toMatchObject({ status: "completed", data });
    expect(log).toEqual(["sms"]);
  });

  it("goes on at once if the wait is gone", async () => {
    const { runner } = inTime();
    await runner.runWorkflow(
      flowOf((w) => w.sleep("nap", "9d")),
      undefined,
      S,
    );
    expect(
      await runner.resume(
        flowOf(() => "done"),
        "s",
      ),
    ).toMatchObject({ status: "completed", data: "done" });
  });

  it("asks anew for a pending call whose arguments have changed, and never runs the old one", async () => {
    const log = [];
    const flowWith = (cents) => flowOf((w) => w.call("pay", spy("pay", log, { needsApproval: true }), { cents }));
    const { runner } = inTime();
    const first = await runner.runWorkflow(flowWith(1), undefined, S);
    const second = await runner.resume(flowWith(2), "s", decideAll(first));
    expect(second.pending).toMatchObject([{ args: { cents: 2 } }]);
    await runner.resume(flowWith(2), "s", decideAll(second));
    expect(log).toEqual([["pay", { cents: 2 }]]);
  });

  it("does not wait again, under a new key, for an event that has come", async () => {
    const flowWith = (key, options) =>
      flowOf((w) => w.waitFor(key, paid, options).then((it) => w.sleep("nap", 1).then(() => it)));
    const { runner, clock } = inTime();
    await runner.signal("s", paid, { cents: 5 });
    await runner.runWorkflow(flowWith("a"), undefined, S);
    clock.advance(1);
    await expect(runner.resume(flowWith("b"), "s")).rejects.toThrow(
      /"a" has received the event that "b" now waits for/,
    );
    expect(await runner.resume(flowWith("b", { was: "a" }), "s")).toMatchObject({ data: { cents: 5 } });
  });
});

describe("a read at a point that the run has passed", () => {
  const gatedRead = (log) => spy("peek", log, { ...READ_ONLY, needsApproval: true });

  it("waits for its approval if a dropped read has uncovered it", async () => {
    const log = [];
    const flowWith = (first) => flowOf((w) => first(w).then(() => w.call("peek", gatedRead(log))));
    const { runner, again } = inTime();
    await runner.runWorkflow(
      flowWith((w) => w.call("look", gatedRead([]))),
      undefined,
      S,
    );
    const shorter = flowWith(async () => {});
    const paused = await again().resume(shorter, "s");
    expect(paused.pending).toMatchObject([{ step: "peek" }]);
    expect(await again().resume(shorter, "s", decideAll(paused))).toMatchObject({ status: "completed" });
    expect(log).toEqual(["peek"]);
  });

  it("is no change of code in a fork that was made just before it", async () => {
    const flow = flowOf((w) => w.now("at") && w.call("peek", gatedRead([])));
    const { runner } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    expect(await runner.resume(flow, await runner.fork("s"))).toMatchObject({ pending: [{ step: "peek" }] });
  });

  it("has a key that no other call gets, even if it is never recorded", async () => {
    const keys = [];
    const run = (_, { idempotencyKey }) => keys.push(idempotencyKey);
    const { runner, flowWith } = await waitingRun();
    for (const name of ["one", "other"]) {
      const flow = flowWith((w) => w.call(name, spy(name, [], { ...READ_ONLY, run })));
      await expect(runner.resume(flow, "s")).rejects.toMatchObject({ code: "code_changed" });
    }
    expect(new Set(keys).size).toBe(2);
  });
});

describe("a replay", () => {
  it("sees its branches' results in the order in which they first came, even with reads put in", async () => {
    const branches = fc.array(fc.array(fc.integer({ min: 0, max: 3 }), { minLength: 1, maxLength: 4 }), {
      minLength: 2,
      maxLength: 5,
    });
    await fc.assert(
      fc.asyncProperty(branches, fc.boolean(), async (delays, addsReads) => {
        const orders = [];
        const flowWith = (reads) =>
          flowOf(async (w) => {
            const order = [];
            orders.push(order);
            const all = delays.map(async (steps, branch) => {
              for (const [at, ms] of steps.entries()) {
                await w.step(`${branch}.${at}`, () => (ms ? sleep(ms) : undefined));
                if (reads && branch % 2 === 0) await w.step(`read ${branch}.${at}`, () => {}, { readOnly: true });
                order.push(`${branch}.${at}`);
              }
              return branch;
            });
            order.push(`won ${await Promise.race(all)}`);
            await Promise.all(all);
            await w.sleep("first", 1);
            await w.sleep("second", 1);
          });
        const { runner, again, clock } = inTime();
        await runner.runWorkflow(flowWith(false), undefined, S);
        for (const status of ["waiting", "completed"]) {
          clock.advance(1);
          expect(await again().resume(flowWith(addsReads), "s")).toMatchObject({ status });
        }
        expect(orders).toEqual([orders[0], orders[0], orders[0]]);
      }),
      { seed: 14, numRuns: 60 },
    );
  });
});
