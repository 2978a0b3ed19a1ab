import { schedule } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { testClock } from "@nonoka/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { failingAt, gate } from "../../test/kit.js";
import { flowOf, paid } from "../../test/workflows.js";
import { latestTime } from "./schedule-times.js";

const input = z.object({ at: z.string() });

/** Workers on one store and one clock, whose workflow notes the times that it is started for. */
function scheduled(start, settings, body = () => {}) {
  const ran = [];
  const errors = [];
  const clock = testClock(start);
  const store = memoryStore();
  const workflow = flowOf((w, { at }) => w.step("note", () => ran.push(at)).then(() => body(w)), { input });
  function worker({ checkpoint = store, ...changes } = {}) {
    const it = schedule({
      name: "it",
      workflow,
      input: (time) => ({ at: time.toISOString().slice(0, 16) }),
      ...settings,
      ...changes,
    });
    const logger = { error: ({ error }) => errors.push(error) };
    return new Runner({ checkpoint, clock }).work({ schedules: [it], everyMs: false, logger });
  }
  async function pass(step, times, ...workers) {
    for (let at = 0; at < times; at++) {
      clock.advance(step);
      await Promise.all(workers.map((each) => each.idle()));
    }
  }
  return { ran, errors, store, worker, pass, runner: new Runner({ checkpoint: store, clock }) };
}

