import { setTimeout as sleep } from "node:timers/promises";
import { memoryStore, workflowTool } from "@nonoka/runtime";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { spy } from "../../../test/kit.js";
import { countingReads, flowOf, inTime, paid, S } from "../../../test/workflows.js";

const upTo = (count) => Array.from({ length: count }, (_, at) => at);

function gauge() {
  const seen = { now: 0, most: 0 };
  async function work() {
    seen.most = Math.max(seen.most, ++seen.now);
    await sleep(2);
    seen.now--;
  }
  return { seen, work };
}

describe("w.map", () => {
  it("holds to its concurrency before and after a wait, in which an item gives up its place", async () => {
    const { seen, work } = gauge();
    async function each(w, n) {
      await w.step("before", work);
      await w.sleep("nap", "1d");
      await w.step("after", work);
      return n * 2;
    }
    const flow = flowOf((w) => w.map("all", upTo(12), String, each, { concurrency: 3 }));
    const { runner, again, clock } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    expect(seen.most).toBe(3);
    seen.most = 0;
    clock.advance("1d");
    expect((await again().resume(flow, "s")).data).toEqual(upTo(12).map((n) => n * 2));
    expect(seen.most).toBe(3);
  });

  it("lets items that wait for approval give up their places too", async () => {
    const pay = spy("pay", [], { needsApproval: true });
    const flow = flowOf((w) => w.map("all", upTo(5), String, (w, n) => w.call("pay", pay, { n }), { concurrency: 1 }));
    const { pending } = await inTime().runner.runWorkflow(flow);
    expect(pending.map(({ step }) => step)).toEqual(upTo(5).map((n) => `all/${n}/pay`));
  });

  it("begins an item only when the one before has ended, at a concurrency of 1", async () => {
    const flow = flowOf(async (w) => {
      let spent = 0;
      async function each(w) {
        if (spent >= 20) return;
        const first = await w.step("a", () => 4);
        const second = await w.step("b", () => 6);
        spent += first + second;
      }
      await w.map("all", upTo(5), String, each, { concurrency: 1 });
      await w.sleep("nap", "1d");
      return spent;
    });
    const { runner, again, clock } = inTime();
    await runner.runWorkflow(flow, undefined, S);
    clock.advance("1d");
    expect((await again().resume(flow, "s")).data).toBe(20);
  });

  it("nests, and both limits hold", async () => {
    const { seen, work } = gauge();
    const inner = (w) => w.map("inner", upTo(5), String, (w) => w.step("it", work), { concurrency: 3 });
    const flow = flowOf((w) => w.map("outer", upTo(4), String, inner, { concurrency: 2 }));
    expect((await inTime().runner.runWorkflow(flow)).data.flat()).toHaveLength(20);
    expect(seen.most).toBe(6);
  });

  it("makes the calls that its items did not await", async () => {
    const log = [];
    const each = (w, n) =>
      w.sleep("nap", 0).then(() => void w.call("it", spy("note", log, { run: () => sleep(2) }), { n }));
    await inTime().runner.runWorkflow(flowOf((w) => w.map("all", upTo(4), String, each, { concurrency: 1 })));
    expect(log).toHaveLength(4);
  });

  it("begins no more items once one has thrown", async () => {
    const begun = [];
    const each = (w, n) =>
      w.step("it", () => (begun.push(n) === 2 ? Promise.reject(new Error("No.")) : n), { readOnly: true });
    const flow = flowOf(async (w) => {
      await w.map("all", upTo(50), String, each, { concurrency: 1 }).catch(() => {});
      await w.step("later", () => sleep(5));
    });
    expect(await inTime().runner.runWorkflow(flow)).toMatchObject({ status: "completed" });
    expect(begun).toEqual([0, 1]);
  });

  describe("whose items each wait for their own event", () => {
    const child = flowOf((w, { n }) => w.waitFor("paid", paid.for(n)), {
      name: "child",
      input: z.object({ n: z.number() }),
    });
    const asTool = workflowTool(child);

    it.each([
      ["directly", (w, n) => w.waitFor("paid", paid.for(n), { timeout: "3d" })],
      ["in a workflow of their own", (w, n) => w.call("child", asTool, { n })],
    ])("%s reads, replays and writes a fixed amount for each event, in two processes by turns", async (_, each) => {
      const count = 200;
      const checkpoint = countingReads(memoryStore());
      let begun = 0;
      const flow = flowOf((w) => w.map("all", upTo(count), String, (w, n) => ++begun && each(w, n)));
      const { runner, again } = inTime({ checkpoint });
      const runners = [runner, again()];

      let result = await runner.runWorkflow(flow, undefined, S);
      expect(result.events).toHaveLength(100);
      for (const n of upTo(count).reverse()) {
        await runner.signal("s", paid.for(n), { cents: n });
        result = await runners[n % 2].resume(flow, "s");
      }
      expect(result.data).toEqual(upTo(count).map((cents) => ({ cents })));
      expect(begun).toBeLessThanOrEqual(2 * count);
      expect(checkpoint.recordsRead).toBeLessThan(25 * count);
      expect((await runner.describeSession("s")).length).toBeLessThan(20 * count);
    });
  });
});
