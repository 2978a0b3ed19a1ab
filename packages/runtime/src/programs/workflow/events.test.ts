import { event, NonokaError } from "@nonoka/core";
import { memoryStore, privateSessionId, workflowTool } from "@nonoka/runtime";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { failingAt, recordsOf } from "../../../test/kit.js";
import { flowOf, inTime, paid, S } from "../../../test/workflows.js";

const payment = flowOf(async (w) => (await w.waitFor("payment", paid, { timeout: "3d" }))?.cents ?? "none");

describe("an event", () => {
  it("is kept when it comes before its session, or before its wait", async () => {
    const flow = flowOf(async (w) => {
      await w.sleep("nap", "1d");
      return [
        await w.waitFor("a", paid, { timeout: 0 }),
        await w.waitFor("b", paid),
        await w.waitFor("c", paid, { timeout: 0 }),
      ];
    });
    const { runner, clock } = inTime();
    expect(await runner.signal("s", paid, { cents: 1 })).toEqual({
      sessionId: "s",
      duplicate: false,
      status: undefined,
    });
    await runner.runWorkflow(flow, undefined, S);
    expect(await runner.signal("s", paid, { cents: 2 })).toMatchObject({ status: "waiting" });
    clock.advance("1d");
    expect((await runner.resume(flow, "s")).data).toEqual([{ cents: 1 }, { cents: 2 }, null]);
  });

  it.each([
    ["2d", 7],
    ["3d", "none"],
    ["4d", "none"],
  ])("that is sent after %s gives %j, however late the worker is", async (delay, data) => {
    const { runner, clock } = inTime();
    await runner.runWorkflow(payment, undefined, S);
    clock.advance(delay);
    await runner.signal("s", paid, { cents: 7 });
    clock.advance("30d");
    expect(await runner.resume(payment, "s")).toMatchObject({ status: "completed", data });
  });

  it("beats its deadline from behind a thousand others", async () => {
    const { runner, clock } = inTime();
    await runner.runWorkflow(payment, undefined, S);
    for (let at = 0; at < 1200; at++) await runner.signal("s", paid.for(at), { cents: at });
    await runner.signal("s", paid, { cents: 7 });
    clock.advance("30d");
    expect(await runner.resume(payment, "s")).toMatchObject({ data: 7 });
  });

  it("wins a race with a timer if it came first, even as the second of two", async () => {
    const flow = flowOf((w) =>
      Promise.race([w.sleep("limit", "3d").then(() => "late"), w.waitFor("a", paid).then(() => w.waitFor("b", paid))]),
    );
    const { runner, clock } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    for (const cents of [1, 2]) await runner.signal("s", paid, { cents });
    clock.advance("30d");
    expect(await runner.resume(flow, "s")).toMatchObject({ data: { cents: 2 } });
  });

  it("goes to the latest round of a loop, and not to a wait that has lost its race", async () => {
    const flow = flowOf(async (w) => {
      for (let round = 1; ; round++)
        if (await Promise.race([w.waitFor(`paid ${round}`, paid), w.sleep(`nap ${round}`, "1d")])) return round;
    });
    const { runner, again, clock } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    for (let day = 0; day < 2; day++) {
      clock.advance("1d");
      await again().resume(flow, "s");
    }
    await runner.signal("s", paid, { cents: 1 });
    expect(await again().resume(flow, "s")).toMatchObject({ data: 3 });
  });

  it.each([
    ["together", (w) => Promise.all([w.waitFor("a", paid), w.waitFor("b", paid)])],
    ["by the items of a map", (w) => w.map("all", ["a", "b"], String, (w) => w.waitFor("it", paid))],
  ])("goes to the first of the waits that were begun %s", async (_, run) => {
    const { runner } = inTime();
    await runner.runWorkflow(flowOf(run), undefined, S);
    for (const cents of [1, 2]) await runner.signal("s", paid, { cents });
    expect((await runner.resume(flowOf(run), "s")).data).toEqual([{ cents: 1 }, { cents: 2 }]);
  });

  it("among several is waited for with nothing left open, in a child as in a root", async () => {
    const stop = event("stop", z.object({}));
    const loop = flowOf(
      async (w) => {
        const seen = [];
        for (let round = 0; seen.at(-1) !== "stop"; round++) {
          const next = await w.waitForAny(`next ${round}`, { paid, stop }, { timeout: "1d" });
          seen.push(next?.data.cents ?? next?.type ?? "timeout");
          await w.step(`work ${round}`, () => {});
        }
        return seen;
      },
      { name: "loop" },
    );
    for (const flow of [loop, flowOf((w) => w.call("child", workflowTool(loop)))]) {
      const { runner, again, clock } = inTime();
      await runner.runWorkflow(flow, undefined, S);
      clock.advance("2d");
      await runner.signal("s", paid, { cents: 1 });
      await again().resume(flow, "s");
      await runner.signal("s", paid, { cents: 2 });
      await runner.signal("s", stop, {});
      expect((await again().resume(flow, "s")).data).toEqual(["timeout", 1, 2, "stop"]);
    }
  });

  it("among several is left for the next wait, though a crash follows the one that was taken", async () => {
    const stop = event("stop", z.object({}));
    const next = (w, key) => w.waitForAny(key, { paid, stop }).then(({ type }) => type);
    const twice = flowOf(async (w) => [await next(w, "first"), await next(w, "second")], { name: "twice" });
    const flow = flowOf((w) => w.call("child", workflowTool(twice)));
    const store = memoryStore();
    const { runner, again } = inTime({ checkpoint: store });
    await runner.runWorkflow(flow, undefined, S);
    await runner.signal("s", paid, { cents: 1 });
    await runner.signal("s", stop, {});
    // As if the process had died with the first event taken, and the other wait still open.
    const checkpoint = {
      ...store,
      async append(id, write) {
        const at = write.records.findIndex((line) => line.includes('"tookEvent"'));
        if (at < 0) return store.append(id, write);
        const summary = await store.describe(id);
        await store.append(id, { ...write, records: write.records.slice(0, at + 1), summary, release: true });
        throw new NonokaError("store_read_only", "The disk has gone.");
      },
    };
    await expect(again({ checkpoint }).resume(flow, "s")).rejects.toThrow("The disk has gone.");
    expect(await again().resume(flow, "s")).toMatchObject({ data: ["paid", "stop"] });
  });

  it("is ignored the second time that its id is sent, before and after it has been taken", async () => {
    const flow = flowOf(async (w) => [await w.waitFor("a", paid), await w.waitFor("b", paid)]);
    const { runner } = inTime();
    const send = async (id, cents) => (await runner.signal("s", paid, { cents }, { id })).duplicate;
    expect([await send("1", 1), await send("1", 9)]).toEqual([false, true]);
    await runner.runWorkflow(flow, undefined, S);
    expect([await send("1", 9), await send("2", 2)]).toEqual([true, false]);
    expect((await runner.resume(flow, "s")).data).toEqual([{ cents: 1 }, { cents: 2 }]);
  });

  it("is neither lost nor doubled by a crash as it is taken in", async () => {
    const store = memoryStore();
    const { runner, again } = inTime({ checkpoint: store });
    await runner.runWorkflow(payment, undefined, S);
    await runner.signal("s", paid, { cents: 7 });
    for (const type of ["event_received", "tool_finished"])
      await expect(
        again({ checkpoint: failingAt(store, (record) => record.type === type) }).resume(payment, "s"),
      ).rejects.toThrow();
    expect(await again().resume(payment, "s")).toMatchObject({ data: 7 });
    expect((await recordsOf(runner, "s")).filter(({ type }) => type === "event_received")).toHaveLength(1);
  });

  it("reaches the body as its schema parses it, and is stored without the keys that the schema drops", async () => {
    const shipped = event("shipped", z.object({ at: z.date(), code: z.string().transform((text) => text.length) }));
    const flow = flowOf(async (w) => {
      const { at, code } = await w.waitFor("it", shipped);
      return [at.getTime(), code];
    });
    const { runner } = inTime();
    await runner.signal("s", shipped, { at: new Date(5), code: "abc" });
    expect((await runner.runWorkflow(flow, undefined, S)).data).toEqual([5, 3]);

    await runner.signal("t", paid, { cents: 1, card: "4242" });
    await runner.runWorkflow(payment, undefined, { sessionId: "t" });
    expect(JSON.stringify(await recordsOf(runner, "t"))).not.toContain("4242");
  });

  it.each([
    [paid, { cents: "7" }, /does not fit event "paid": cents/],
    [paid, undefined, /there is none/],
    [event("note", z.string()), "x".repeat(300_000), /over the limit of 256 KB/],
    ["paid", {}, /an event from event\(\)/],
  ])("that is bad is refused to its sender", async (kind, data, message) => {
    const { runner, store } = inTime();
    await expect(runner.signal("s", kind, data)).rejects.toMatchObject({
      code: "invalid_event",
      message: expect.stringMatching(message),
    });
    expect(await store.readInbox("s", { count: 1, bytes: 0 })).toEqual([]);
  });

  it("is refused once the session has no room, whether or not its inbox has been read", async () => {
    const note = event("note", z.string());
    const { runner } = inTime();
    await runner.runWorkflow(payment, undefined, S);
    const send = () => runner.signal("s", note, "x".repeat(249_998));
    for (let at = 0; at < 128; at++) await send();
    await expect(send()).rejects.toMatchObject({ code: "inbox_full" });
    await runner.resume(payment, "s");
    await expect(send()).rejects.toMatchObject({ code: "inbox_full" });
  });

  it("from one tenant never reaches another's session, even one that comes later", async () => {
    const { runner } = inTime();
    await runner.signal("s", paid, { cents: 1 }, { tenant: "a" });
    expect(await runner.runWorkflow(payment, undefined, { ...S, tenant: "b" })).toMatchObject({ status: "waiting" });
    await expect(runner.signal("s", paid, { cents: 2 }, { tenant: "a" })).rejects.toMatchObject({
      code: "session_not_found",
    });
    await runner.signal("s", paid, { cents: 3 }, { tenant: "b" });
    expect(await runner.resume(payment, "s")).toMatchObject({ data: 3 });
  });

  it.each(["s", privateSessionId("s", { tenant: "a" })])("from a tenant waits for its session as %s", async (id) => {
    const { runner } = inTime();
    await runner.signal("s", paid, { cents: 1 }, { tenant: "a" });
    expect(await runner.runWorkflow(payment, undefined, { sessionId: id, tenant: "a" })).toMatchObject({ data: 1 });
  });

  it("needs a schema that JSON can fit", () => {
    for (const schema of [z.void(), z.undefined()]) expect(() => event("ping", schema)).toThrow("z.object({})");
  });

  it("that no longer fits the code's schema stops the run, and is still there when the code is mended", async () => {
    const strict = flowOf((w) => w.waitFor("payment", event("paid", z.object({ euros: z.number() }))));
    const { runner } = inTime();
    await runner.runWorkflow(payment, undefined, S);
    await runner.signal("s", paid, { cents: 7 });
    expect((await runner.resume(strict, "s")).termination.message).toMatch(
      /"payment" has received does not fit its schema: euros/,
    );
    expect(await runner.resume(payment, "s")).toMatchObject({ data: 7 });
  });
});