describe("a schedule", () => {
  it("starts each time once among several workers, in UTC, and none from before it was first seen", async () => {
    const { ran, worker, pass, runner } = scheduled("2031-03-07T10:00:00Z", { cron: "0 8 * * 1-5" });
    await pass("1h", 4 * 24, worker(), worker(), worker());
    expect(ran).toEqual(["2031-03-10T08:00", "2031-03-11T08:00"]);
    expect(await runner.getSession("it@2031-03-10T08:00:00.000Z")).toMatchObject({
      status: "completed",
      metadata: { schedule: "it", time: "2031-03-10T08:00:00.000Z" },
    });
  });

  it.each([
    ["Europe/Oslo", "30 2 * * *", "2031-03-29T00:00:00Z", ["03-29T01:30", "03-30T01:00", "03-31T00:30"]],
    ["Europe/Oslo", "30 2 * * *", "2031-10-25T00:00:00Z", ["10-25T00:30", "10-26T00:30", "10-27T01:30"]],
    ["America/New_York", "30 2 * * *", "2031-03-08T00:00:00Z", ["03-08T07:30", "03-09T07:00", "03-10T06:30"]],
    ["America/New_York", "30 1 * * *", "2031-11-01T00:00:00Z", ["11-01T05:30", "11-02T05:30", "11-03T06:30"]],
  ])(
    "in %s fires %s once a day from %s, across the clock change and a new worker every half hour",
    async (timezone, cron, start, times) => {
      const { ran, worker, pass } = scheduled(start, { cron, timezone });
      await worker().idle();
      for (let at = 0; at < 3 * 48; at++) await pass("30m", 1, worker());
      expect(ran).toEqual(times.map((time) => `2031-${time}`));
    },
  );

  it("runs only the latest time that was missed, and records since when", async () => {
    const { ran, worker, pass, runner } = scheduled("2031-03-04T07:00:00Z", { cron: "0 8 * * *" });
    await worker().idle();
    await pass("80h", 1, worker());
    expect(ran).toEqual(["2031-03-07T08:00"]);
    expect((await runner.getSession("it@2031-03-07T08:00:00.000Z")).metadata.missedSince).toBe(
      "2031-03-04T08:00:00.000Z",
    );
  });

  it("skips while the last run is unfinished, and records each skip", async () => {
    const { ran, worker, pass, runner } = scheduled("2031-03-04T07:00:00Z", { cron: "0 8 * * *" }, (w) =>
      w.waitFor("it", paid),
    );
    const one = worker();
    await pass("1d", 3, one);
    await runner.signal("it@2031-03-04T08:00:00.000Z", paid, { cents: 1 });
    await one.idle();
    await pass("1d", 1, one);
    expect(ran).toEqual(["2031-03-04T08:00", "2031-03-07T08:00"]);
    const { sessions } = await runner.listSessions({ status: "cancelled" });
    expect(sessions.map(({ id, reason }) => [id, reason])).toEqual([
      ["it@2031-03-06T08:00:00.000Z", "skipped"],
      ["it@2031-03-05T08:00:00.000Z", "skipped"],
    ]);
  });

  it.each([
    ["before it makes the session", ({ type, agent }) => type === "session_created" && agent === "flow"],
    ["after it has made the session", ({ input }) => input?.last !== undefined],
  ])("neither loses nor doubles a time when a worker dies %s", async (_, matches) => {
    const { ran, store, worker, pass } = scheduled("2031-03-04T07:00:00Z", { cron: "0 8 * * *" });
    await worker().idle();
    await pass("2h", 1, worker({ checkpoint: failingAt(store, matches) }));
    await pass("1d", 0, worker());
    await worker().idle();
    await pass("1d", 1, worker());
    expect(ran).toEqual(["2031-03-04T08:00", "2031-03-05T08:00"]);
  });

  it("does not run a time again once its session, or the schedule's own, is gone", async () => {
    const { ran, worker, pass, runner } = scheduled("2031-03-04T07:00:00Z", { cron: "0 8 * * *" });
    const one = worker();
    await pass("2h", 1, one);
    for (const { id } of (await runner.listSessions()).sessions) await runner.deleteSession(id);
    await pass("12h", 2, worker(), one);
    expect(ran).toEqual(["2031-03-04T08:00", "2031-03-05T08:00"]);
  });

  it("takes a new cron line from when it is deployed, and does not count its earlier times as missed", async () => {
    const { ran, worker, pass } = scheduled("2031-03-04T07:00:00Z", { cron: "0 8 * * *" });
    await pass("1h", 6, worker());
    await pass("1h", 24, worker({ cron: "0 10 * * *" }));
    expect(ran).toEqual(["2031-03-04T08:00", "2031-03-05T10:00"]);
  });

  it("is kept while a backlog fills the worker", async () => {
    const ran = [];
    const clock = testClock("2031-03-04T07:00:00Z");
    const runner = new Runner({ checkpoint: memoryStore(), clock });
    const hold = gate();
    const slow = flowOf((w) => w.sleep("nap", 1).then(() => w.step("slow", () => hold)), { name: "slow" });
    const it = schedule({
      name: "it",
      cron: "0 8 * * *",
      workflow: flowOf((w) => w.step("note", () => ran.push("ran"))),
    });
    for (let at = 0; at < 3; at++) await runner.runWorkflow(slow);
    clock.advance(1);
    runner.work({ workflows: [slow], schedules: [it], concurrency: 1, pollMs: 5, everyMs: 600_000 });
    await expect.poll(async () => (await runner.listSessions({ status: "running" })).sessions).toHaveLength(1);
    clock.advance("1h");
    await expect.poll(() => ran, { timeout: 10_000 }).toEqual(["ran"]);
    hold.open();
    await runner.close();
  });

  it("is refused if another tenant's has its name", async () => {
    const { errors, worker } = scheduled("2031-03-04T07:00:00Z", { cron: "0 8 * * *" });
    for (const tenant of ["a", "b"]) await worker({ tenant }).idle();
    expect(errors).toEqual([expect.stringMatching(/another tenant's/)]);
  });

  it("cannot be stopped or copied through its own session", async () => {
    const { runner, worker } = scheduled("2031-03-04T07:00:00Z", { cron: "0 8 * * *" });
    await worker().idle();
    const [{ id }] = (await runner.listSessions()).sessions;
    await expect(runner.cancel(id)).rejects.toThrow("take it out of the workers");
    await expect(runner.fork(id)).rejects.toThrow("only holds a schedule's progress");
  });

  it("says once why it cannot start a run", async () => {
    const { ran, errors, worker, pass } = scheduled("2031-03-04T07:00:00Z", {
      cron: "0 8 * * *",
      input: () => ({ at: 8 }),
    });
    await pass("1h", 3, worker());
    expect([ran, errors]).toEqual([[], [expect.stringMatching(/does not fit workflow "flow": at/)]]);
  });

  it.each([
    [{ cron: "0 25 * * *" }, /Schedule "it": "0 25 \* \* \*" is not a cron line .*hour/],
    [{ cron: "8:00" }, /"8:00" is not a cron line/],
    [{ cron: "every day" }, /is not a cron line/],
    [{ cron: "0 8 30 2 *" }, /no such day/],
    [{ timezone: "Oslo" }, /Schedule "it": "Oslo" is not a time zone/],
    [{ timeZone: "Europe/Oslo" }, /"timeZone" is not an option/],
    [{ input: {} }, /its input does not fit workflow "flow": at/],
    [{ input: { at: "", atx: 1 } }, /"atx", which workflow "flow" would ignore/],
    [{ name: "a b" }, /needs a name/],
  ])("with %j is refused when it is defined", (options, message) => {
    const workflow = flowOf(() => {}, { input });
    expect(() => schedule({ name: "it", cron: "0 8 * * *", workflow, input: { at: "" }, ...options })).toThrow(message);
  });

  it("finds the latest time after any outage, in few steps", () => {
    fc.assert(
      fc.property(fc.integer({ min: 1000, max: 1e8 }), fc.integer({ min: 0, max: 1e11 }), (period, now) => {
        let steps = 0;
        const next = (after) => ++steps && (Math.floor(after / period) + 1) * period;
        expect(latestTime({ next }, 0, now)).toBe(Math.floor(now / period) * period || undefined);
        expect(steps).toBeLessThan(1100);
      }),
      { seed: 14 },
    );
  });
});
