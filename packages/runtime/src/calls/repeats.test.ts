import { once } from "node:events";
import { createServer } from "node:http";
import { externalTool, OutcomeUnknownError, plan, RefusedError, receipt } from "@nonoka/core";
import { agentTool } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { agentWith, decideAll, resultsSeen, setUp, spy } from "../../test/kit.js";

/** Session "s", in which a payment has been closed with its outcome unknown. */
async function lostPayment(later, { edit } = {}) {
  const keys = [];
  const run = (_, ctx) =>
    keys.push(ctx.idempotencyKey) === 1 ? Promise.reject(new OutcomeUnknownError("Lost.")) : "paid";
  const agent = agentWith({ tools: [spy("pay", [], { run, needsApproval: Boolean(edit) })] });
  const { runner } = setUp([calls("pay", { cents: 100 }), later, "Done."]);
  const first = await runner.runReact(agent, "Go", { sessionId: "s" });
  if (edit) await runner.resume(agent, "s", decideAll(first, { type: "approve", args: edit }));
  await runner.cancel("s");
  return { runner, agent, keys };
}

describe("a repeat of a call whose outcome is unknown", () => {
  const pay = ["pay", { cents: 100 }];

  it("shows the key that was really used, also in a fork", async () => {
    const { runner, agent, keys } = await lostPayment(calls(pay));
    const { pending } = await runner.runReact(agent, "Again", { sessionId: await runner.fork("s") });
    expect(pending).toMatchObject([{ kind: "in_doubt", idempotencyKey: keys[0] }]);
  });

  it("gives that key to only one of two", async () => {
    const { runner, agent, keys } = await lostPayment(calls(pay, pay));
    const paused = await runner.runReact(agent, "Again", { sessionId: "s" });

    await runner.resume(agent, "s", decideAll(paused, { type: "retry" }));

    expect([paused.pending.length, keys[1] === keys[0], keys[2] === keys[0]]).toEqual([2, true, false]);
  });

  it("pauses but keeps its own key, if that call had been edited", async () => {
    const { runner, agent, keys } = await lostPayment(calls(pay), { edit: { cents: 40 } });
    const { pending } = await runner.resume(
      agent,
      "s",
      decideAll(await runner.runReact(agent, "Again", { sessionId: "s" })),
    );

    expect(pending[0].reason).toContain(`{"cents":40}, under the key ${keys[0]}`);
    expect(pending[0].idempotencyKey).not.toBe(keys[0]);
  });
});

describe("a repeat that keeps its own key", () => {
  async function asked() {
    const { runner, agent, keys } = await lostPayment(calls("pay", { cents: 100 }), { edit: { cents: 40 } });
    const gated = await runner.runReact(agent, "Again", { sessionId: "s" });
    return { runner, agent, keys, paused: await runner.resume(agent, "s", decideAll(gated)) };
  }

  it("is asked about again after a new schema has needed a new approval", async () => {
    const { runner, keys } = await asked();
    const parameters = z.object({ cents: z.number() });
    const changed = agentWith({ tools: [spy("pay", keys, { parameters, needsApproval: true })] });

    const { pending } = await runner.resume(changed, "s", decideAll(await runner.resume(changed, "s")));

    expect([pending[0].kind, keys.length]).toEqual(["in_doubt", 1]);
  });

  it("has no effect of its own when a person says that the earlier call happened", async () => {
    const { runner, agent, paused } = await asked();
    const { spans } = await (
      await runner.resume(agent, "s", decideAll(paused, { type: "result", result: "paid" }))
    ).trace();
    expect(spans.find(({ kind }) => kind === "tool")).toMatchObject({ status: "ok", details: { effect: "none" } });
  });
});

describe("a repeat of what a failed sub-agent had done", () => {
  function delegating(script) {
    const keys = [];
    const pay = spy("pay", [], { run: (_, ctx) => keys.push(ctx.idempotencyKey) });
    const agent = agentWith({ tools: [pay, agentTool(agentWith({ name: "child", tools: [pay], maxTurns: 1 }))] });
    return { keys, agent, runner: setUp([calls("child", { task: "Pay." }), calls("pay"), ...script]).runner };
  }

  it("is asked about with its key, when the task is tried again", async () => {
    const { runner, agent, keys } = delegating([calls("child", { task: "Pay." }), calls("pay")]);
    const task = await runner.runReact(agent, "Go", { sessionId: "s" });
    expect(task.pending).toMatchObject([{ tool: "child", reason: expect.stringContaining("- pay {}") }]);

    const payment = await runner.resume(agent, "s", decideAll(task, { type: "retry" }));

    expect([payment.pending, keys.length]).toMatchObject([[{ tool: "pay", idempotencyKey: keys[0] }], 1]);
  });

  it("is asked about when another task leads to it", async () => {
    const { runner, agent, keys } = delegating([calls("child", { task: "Please settle the bill." }), calls("pay")]);
    expect((await runner.runReact(agent, "Go")).pending).toMatchObject([{ tool: "pay", idempotencyKey: keys[0] }]);
  });

  it("is the parent's own choice otherwise, since it has been told", async () => {
    const { runner, agent } = delegating([calls("pay"), "Done."]);
    expect((await runner.runReact(agent, "Go")).status).toBe("completed");
  });
});

