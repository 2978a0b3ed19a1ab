import { setTimeout as sleep } from "node:timers/promises";
import { defineAgent, event, schedule, tool, workflow } from "@nonoka/core";
import { Runner, workflowTool } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { BACKENDS } from "../test/backends.js";
import { bullAt, eventually, IDLE, setUp } from "../test/fleet.js";
import { storeAt } from "../test/store-at.mjs";

const paid = event("paid", z.number());
const sum = workflow({
  name: "sum",
  input: z.object({ of: z.number() }),
  async run(w, { of }) {
    let total = 0;
    for (let at = 0; at < of; at++) total += await w.waitFor(`payment ${at}`, paid);
    return total;
  },
});

/** Sweeps are a day apart, so whatever happens here is the polls' doing. */
const setUpFleet = (backend, options = {}) =>
  setUp(backend.start, { workflows: [sum], pollMs: 20, recoverEveryMs: 86_400_000, ...options });
const outputOf = (runner: Runner, id: string) => eventually(async () => (await runner.getSession(id))?.output);

describe.each(BACKENDS)("workflows, on $name", (backend) => {
  it("runs a queued start once, holds no job while it waits, and wakes it for each event", async () => {
    const { queue, runner, settled, errors } = await setUpFleet(backend);
    const start = () => queue.startWorkflow("sum", { of: 5 }, { sessionId: "s", owner: "ann" });
    await start();
    await start();
    expect(await settled("s")).toMatchObject({ status: "waiting", owner: "ann" });
    for (let sent = 0; sent < 5; sent++) {
      const { length } = await runner.describeSession("s");
      await runner.signal("s", paid, 2);
      await eventually(async () => (await runner.describeSession("s")).length).toBeGreaterThan(length);
    }
    await outputOf(runner, "s").toBe(10);
    await start();
    expect(await settled("s")).toMatchObject({ status: "completed" });
    expect(errors).toEqual([]);
  });

  it("wakes a session again after a wake that recorded nothing", async () => {
    const { queue, runner, settled, addWorker } = await setUpFleet(backend, { idle: true });
    await runner.runWorkflow(sum, { of: 1 }, { sessionId: "s" });
    const session = await runner.describeSession("s");
    expect([await queue.wake(session), await queue.wake(session)]).toEqual([true, false]);
    await addWorker();
    expect(await settled("s")).toMatchObject({ length: session.length });
    await runner.signal("s", paid, 7);
    await outputOf(runner, "s").toBe(7);
  });

  it("makes one session of a start that is repeated with its requestId, and not again once that is deleted", async () => {
    const { queue, runner, settled } = await setUpFleet(backend);
    const start = () => queue.startWorkflow("sum", { of: 0 }, { requestId: "r" });
    const { sessionId } = await start();
    expect(await start()).toEqual({ sessionId });
    expect(await settled(sessionId)).toMatchObject({ output: 0 });
    await runner.deleteSession(sessionId);
    await start();
    await eventually(() => queue.failures()).toMatchObject([{ code: "session_deleted" }]);
  });

  it("fails a start at once if its input or its kind is wrong", async () => {
    const { queue, runner } = await setUpFleet(backend);
    await queue.startWorkflow("sum", { of: "two" });
    await queue.startWorkflow("support");
    await queue.start("sum", { prompt: "Hi" });
    const codes = async () => (await queue.failures()).map(({ code }) => code).sort();
    await eventually(codes).toEqual(["invalid_argument", "invalid_argument", "invalid_input"]);
    expect((await runner.listSessions()).sessions).toEqual([]);

    const circular = {};
    circular.self = circular;
    await expect(queue.startWorkflow("sum", circular)).rejects.toMatchObject({ code: "invalid_input" });
    await expect(queue.startWorkflow("sum", {}, { owner: undefined })).rejects.toThrow("undefined");
  });

  it("ends timers and approvals that expire, and runs children and schedules", async () => {
    const hold = tool({ name: "hold", description: "", needsApproval: { expiresIn: 50 }, run: () => "held" });
    const child = workflow({ name: "child", run: (w) => w.call("hold", hold, {}).catch(({ expired }) => expired) });
    const parent = workflow({
      name: "parent",
      async run(w) {
        await w.sleep("nap", 50);
        await w.start("go", child, undefined, { sessionId: "child" });
      },
    });
    const schedules = [schedule({ name: "often", cron: "* * * * * *", workflow: parent })];
    const { runner, errors } = await setUpFleet(backend, { agents: undefined, workflows: [child], schedules });
    await outputOf(runner, "child").toBe(true);
    expect(errors).toEqual([]);
  });

  it("takes a decision for background work that is not listed, and gives its result to the agent", async () => {
    const pay = tool({ name: "pay", description: "", needsApproval: true, run: (_, { deps }) => deps });
    const refund = workflow({ name: "refund", run: (w) => w.call("pay", pay, {}) });
    const agent = defineAgent({
      name: "desk",
      model: "scripted/demo",
      tools: [workflowTool(refund, { background: true })],
    });
    const { queue, runner } = await setUpFleet(backend, {
      agents: [agent],
      replies: [calls("refund"), "Begun.", "Refunded."],
    });
    await queue.start("desk", { prompt: "Hi", sessionId: "chat", owner: "ann" });
    const paused = async () => (await runner.listSessions({ status: "paused" })).sessions;
    await eventually(paused).toHaveLength(1);
    const { id, pending } = await runner.getSession((await paused())[0].id);
    await queue.resume("refund", id, { decisions: { [pending[0].id]: { type: "approve" } } });
    await outputOf(runner, id).toBe("key of ann");
    await eventually(() => runner.getSession("chat")).toMatchObject({ answer: "Refunded." });
  });

  it("tells onPending again after it has thrown", async () => {
    const { server, queue, addWorker } = await setUpFleet(backend, { idle: true });
    const hold = tool({ name: "hold", description: "", needsApproval: true, run: () => "held" });
    let told = 0;
    const runner = new Runner({
      checkpoint: storeAt(server.url),
      leaseMs: 1000,
      onPending: () => (told++ === 0 ? Promise.reject(new Error("No pager.")) : undefined),
      observability: { logger: { debug() {}, info() {}, warn() {}, error() {} } },
    });
    await addWorker({ runner, workflows: [workflow({ name: "holds", run: (w) => w.call("hold", hold, {}) })] });
    await queue.startWorkflow("holds");
    await eventually(() => told).toBeGreaterThan(1);
  });

  it("gives a backlog one job for each session, does not read it through at each poll, and then works it off", async () => {
    const { server, queue, runner, addWorker } = await setUpFleet(backend, { idle: true });
    const ids = Array.from({ length: 250 }, (_, at) => `s${at}`);
    await Promise.all(ids.map((sessionId) => runner.runWorkflow(sum, { of: 1 }, { sessionId })));
    await Promise.all(ids.map((sessionId) => runner.signal(sessionId, paid, 1)));
    const bull = await bullAt(server.url);
    await bull.pause();
    await addWorker();
    await eventually(async () => (await bull.getJobs()).filter(({ name }) => name === "wake").length).toBe(250);
    const first = (await bull.getJobs(undefined, 0, -1, true)).find(({ name }) => name === "wake");
    const commands = await server.commandsDuring(() => sleep(1500));
    expect(commands.filter((command) => command.includes(first.id)).length).toBeLessThanOrEqual(1);
    expect(commands.filter((command) => /^xadd|add_job/i.test(command))).toEqual([]);

    await bull.resume();
    await eventually(async () => (await runner.listSessions({ status: "waiting" })).sessions).toEqual([]);
    await eventually(() => queue.counts()).toEqual(IDLE);
  });

  describe("after a deploy that a run no longer fits", () => {
    const version = (key: string) =>
      workflow({
        name: "flow",
        async run(w) {
          await w.step(key, () => 1);
          return w.waitFor("payment", paid);
        },
      });

    async function stuck(options = {}) {
      const fleet = await setUpFleet(backend, { idle: true, workflows: [version("new"), sum], ...options });
      await fleet.runner.runWorkflow(version("old"), undefined, { sessionId: "s" });
      await fleet.runner.signal("s", paid, 7);
      const broken = await fleet.addWorker();
      await eventually(() => fleet.queue.failures()).toMatchObject([{ sessionId: "s", code: "code_changed" }]);
      return { ...fleet, broken };
    }

    it("leaves it alone, runs the others, and goes on with it once the deploy is rolled back", async () => {
      const { server, queue, runner, addWorker, broken, errors } = await stuck();
      const commands = await server.commandsDuring(() => sleep(500));
      expect(commands.filter((command) => command.includes("wake-")).length).toBeLessThanOrEqual(1);
      await runner.signal("other", paid, 1);
      await queue.startWorkflow("sum", { of: 1 }, { sessionId: "other" });
      await outputOf(runner, "other").toBe(1);
      expect(errors).toHaveLength(1);

      await broken.close();
      await addWorker({ workflows: [version("old")] });
      await outputOf(runner, "s").toBe(7);
      await eventually(() => queue.counts()).toEqual(IDLE);
    });

    it("tries it again from time to time, and logs it once", async () => {
      const { server, errors } = await stuck({ recoverEveryMs: 100 });
      const bull = await bullAt(server.url);
      await eventually(async () => (await bull.getFailed())[0]?.data.failed?.times).toBeGreaterThan(1);
      expect(errors.filter(({ error }) => error.startsWith("code_changed"))).toHaveLength(1);
    });
  });
});
