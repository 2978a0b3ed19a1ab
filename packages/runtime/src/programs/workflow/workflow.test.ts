import { setTimeout as sleep } from "node:timers/promises";
import { CallFailedError, OutcomeUnknownError, RefusedError, receipt, tool, workflow } from "@nonoka/core";
import { memoryStore } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { agentWith, decideAll, failingAt, gate, isResult, READ_ONLY, recordsOf, spy } from "../../../test/kit.js";
import { countingReads, DAY, flowOf, inTime, paid, S, START } from "../../../test/workflows.js";

describe("a workflow", () => {
  it("syncs a step's result with the next step's start, and by itself if none follows", async () => {
    const store = memoryStore();
    const synced = [];
    const append = (id, write) => {
      if (write.sync) synced.push(write.records.map((record) => JSON.parse(record).type).join(" "));
      return store.append(id, write);
    };
    const flow = flowOf(async (w) => {
      await w.step("pay", () => {});
      const seen = await w.step("read", () => synced.at(-1), { readOnly: true });
      const isSynced = () => expect.poll(() => synced.at(-1)).toBe("tool_finished");
      await Promise.all([w.step("ship", () => {}), w.step("slow", isSynced, { readOnly: true })]);
      return seen;
    });
    const { data } = await inTime({ checkpoint: { ...store, append } }).runner.runWorkflow(flow);
    expect(data).toBe("tool_finished tool_requested tool_started");
  });

  it("runs its calls, steps and agents once each, across a wait and in another process", async () => {
    const log = [];
    const writer = agentWith({ name: "writer" });
    const send = spy("send", log);
    const flow = flowOf(
      async (w, { id }) => {
        const total = await w.step("total", ({ deps }) => log.push("total") && deps.total);
        const letter = await w.agent("draft", writer, `Remind them of ${id}.`);
        await w.call("remind", send, { letter, total });
        const payment = await w.waitFor("payment", paid, { timeout: "3d" });
        return { cents: payment?.cents, at: new Date(0) };
      },
      { input: z.object({ id: z.string() }) },
    );
    const { runner, again, model } = inTime({ script: ["Please pay."] });

    const waiting = await runner.runWorkflow(flow, { id: "7" }, { ...S, deps: { total: 64 } });
    expect(waiting).toMatchObject({
      status: "waiting",
      paradigm: "workflow",
      wakeAt: START + 3 * DAY,
      events: ["paid"],
    });
    expect(await runner.describeSession("s")).toMatchObject({
      status: "waiting",
      wakeAt: START + 3 * DAY,
      title: "flow",
    });
    await again().signal("s", paid, { cents: 6400 });

    const data = { cents: 6400, at: "1970-01-01T00:00:00.000Z" };
    expect(await again().resume(flow, "s")).toMatchObject({ status: "completed", data });
    expect(await again().resume(flow, "s")).toMatchObject({ status: "completed", data });
    expect(await runner.getSession("s")).toMatchObject({ input: { id: "7" }, output: data, events: [] });
    expect(log).toEqual(["total", ["send", { letter: "Please pay.", total: 64 }]]);
    expect(model.requests).toHaveLength(1);
  });

  it("streams its records, and ends the stream when it waits", async () => {
    const stream = inTime().runner.runWorkflowStream(flowOf((w) => w.sleep("nap", "1h")));
    const types = [];
    for await (const { type } of stream) types.push(type);
    expect(types).toEqual(["session_created", "run_started", "tool_requested", "tool_waiting", "run_waiting"]);
    expect(await stream.result).toMatchObject({ status: "waiting", events: [] });
  });

  it("suspends without running a catch or a finally", async () => {
    const log = [];
    const flow = flowOf(async (w) => {
      try {
        await w.sleep("nap", "1d");
      } catch {
        log.push("catch");
      } finally {
        log.push("finally");
      }
    });
    const { runner, clock } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    expect(log).toEqual([]);
    clock.advance("1d");
    expect(await runner.resume(flow, "s")).toMatchObject({ status: "completed", data: null });
    expect(log).toEqual(["finally"]);
  });

  it("writes nothing when it is resumed too early", async () => {
    const flow = flowOf((w) => w.sleepUntil("nap", "2031-03-05T09:00:00+01:00"));
    const { runner, clock } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    const { length } = await runner.describeSession("s");
    clock.advance(DAY - 1);
    expect(await runner.resume(flow, "s")).toMatchObject({ status: "waiting", wakeAt: START + DAY });
    expect(await runner.describeSession("s")).toMatchObject({ length });
  });

  it("does not stop for a time that has passed", async () => {
    const flow = flowOf(async (w) => {
      await w.sleep("none", 0);
      await w.sleepUntil("past", new Date(1000));
      return w.waitFor("look", paid, { timeout: 0 });
    });
    expect(await inTime().runner.runWorkflow(flow)).toMatchObject({ status: "completed", data: null });
  });

  it("gives the same time, random number and computed default on every replay", async () => {
    const seen = [];
    const input = z.object({ id: z.string().default(() => crypto.randomUUID()), tags: z.array(z.string()) });
    const flow = flowOf(
      async (w, { id, tags }) => {
        tags.push("changed");
        seen.push([id, [...tags], w.now("at"), await w.random("dice")]);
        await w.sleep("nap", "1d");
      },
      { input },
    );
    const { runner, again, clock } = inTime();
    await runner.runWorkflow(flow, { tags: [] }, S);
    clock.advance("2d");
    await again().resume(flow, "s");
    expect(seen).toEqual([[expect.any(String), ["changed"], START, expect.any(Number)], seen[0]]);
  });

  it("takes a second start with the same id for the first, and refuses one with another input", async () => {
    const log = [];
    const flow = flowOf((w, args) => w.call("pay", spy("pay", log), args), { input: z.object({ cents: z.number() }) });
    const { runner } = inTime();
    for (let times = 0; times < 2; times++)
      expect(await runner.runWorkflow(flow, { cents: 1 }, S)).toMatchObject({ status: "completed", data: "ok" });
    await expect(runner.runWorkflow(flow, { cents: 2 }, S)).rejects.toMatchObject({ code: "request_conflict" });
    expect(log).toHaveLength(1);
    await runner.runWorkflow(flow, { cents: 1 }, { ...S, requestId: "again" });
    expect(log).toHaveLength(2);
  });

  it("makes the calls that it did not await before it completes, and closes the losers of a race", async () => {
    const log = [];
    const flow = flowOf(async (w) => {
      await Promise.race([
        w.step("quick", () => 1),
        w.sleep("slow", "1d"),
        w.call("gated", spy("gated", log, { needsApproval: true })),
      ]);
      for (let at = 0; at < 150; at++) void w.call(`note ${at}`, spy("note", log));
    });
    const { runner } = inTime();
    expect(await runner.runWorkflow(flow, undefined, S)).toMatchObject({ status: "completed" });
    expect(log).toEqual(Array(150).fill("note"));
    expect(await runner.describeSession("s")).toMatchObject({ pending: 0, wakeAt: undefined });
  });

  it("waits for a loser that is in doubt before it completes, and does not ask for the others again", async () => {
    const log = [];
    const unsure = spy("unsure", log, { run: () => Promise.reject(new OutcomeUnknownError("Lost.")) });
    const gated = spy("gated", log, { needsApproval: true });
    const flow = flowOf((w) => Promise.race([w.call("a", unsure), w.call("b", gated), w.step("c", () => "won")]));
    const { runner, again } = inTime();
    const paused = await runner.runWorkflow(flow, undefined, S);
    expect(paused.pending).toMatchObject([{ kind: "in_doubt", step: "a" }]);
    expect(await again().resume(flow, "s", decideAll(paused, { type: "reject" }))).toMatchObject({ data: "won" });
    expect((await recordsOf(runner, "s")).filter(({ kind }) => kind === "approval")).toHaveLength(1);
  });

  it("gives a timer and an event to one branch while another is still in a step", async () => {
    const slow = gate();
    const flow = flowOf(async (w) => {
      const step = w.step("slow", () => slow);
      await w.sleep("short", 20);
      const payment = await w.waitFor("payment", paid);
      await w.step("open", () => slow.open("late"));
      return [await step, payment.cents];
    });
    const runner = inTime().again({ clock: undefined, leaseMs: 300 });
    const result = runner.runWorkflow(flow, undefined, S);
    await sleep(60);
    await runner.signal("s", paid, { cents: 5 });
    expect(await result).toMatchObject({ status: "completed", data: ["late", 5] });
  });

  it("never takes one round's step for a repeat of another's", async () => {
    const keys = [];
    const charge = ({ idempotencyKey }) => keys.push(idempotencyKey) && Promise.reject(new Error("Reset."));
    const flow = flowOf(async (w) => {
      const { cents } = await w.waitFor("next", paid);
      await w.step("charge", charge, { idempotent: true }).catch(() => {});
      return cents > 0 ? w.continueWith() : undefined;
    });
    const { runner } = inTime();
    for (const cents of [5, 0]) await runner.signal("s", paid, { cents });
    expect(await runner.runWorkflow(flow, undefined, S)).toMatchObject({ status: "completed" });
    expect(new Set(keys).size).toBe(2);
  });

  it("does not go back on a failure once the body has taken an event because of it", async () => {
    const log = [];
    let isDown = true;
    const unless = (name) => spy(name, log, { run: () => (isDown ? Promise.reject(new RefusedError("No.")) : name) });
    const flow = flowOf(async (w) => {
      const how = await w.call("card", unless("card")).catch(() => w.waitFor("transfer", paid).then(() => "transfer"));
      await w.call("ship", unless("ship"));
      return how;
    });
    const { runner } = inTime();
    await runner.signal("s", paid, { cents: 1 });
    await runner.runWorkflow(flow, undefined, S);
    isDown = false;
    expect(await runner.resume(flow, "s")).toMatchObject({ data: "transfer" });
    expect(log).toEqual(["card", "ship", "ship"]);
  });

  it.each([
    ["an event", ({ runner }) => runner.signal("s", paid, { cents: 1 }), []],
    ["a deadline", ({ clock }) => clock.advance("4h"), []],
    ["nothing", () => {}, ["deploy"]],
  ])("lets %s that came before an approval be heard first", async (_, before, made) => {
    const log = [];
    const deploy = spy("deploy", log, { needsApproval: true });
    const stop = (w) =>
      Promise.race([w.waitFor("stop", paid), w.sleep("window", "1h")]).then(() => w.step("tell", () => sleep(2)));
    const flow = flowOf((w) => Promise.race([w.call("deploy", deploy), stop(w)]));
    const set = inTime();
    const paused = await set.runner.runWorkflow(flow, undefined, S);
    await before(set);
    expect(await set.runner.resume(flow, "s", decideAll(paused))).toMatchObject({ status: "completed" });
    expect(log).toEqual(made);
  });

  it("tells the body how a call failed", async () => {
    const tools = {
      refused: spy("refused", [], { run: () => Promise.reject(new RefusedError("No.")) }),
      threw: spy("threw", [], { run: () => Promise.reject(new Error("Reset.")) }),
      exit: spy("exit", [], { run: () => receipt({ exitCode: 2 }) }),
    };
    const flow = flowOf((w) =>
      Promise.all(
        Object.entries(tools).map(([key, each]) =>
          w
            .call(key, each)
            .catch((error) => error instanceof CallFailedError && [error.step, error.status, error.effect]),
        ),
      ),
    );
    expect((await inTime().runner.runWorkflow(flow)).data).toEqual([
      ["refused", "error", "none"],
      ["threw", "error", "possible"],
      ["exit", "error", "done"],
    ]);
  });

  it("with nothing to undo, can be resumed after a failure, and tries only that again", async () => {
    const log = [];
    let isDown = true;
    const flaky = spy("flaky", log, {
      run: ({ n }) => (n === 3 && isDown ? Promise.reject(new RefusedError("Down.")) : n),
    });
    const flow = flowOf((w) =>
      w.map("all", [1, 2, 3, 4, 5, 6], String, (w, n) => w.call("it", flaky, { n }), { concurrency: 2 }),
    );
    const { runner } = inTime();
    const failed = await runner.runWorkflow(flow, undefined, S);
    expect(failed).toMatchObject({ status: "failed", termination: { reason: "step_failed", step: "all/3/it" } });
    expect(failed.final).toBeUndefined();
    isDown = false;
    expect(await runner.resume(flow, "s")).toMatchObject({ status: "completed", data: [1, 2, 3, 4, 5, 6] });
    expect(log.map(([, { n }]) => n).sort()).toEqual([1, 2, 3, 3, 4, 5, 6]);
  });

  it("keeps to its fallback once that may have acted, however often it is resumed", async () => {
    const log = [];
    const card = spy("card", log, { run: () => Promise.reject(new RefusedError("Declined.")) });
    const transfer = spy("transfer", log, { run: () => Promise.reject(new Error("Reset.")) });
    const flow = flowOf((w) => w.call("card", card).catch(() => w.call("transfer", transfer)));
    const { runner } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    // This stops before it asks for the transfer again.
    const faulty = flowOf((w) => w.call("card", card).catch(() => w.sleep("pause", "soon")));
    expect(await runner.resume(faulty, "s")).toMatchObject({ status: "failed" });
    expect(await runner.resume(flow, "s")).toMatchObject({ pending: [{ tool: "transfer", kind: "in_doubt" }] });
    expect(log).toEqual(["card", "transfer"]);
  });

  it("does not pay twice after a crash in a step: it pauses in doubt, and runs safe steps again", async () => {
    const log = [];
    const step = (w, key, options) => w.step(key, ({ idempotencyKey }) => log.push([key, idempotencyKey]), options);
    const flow = flowOf((w) =>
      Promise.all([step(w, "pay"), step(w, "read", { readOnly: true }), step(w, "put", { idempotent: true })]),
    );
    const store = memoryStore();
    const { again } = inTime({ checkpoint: store });
    await expect(again({ checkpoint: failingAt(store, isResult) }).runWorkflow(flow, undefined, S)).rejects.toThrow();

    const paused = await again().resume(flow, "s");
    expect(paused.pending).toMatchObject([
      { kind: "in_doubt", tool: "w.step", step: "pay", idempotencyKey: log[0][1] },
    ]);
    expect(log.slice(3).sort()).toEqual(log.slice(1, 3).sort());
    const done = await again().resume(flow, "s", decideAll(paused, { type: "result", result: "paid" }));
    expect(done).toMatchObject({ status: "completed", data: ["paid", expect.any(Number), expect.any(Number)] });
    expect(log).toHaveLength(5);
  });

  it("holds its calls and its agents' to its approval rules, and refuses a bad edit with no change", async () => {
    const log = [];
    const pay = tool({
      name: "pay",
      description: "Pay.",
      parameters: z.object({ cents: z.number() }),
      run: ({ cents }) => log.push(cents),
    });
    const clerk = agentWith({ name: "clerk", tools: [pay] });
    const flow = flowOf((w) => Promise.all([w.call("own", pay, { cents: 1 }), w.agent("clerk", clerk, "Pay.")]), {
      approval: [{ tool: "pay", by: "manager" }],
    });
    const { runner } = inTime({ script: [calls("pay", { cents: 2 }), "Paid."] });
    const paused = await runner.runWorkflow(flow, undefined, S);
    expect(paused.pending).toMatchObject([
      { step: "own", by: "manager" },
      { agent: "clerk", by: "manager" },
    ]);

    const { length } = await runner.describeSession("s");
    for (const { id } of paused.pending) {
      const decisions = { [id]: { type: "approve", args: { cents: "lots" } } };
      await expect(runner.resume(flow, "s", { decisions })).rejects.toMatchObject({ code: "invalid_decision" });
    }
    expect(await runner.describeSession("s")).toMatchObject({ length, status: "paused" });
    await runner.resume(flow, "s", decideAll(paused, { type: "approve", args: { cents: 9 } }));
    expect(log).toEqual([9, 9]);
  });

  it("can be cancelled while it waits, even by a process that has no code", async () => {
    const flow = flowOf((w) => w.waitFor("payment", paid, { timeout: "1d" }));
    const { runner, again } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    for (let cents = 0; cents < 600; cents++) await runner.signal("s", paid.for("other"), { cents });
    expect(await again().cancel("s")).toBe("cancelled");
    expect(await runner.resume(flow, "s")).toMatchObject({ status: "cancelled" });
    expect(await runner.describeSession("s")).toMatchObject({ wakeAt: undefined });
  });

  it("forks, and the fork knows of the effects that came after", async () => {
    const log = [];
    const flow = flowOf(async (w) => {
      await w.call("look", spy("look", log, READ_ONLY));
      await w.call("pay", spy("pay", log));
      await w.step("mail", () => log.push("mail"));
    });
    const { runner } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    const fork = await runner.fork("s", { at: (await recordsOf(runner, "s")).find(isResult).seq });
    const first = await runner.resume(flow, fork);
    expect(first.pending).toMatchObject([{ kind: "in_doubt", step: "pay" }]);
    const second = await runner.resume(flow, fork, decideAll(first, { type: "result", result: "ok" }));
    expect(second.pending).toMatchObject([{ kind: "in_doubt", step: "mail" }]);
    expect(log).toEqual(["look", "pay", "mail"]);
  });

  it("has a trace of its steps, waits and events", async () => {
    const flow = flowOf(async (w) => (await w.waitFor("payment", paid, { timeout: "3d" })).cents);
    const { runner, clock } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    clock.advance("1d");
    await runner.signal("s", paid, { cents: 5 });
    const { spans } = await (await runner.resume(flow, "s")).trace();
    expect(spans).toMatchObject([
      { kind: "run", name: "flow", status: "completed", details: { result: 5 } },
      { kind: "tool", name: "w.waitFor", status: "ok", details: { step: "payment", result: { cents: 5 } } },
      {
        kind: "wait",
        name: "event",
        start: START,
        end: START + DAY,
        details: { event: "paid", until: START + 3 * DAY },
      },
      { kind: "event", name: "paid", details: { data: { cents: 5 } } },
    ]);
  });
});

