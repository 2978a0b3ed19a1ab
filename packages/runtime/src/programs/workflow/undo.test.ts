import { externalTool, RefusedError, TransientError } from "@nonoka/core";
import { memoryStore, workflowTool } from "@nonoka/runtime";
import { describe, expect, it } from "vitest";
import { decideAll, failingAt, gate, isResult, READ_ONLY, spy } from "../../../test/kit.js";
import { flowOf, inTime, S } from "../../../test/workflows.js";

/** `book(w, name)` makes a call that can be undone. */
function bookings(log, releaseOptions = {}) {
  const release = spy("release", log, releaseOptions);
  const undo = (id) => ({ tool: release, args: { id } });
  const book = (w, name, options) => w.call(name, spy(name, log, { run: () => name, ...options }), {}, { undo });
  return { book, released: () => log.flatMap((entry) => entry[1]?.id ?? []) };
}

const trip = (book, last = () => Promise.reject(new Error("Sold out."))) =>
  flowOf(async (w) => {
    await book(w, "hotel");
    await book(w, "car");
    await last(w);
  });

describe("a workflow that throws", () => {
  it("undoes its calls, newest first, and that is final", async () => {
    const log = [];
    const { book, released } = bookings(log);
    const { runner } = inTime();
    const failed = { status: "failed", final: true, termination: { reason: "error", message: "Sold out." } };
    expect(await runner.runWorkflow(trip(book), undefined, S)).toMatchObject(failed);
    expect(released()).toEqual(["car", "hotel"]);
    expect(
      await runner.resume(
        trip(book, () => {}),
        "s",
      ),
    ).toMatchObject(failed);
    expect(log).toHaveLength(4);
  });

  it("does not undo a call that was refused, or anything if the error is caught", async () => {
    const { book, released } = bookings([]);
    const flight = (w) => book(w, "flight", { run: () => Promise.reject(new RefusedError("Full.")) });
    const { runner } = inTime();
    expect(await runner.runWorkflow(trip(book, (w) => flight(w).catch(() => {})))).toMatchObject({
      status: "completed",
    });
    expect(released()).toEqual([]);
    expect(await runner.runWorkflow(trip(book, flight))).toMatchObject({
      termination: { reason: "step_failed", step: "flight" },
    });
    expect(released()).toEqual(["car", "hotel"]);
  });

  it("waits for a call that is under way, and undoes that too", async () => {
    const { book, released } = bookings([]);
    const slow = gate();
    async function last(w) {
      void book(w, "flight", { run: () => slow });
      await w.step("check", () => void setTimeout(slow.open, 20, "flight"));
      throw new Error("No.");
    }
    await inTime().runner.runWorkflow(trip(book, last));
    expect(released()).toEqual(["flight", "car", "hotel"]);
  });

  it.each([
    [{ type: "result", result: "flight" }, "completed", []],
    [{ type: "reject" }, "failed", ["car", "hotel"]],
  ])("asks first if a call with an undo threw and may have happened: %j", async (decision, status, undone) => {
    const { book, released } = bookings([]);
    const flow = trip(book, (w) => book(w, "flight", { run: () => Promise.reject(new Error("ECONNRESET")) }));
    const { runner } = inTime();
    const paused = await runner.runWorkflow(flow, undefined, S);
    expect(paused.pending).toMatchObject([{ kind: "in_doubt", step: "flight" }]);
    expect(await runner.resume(flow, "s", decideAll(paused, decision))).toMatchObject({ status });
    expect(released()).toEqual(undone);
  });

  it.each([
    [{ type: "result", result: "flight" }, ["flight", "car", "hotel"]],
    [{ type: "retry" }, ["car", "hotel"]],
  ])("settles another branch's doubt before any undo, and asks for no more approvals: %j", async (decision, undone) => {
    const log = [];
    const { book, released } = bookings(log);
    const flow = trip(book, async (w) => {
      void book(w, "flight", { run: () => Promise.reject(new Error("ECONNRESET")) });
      void book(w, "tour", { needsApproval: true });
      await w.sleep("nap", "1h");
      throw new Error("No.");
    });
    const { runner, again, clock } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    clock.advance("1h");
    const paused = await again().resume(flow, "s");
    expect(paused.pending).toMatchObject([{ kind: "in_doubt", step: "flight" }]);
    expect(released()).toEqual([]);
    expect(await again().resume(flow, "s", decideAll(paused, decision))).toMatchObject({
      status: "failed",
      final: true,
    });
    expect(released()).toEqual(undone);
    expect(log.filter((entry) => entry === "flight" || entry === "tour")).toEqual(["flight"]);
  });

  it("goes on undoing after a pause, even if a deploy has taken the failure away", async () => {
    const log = [];
    const { book, released } = bookings(log, { needsApproval: ({ id }) => id === "hotel" });
    const { runner, again } = inTime();
    const paused = await runner.runWorkflow(trip(book), undefined, S);
    expect(paused.pending).toMatchObject([{ tool: "release", step: "#undo/hotel" }]);
    const mended = trip(book, (w) => book(w, "flight"));
    expect(await again().resume(mended, "s", decideAll(paused))).toMatchObject({
      final: true,
      termination: { message: "Sold out." },
    });
    expect(released()).toEqual(["car", "hotel"]);
    expect(log).not.toContain("flight");
  });

  it("does not repeat an undo that a crash has interrupted", async () => {
    const { book, released } = bookings([]);
    const store = memoryStore();
    const { again } = inTime({ checkpoint: store });
    const checkpoint = failingAt(store, (record) => isResult(record) && record.tool === "release");
    await expect(again({ checkpoint }).runWorkflow(trip(book), undefined, S)).rejects.toThrow();
    const paused = await again().resume(trip(book), "s");
    expect(paused.pending).toMatchObject([{ kind: "in_doubt", args: { id: "car" } }]);
    await again().resume(trip(book), "s", decideAll(paused, { type: "result", result: "ok" }));
    expect(released()).toEqual(["car", "hotel"]);
  });

  it("pauses for an undo that an outage keeps from running, and tries it again at a resume", async () => {
    let isDown = true;
    const { book } = bookings([], { run: () => (isDown ? Promise.reject(new TransientError("503")) : "ok") });
    const { runner } = inTime();
    expect((await runner.runWorkflow(trip(book), undefined, S)).pending).toMatchObject([{ step: "#undo/car" }]);
    isDown = false;
    expect(await runner.resume(trip(book), "s")).toMatchObject({ final: true, termination: { message: "Sold out." } });
  });

  it("gives an undo the arguments that an approver has written", async () => {
    const log = [];
    const undo = (_, args) => ({ tool: spy("reverse", log), args });
    const pay = spy("pay", [], { needsApproval: true });
    const flow = flowOf((w) =>
      w.call("pay", pay, { cents: 100 }, { undo }).then(() => Promise.reject(new Error("No."))),
    );
    const { runner } = inTime();
    await runner.resume(
      flow,
      "s",
      decideAll(await runner.runWorkflow(flow, undefined, S), { type: "approve", args: { cents: 40 } }),
    );
    expect(log).toEqual([["reverse", { cents: 40 }]]);
  });

  it("asks what became of an external call with an undo, when that expires", async () => {
    const ship = externalTool({ name: "ship", description: "", expiresIn: "1h" });
    const flow = flowOf((w) => w.call("ship", ship, {}, { undo() {} }));
    const { runner, clock } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    clock.advance("1h");
    expect((await runner.resume(flow, "s")).pending).toMatchObject([{ kind: "in_doubt", step: "ship" }]);
  });

  it.each([
    ["throws", () => Promise.reject(new Error("Stopped.")), "failed", ["room", "hotel"]],
    ["returns", () => {}, "completed", ["room"]],
  ])("has a child that is still waiting undo its own work first, when it %s", async (_, end, status, undone) => {
    const { book, released } = bookings([], { needsApproval: ({ id }) => id === "room" });
    const child = workflowTool(flowOf((w) => book(w, "room").then(() => w.sleep("nap", "9d")), { name: "child" }));
    const flow = flowOf(async (w) => {
      await book(w, "hotel");
      await Promise.race([w.call("child", child), w.sleep("limit", "1d").then(end)]);
    });
    const { runner, again, clock } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    clock.advance("1d");
    const paused = await runner.resume(flow, "s");
    expect(await again().resume(flow, "s", decideAll(paused))).toMatchObject({ status });
    expect(released()).toEqual(undone);
  });

  it("lets an effect that has been undone happen anew, under a new key, in a retry and in a fork", async () => {
    const keys = [];
    const charge = spy("charge", [], {
      execution: { idempotent: true },
      run: (_, { idempotencyKey }) => keys.push(idempotencyKey),
    });
    const undo = () => ({ tool: spy("refund", []), args: {} });
    const order = flowOf((w) => w.call("charge", charge, {}, { undo }).then(() => Promise.reject(new Error("No."))), {
      name: "order",
    });
    const tryOrder = (w, key) => w.call(key, workflowTool(order)).catch(({ effect }) => effect);
    const flow = flowOf(async (w) => [await tryOrder(w, "first"), await tryOrder(w, "second")]);
    const { runner } = inTime();
    expect((await runner.runWorkflow(flow, undefined, S)).data).toEqual(["none", "none"]);
    expect(await runner.resume(flow, await runner.fork("s", { at: 1 }))).toMatchObject({ status: "completed" });
    expect(new Set(keys).size).toBe(4);
  });

  it("does not offer an effect again once a call that stood for it has been undone", async () => {
    const log = [];
    const charge = spy("charge", log, { run: () => (log.length === 1 ? Promise.reject(new Error("Reset.")) : "ok") });
    const undo = () => ({ tool: spy("refund", log), args: {} });
    const order = flowOf((w) => w.call("charge", charge, {}, { undo }).then(() => Promise.reject(new Error("No."))), {
      name: "order",
    });
    const flow = flowOf(async (w) => {
      await w.call("uncertain", charge).catch(() => {});
      for (const key of ["first", "second"]) await w.call(key, workflowTool(order)).catch(() => {});
    });
    const { runner } = inTime();
    const paused = await runner.runWorkflow(flow, undefined, S);
    const ended = await runner.resume(flow, "s", decideAll(paused, { type: "result", result: "ok" }));
    expect(ended.status).toBe("completed");
    expect(log).toEqual(["charge", "refund", "charge", "refund"]);
  });

  it("does not make, at a later resume, a read that it had asked for when it failed", async () => {
    const log = [];
    const { book, released } = bookings(log, { needsApproval: true });
    const ask = (w, name) => w.call(name, externalTool({ name, description: "Ask a host." }));
    const flow = flowOf(async (w) => {
      await book(w, "hotel");
      await Promise.all([ask(w, "yes").then(() => w.call("look", spy("look", log, READ_ONLY))), ask(w, "no")]);
    });
    const { runner, again } = inTime();
    const [yes, no] = (await runner.runWorkflow(flow, undefined, S)).pending;
    const decisions = { [yes.id]: { type: "result", result: 1 }, [no.id]: { type: "reject" } };
    const undoing = await again().resume(flow, "s", { decisions });
    expect(await again().resume(flow, "s", decideAll(undoing))).toMatchObject({ status: "failed", final: true });
    expect([released(), log.includes("look")]).toEqual([["hotel"], false]);
  });

  it("undoes a new effect under a new key, though the original of its fork has made the same undo", async () => {
    const keys = [];
    const run = (_, { idempotencyKey }) => keys.push(idempotencyKey);
    const undo = () => ({ tool: spy("release", [], { execution: { idempotent: true }, run }), args: {} });
    const flowFor = (room) =>
      flowOf(async (w) => {
        await w.call("hold", spy("hold", []), { room }, { undo });
        await w.sleep("night", "1d");
        throw new Error("Sold out.");
      });
    const { runner, clock } = inTime();
    await runner.runWorkflow(flowFor(1), undefined, S);
    const fork = await runner.fork("s", { at: 1 });
    for (const [room, id] of [
      [1, "s"],
      [2, fork],
    ]) {
      await runner.resume(flowFor(room), id);
      clock.advance("1d");
      expect(await runner.resume(flowFor(room), id)).toMatchObject({ status: "failed", final: true });
    }
    expect(new Set(keys).size).toBe(2);
  });

  it("does not undo again, in a fork of a fork, an effect that both have from their original", async () => {
    const log = [];
    const { book, released } = bookings(log);
    const recover = () => ({ outcome: "done", result: "hotel" });
    const flow = flowOf(async (w) => {
      await book(w, "hotel", { recover });
      if (w.sessionId === "s") return;
      throw new Error("Sold out.");
    });
    const { runner } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    const first = await runner.fork("s", { at: 1 });
    const second = await runner.fork(first);
    await runner.resume(flow, first);
    expect(await runner.resume(flow, second)).toMatchObject({ pending: [{ tool: "release", kind: "in_doubt" }] });
    expect(released()).toEqual(["hotel"]);
  });

  it("goes on past an undo that fails, and says what is left", async () => {
    const { book, released } = bookings([], {
      run: ({ id }) => (id === "car" ? Promise.reject(new RefusedError("Too late.")) : "ok"),
    });
    const flow = trip(book, async (w) => {
      await w.step("odd", () => null, { undo: (result) => result.id });
      throw new Error("No.");
    });
    const { termination } = await inTime().runner.runWorkflow(flow);
    expect(termination.message).toMatch(
      /^No\.\n"odd" was not undone: its undo function failed: .*\n"car" was not undone: .*Too late\.$/,
    );
    expect(released()).toEqual(["car", "hotel"]);
  });
});
