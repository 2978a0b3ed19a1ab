import { memoryStore } from "@nonoka/runtime";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { spy } from "../../test/kit.js";
import { countingReads, flowOf, inTime, paid, S } from "../../test/workflows.js";

function listening() {
  const errors = [];
  return { errors, logger: { error: (fields, message) => errors.push({ ...fields, message }) } };
}

describe("a worker", () => {
  it("wakes a session by itself for a timer and for an event, with its deps", async () => {
    const flow = flowOf(async (w) => {
      await w.sleep("nap", 30);
      const { cents } = await w.waitFor("payment", paid);
      return w.step("book", ({ deps }) => `${deps} ${cents}`);
    });
    const { again } = inTime({ clock: undefined });
    const runner = again({ clock: undefined });
    runner.work({ workflows: [flow], pollMs: 10, deps: ({ sessionId, agent }) => `${sessionId} ${agent}` });
    const sender = again({ clock: undefined });
    await sender.runWorkflow(flow, undefined, S);
    await expect.poll(async () => (await sender.getSession("s")).events).toEqual(["paid"]);
    await sender.signal("s", paid, { cents: 5 });
    await expect.poll(async () => (await sender.getSession("s")).output).toBe("s flow 5");
    await runner.close();
  });

  it("reads no session that is not due, and leaves none due that it has seen", async () => {
    const flow = flowOf((w) => w.waitFor("payment", paid, { timeout: "3d" }));
    const checkpoint = countingReads(memoryStore());
    const { runner, clock } = inTime({ checkpoint });
    for (const sessionId of ["a", "b"]) await runner.runWorkflow(flow, undefined, { sessionId });
    const worker = runner.work({ workflows: [flow], everyMs: false });
    await worker.idle();
    expect(checkpoint.recordsRead).toBe(0);

    await runner.cancel("b");
    for (const sessionId of ["a", "b"]) await runner.signal(sessionId, paid.for("other"), { cents: 1 });
    await worker.idle();
    expect((await checkpoint.due({ limit: 9, now: clock.now() })).rows).toEqual([]);
  });

  it("reports runs that a deploy has broken, wakes the rest, and the old code then takes them up", async () => {
    const log = [];
    const input = z.object({ n: z.number() });
    const flowWith = (limit) =>
      flowOf(
        (w, { n }) => w.call("pay", spy("pay", log), { n: Math.max(n, limit) }).then(() => w.sleep("nap", 1000 + n)),
        { input },
      );
    const [old, broken] = [flowWith(0), flowWith(250)];
    const { runner, clock } = inTime();
    for (let n = 0; n < 260; n++) await runner.runWorkflow(old, { n });
    clock.advance("1h");
    const { errors, logger } = listening();
    await runner.work({ workflows: [broken], everyMs: false, logger }).idle();
    const count = async (status) => (await runner.listSessions({ status, limit: 1000 })).sessions.length;
    expect([errors.length, await count("completed")]).toEqual([250, 10]);
    expect(errors[0]).toMatchObject({ sessionId: expect.any(String), error: expect.stringMatching(/no longer fits/) });
    await runner.work({ workflows: [old], everyMs: false }).idle();
    expect([await count("completed"), log.length]).toEqual([260, 260]);
  });

  it("says so when sessions are overdue whose workflow it does not have", async () => {
    const { runner, clock } = inTime();
    for (let at = 0; at < 3; at++) await runner.runWorkflow(flowOf((w) => w.sleep("nap", "1h"), { name: "gone" }));
    const { errors, logger } = listening();
    const worker = runner.work({ workflows: [flowOf(() => {})], everyMs: false, logger });
    clock.advance("1h");
    await worker.idle();
    expect(errors).toEqual([]);
    clock.advance("2m");
    await worker.idle();
    expect(errors).toMatchObject([{ error: expect.stringMatching(/has no "gone"/) }]);
  });

  it.each([
    [{}, /needs agents, workflows or schedules/],
    [{ workflows: [{ name: "a" }] }, /workflows must be a list of workflows/],
    [{ workflows: [flowOf(() => {}), flowOf(() => {})] }, /Two agents or workflows are named "flow"/],
    [{ agents: [], deps: { db: 1 } }, /deps must be a function/],
  ])("refuses bad options", (options, message) => {
    expect(() => inTime().runner.work(options)).toThrow(message);
  });
});