describe("w.continueWith", () => {
  const counter = (log) =>
    flowOf(
      async (w, { total }) => {
        log.push(total);
        const { cents } = await w.waitFor("next", paid);
        await w.step("book", () => "x".repeat(1000));
        return cents === 0 ? total : w.continueWith({ total: total + cents });
      },
      { input: z.object({ total: z.number() }) },
    );

  it("begins again with the same keys, and keeps the events that have come", async () => {
    const log = [];
    const { runner } = inTime();
    for (const cents of [1, 2, 3, 0]) await runner.signal("s", paid, { cents });
    expect(await runner.runWorkflow(counter(log), { total: 0 }, S)).toMatchObject({ status: "completed", data: 6 });
    expect(log).toEqual([0, 1, 3, 6]);
  });

  it("leaves a new process little to read, however many rounds there have been", async () => {
    const log = [];
    const flow = counter(log);
    const store = memoryStore();
    const { runner, again } = inTime({ checkpoint: store });
    await runner.runWorkflow(flow, { total: 0 }, S);
    for (let round = 0; round < 300; round++) {
      await runner.signal("s", paid, { cents: 1 });
      await runner.resume(flow, "s");
    }
    const counting = countingReads(store);
    log.length = 0;
    await runner.signal("s", paid, { cents: 0 });
    expect(await again({ checkpoint: counting }).resume(flow, "s")).toMatchObject({ data: 300 });
    expect(log).toEqual([300]);
    expect(counting.recordsRead).toBeLessThan(50);
  });
});