it("lets an evaluator run a failing command again and again", async () => {
  const keys = new Set();
  const test = spy("test", [], {
    run: (_, ctx) => receipt({ result: keys.add(ctx.idempotencyKey).size === 3, exitCode: keys.size === 3 ? 0 : 1 }),
  });
  const agent = agentWith({ reflection: { evaluate: async (ctx) => ({ passed: await ctx.callTool(test) }) } });
  expect(await setUp(() => "Done.").runner.runReflective(agent, "Go")).toMatchObject({
    status: "completed",
    iterations: 3,
  });
});

describe("a repeat of a call that threw", () => {
  /** The model asks twice. The first attempt does `first`. */
  async function askedTwice(first, options, second = ["pay", { order: 7 }]) {
    const keys = [];
    const run = (args, ctx) => (keys.push(ctx.idempotencyKey) === 1 ? first(args, ctx) : "paid");
    const agent = agentWith({ tools: [spy("pay", [], { run, ...options })] });
    const kit = setUp([calls("pay", { order: 7 }), calls(second), "Done."]);
    return { ...kit, agent, keys, result: await kit.runner.runReact(agent, "Go", { sessionId: "s" }) };
  }
  const throwing = (error) => () => Promise.reject(error);
  const reset = throwing(new Error("Connection reset."));

  it("pauses, and names the ways out", async () => {
    const { result, keys } = await askedTwice(reset);
    expect([result.pending, keys.length]).toMatchObject([[{ kind: "in_doubt", idempotencyKey: keys[0] }], 1]);
    expect(result.pending[0].reason).toMatch(/made before.*recover.*idempotent.*"report".*RefusedError/s);
  });

  it("goes to a server that dropped the connection under the same key, if the tool is idempotent", async () => {
    const received = [];
    const bank = createServer((request, response) =>
      received.push(request.headers.key) === 1 ? request.socket.destroy() : response.end("paid"),
    ).listen(0, "127.0.0.1");
    onTestFinished(() => void bank.close());
    await once(bank, "listening");
    const run = (_, { idempotencyKey: key }) =>
      fetch(`http://127.0.0.1:${bank.address().port}`, { method: "POST", headers: { key } }).then((reply) =>
        reply.text(),
      );

    const { result } = await askedTwice(undefined, { run, execution: { idempotent: true } });

    expect([result.status, received]).toEqual(["completed", [received[0], received[0]]]);
  });

  it.each([
    ["says that nothing happened", throwing(new RefusedError("No such order.")), {}],
    ["returns its failure", () => receipt({ failed: true, result: "Declined." }), {}],
    ["has a recover that found nothing", reset, { recover: () => ({ outcome: "not_done" }) }],
    ["leaves doubt to the model", reset, { onInDoubt: "report" }],
  ])("is a new call if the tool %s", async (_, first, options) => {
    const { result, keys } = await askedTwice(first, options);
    expect([result.status, new Set(keys).size]).toEqual(["completed", 2]);
  });

  it("is no repeat with other arguments, but is one with a default spelt out", async () => {
    const parameters = z.object({ order: z.number(), currency: z.string().default("USD") });
    const other = await askedTwice(reset, { parameters }, ["pay", { order: 8 }]);
    const same = await askedTwice(reset, { parameters }, ["pay", { currency: "USD", order: 7 }]);
    expect([other.result.status, same.result.status]).toEqual(["completed", "paused"]);
  });

  it("is settled by a recover that the tool has gained since", async () => {
    const { runner, keys, model } = await askedTwice(reset);
    const recover = (_, { idempotencyKey }) => ({ outcome: "done", result: `found ${idempotencyKey}` });

    await runner.resume(agentWith({ tools: [spy("pay", [], { recover })] }), "s");

    expect(resultsSeen(model)[1]).toBe(`found ${keys[0]}`);
  });

  it("is not run on a promise that the tool has made only since", async () => {
    const { runner } = setUp([calls("pay"), "Sorry.", calls("pay")]);
    await runner.runReact(agentWith({ tools: [spy("pay", [], { run: reset })] }), "Go", { sessionId: "s" });
    const deployed = agentWith({ tools: [spy("pay", [], { execution: { idempotent: true } })] });

    expect((await runner.runReact(deployed, "Again", { sessionId: "s" })).status).toBe("paused");
  });

  it("is still guarded after a person has left it unknown", async () => {
    const keys = [];
    const agent = agentWith({ tools: [spy("pay", [], { run: (_, ctx) => keys.push(ctx.idempotencyKey) && reset() })] });
    const { runner } = setUp(() => calls("pay"));
    const paused = await runner.runReact(agent, "Go", { sessionId: "s" });

    const again = await runner.resume(agent, "s", decideAll(paused, { type: "reject" }));

    expect([again.pending, keys.length]).toMatchObject([[{ idempotencyKey: keys[0] }], 1]);
  });

  it("is found though middleware had turned the error into a result", async () => {
    const log = [];
    const middleware = { tool: (_, next) => next().catch(() => "Please try again.") };
    const { runner } = setUp([calls("pay"), calls("pay")], { middleware });
    const { status } = await runner.runReact(agentWith({ tools: [spy("pay", log, { run: reset })] }), "Go");
    expect([status, log.length]).toEqual(["paused", 1]);
  });

  it("is found however many calls have failed since", async () => {
    const pay = spy("pay", [], { run: ({ n }) => Promise.reject(new Error(`Lost ${n}.`)) });
    const agent = agentWith({ tools: [pay] });
    const many = Array.from({ length: 1200 }).reduce(
      (steps, _, n) => steps.step(`s${n}`, pay, { n }, { onError: "skip" }),
      plan("p"),
    );
    const { runner } = setUp([calls("pay", { n: 0 })]);
    await runner.runPlan(agent, many.build(), { sessionId: "s" });

    expect((await runner.runReact(agent, "Go", { sessionId: "s" })).pending).toMatchObject([{ kind: "in_doubt" }]);
  });
});

it("hands the repeat of an idempotent external call to its host under the earlier key", async () => {
  const agent = agentWith({
    tools: [externalTool({ name: "edit", description: "", execution: { idempotent: true } })],
  });
  const { runner } = setUp(() => calls("edit"));
  const [{ idempotencyKey }] = (await runner.runReact(agent, "Go", { sessionId: "s" })).pending;

  const { pending } = await runner.runReact(agent, "Again", { sessionId: "s", supersede: true });

  expect(pending).toMatchObject([{ kind: "external", idempotencyKey }]);
});

describe("a repeat of a tool that had made calls", () => {
  /** It charges what a quote says, and fails the first time. */
  function checkout(quotes, options) {
    const log = [];
    const quote = spy("quote", [], { run: () => quotes.shift(), execution: { readOnly: true } });
    const charge = spy("charge", log);
    let attempts = 0;
    async function run(_, ctx) {
      await ctx.callTool(charge, { cents: await ctx.callTool(quote) });
      if (++attempts === 1) throw new Error("Mail is down.");
    }
    return { log, agent: agentWith({ tools: [spy("checkout", [], { run, ...options })] }) };
  }
  const IDEMPOTENT = { execution: { idempotent: true } };

  it("runs by itself if it is idempotent, and pauses at an effect whose arguments have changed", async () => {
    const { agent, log } = checkout([6400, 6401], IDEMPOTENT);
    const { pending } = await setUp([calls("checkout"), calls("checkout")]).runner.runReact(agent, "Go");
    expect([pending, log.length]).toMatchObject([
      [{ tool: "charge", reason: expect.stringContaining('{"cents":6400}') }],
      1,
    ]);
  });

  it("still guards the earlier effect after a person has let the changed one run", async () => {
    const { agent, log } = checkout([6400, 6401], IDEMPOTENT);
    const { runner } = setUp([calls("checkout"), calls("checkout"), "Done."]);
    const paused = await runner.runReact(agent, "Go", { sessionId: "s" });
    await runner.resume(agent, "s", decideAll(paused, { type: "retry" }));
    const again = plan("p").step("charge", spy("charge", log), { cents: 6400 }).build();

    const { status } = await runner.runPlan(agentWith({ tools: [spy("charge", log)] }), again, { sessionId: "s" });

    expect([status, log.length]).toEqual(["paused", 2]);
  });

  it("does the same in a fork", async () => {
    const { agent, log } = checkout([6400, 6401], IDEMPOTENT);
    const { runner } = setUp([calls("checkout"), "Sorry.", calls("checkout")]);
    await runner.runReact(agent, "Go", { sessionId: "s" });

    const { pending } = await runner.resume(agent, await runner.fork("s", { at: 1 }));

    expect([pending, log.length]).toMatchObject([[{ tool: "charge" }], 1]);
  });

  it("is found though middleware had turned its error into a result", async () => {
    const { agent, log } = checkout([6400, 6400]);
    const middleware = { tool: (_, next) => next().catch(() => "Please try again.") };
    const { status } = await setUp([calls("checkout"), calls("checkout")], { middleware }).runner.runReact(agent, "Go");
    expect([status, log.length]).toEqual(["paused", 1]);
  });

  it("is the model's choice only for the effects that its result had room to list", async () => {
    const pay = spy("pay", []);
    async function run(_, ctx) {
      for (let n = 0; n < 35; n++) await ctx.callTool(pay, { n });
      throw new RefusedError("Out of funds.");
    }
    const { runner } = setUp([calls("all"), calls("pay", { n: 34 }), calls("pay", { n: 2 })]);
    const { pending } = await runner.runReact(agentWith({ tools: [pay, spy("all", [], { run })] }), "Go");
    expect(pending).toMatchObject([{ args: { n: 2 } }]);
  });
});