describe("a mistake in a workflow", () => {
  const hold = spy("hold", []);

  it.each([
    ["a duplicate key", (w) => Promise.all([w.sleep("a", 1), w.now("a")]), /the key "a" twice/],
    ["a duplicate item", (w) => w.map("m", [1, 1], String, () => {}), /the key "m\/1" twice/],
    [
      "an item with no key",
      (w) =>
        w.map(
          "m",
          [{}],
          (item) => item.id,
          () => {},
        ),
      /w\.map\("m"\), keyOf gave undefined for item 0/,
    ],
    [
      "a bad duration",
      (w) => w.map("m", [1], String, (w) => w.sleep("nap", "3 moons")),
      /w\.sleep\("m\/1\/nap"\), "3 moons" is not a duration/,
    ],
    ["a bad timeout", (w) => w.waitFor("pay", paid, { timeout: -1 }), /w\.waitFor\("pay"\), -1 is not a duration/],
    ["a day that there is not", (w) => w.sleepUntil("nap", "2031-02-31T08:00:00Z"), / is not a time/],
    ["a time with no zone", (w) => w.sleepUntil("nap", "2031-03-04 08:00"), /w\.sleepUntil\("nap"\).* is not a time/],
    ["a misspelt option", (w) => w.call("a", hold, {}, { undoo() {} }), /"undoo" is not an option/],
    ["no key", (w) => w.call(hold, {}), /its key must be text/],
    ["an unknown tool", (w) => w.call("a", "pay"), /"pay" is not among the workflow's tools/],
    ["a promise for a step", (w) => w.step("a", Promise.resolve()), /it needs a function/],
    ["a foreign await", () => sleep(5), /after "first", it awaits something that is not from w/],
    [
      "a foreign await beside a step",
      (w) => Promise.all([w.step("slow", () => sleep(60)), sleep(1).then(() => w.call("late", hold))]),
      /came to "late" after awaiting something that is not from w/,
    ],
    ["w inside a step", (w) => w.step("outer", () => w.call("inner", hold)), /came to "inner" .* or inside a step/],
    ["a bad input to go on with", (w) => w.continueWith({ n: 1 }), /w\.continueWith: .* it takes none/],
  ])("such as %s names the place, cannot be caught, and undoes nothing", async (_, mistake, message) => {
    const log = [];
    const flowWith = (rest) =>
      flowOf(async (w) => {
        await w.call("first", spy("first", log), {}, { undo: () => ({ tool: spy("undo", log), args: {} }) });
        try {
          await rest(w);
        } catch {}
        return "done";
      });
    const { runner } = inTime();
    const result = await runner.runWorkflow(flowWith(mistake), undefined, S);
    expect(result).toMatchObject({
      status: "failed",
      termination: { reason: "invalid_workflow", message: expect.stringMatching(message) },
    });
    expect(result.final).toBeUndefined();
    expect(log).toEqual(["first"]);
  });

  it("is mended by a deploy and a resume", async () => {
    const { runner, clock } = inTime();
    await runner.runWorkflow(
      flowOf((w) => w.sleep("nap", "3M")),
      undefined,
      S,
    );
    const mended = flowOf((w) => w.sleep("nap", "3m"));
    expect(await runner.resume(mended, "s")).toMatchObject({ status: "waiting", wakeAt: clock.now() + 180_000 });
  });

  it("in a branch beside a wait fails the run when it shows", async () => {
    const flow = flowOf((w) => Promise.all([w.sleep("nap", "1d"), sleep(20).then(() => w.call("late", hold))]));
    const { runner } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    const failure = async () => (await runner.getSession("s")).termination?.message;
    await expect.poll(failure, { timeout: 10_000 }).toMatch(/came to "late" after awaiting/);
  });

  it.each([
    [{ cents: "5" }, /cents: .*expected number/],
    [{ cents: 5, curency: "EUR" }, /"curency" would be ignored/],
    [undefined, /expected object/],
  ])("in its input %j is refused before anything is recorded", async (input, message) => {
    const flow = flowOf(() => {}, { input: z.object({ cents: z.number(), currency: z.string().default("USD") }) });
    const { runner } = inTime();
    await expect(runner.runWorkflow(flow, input, S)).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringMatching(message),
    });
    expect(await runner.describeSession("s")).toBeUndefined();
  });

  it.each([
    [{ name: "a" }, /run must be/],
    [{ name: "a", run() {}, inputs: z.object({}) }, /"inputs" is not an option/],
    [{ name: "a", run() {}, input: { id: z.string() } }, /input must be a zod 4 schema/],
    [{ name: "a", run() {}, approval: [{ tool: "pay", expiresIn: "soon" }] }, /^Workflow "a": approval must be/],
    [{ run() {} }, /needs a name/],
  ])("in its definition is refused at once", (options, message) => {
    expect(() => workflow(options)).toThrow(message);
  });
});
