import { OutcomeUnknownError, receipt } from "@nonoka/core";
import { agentTool } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { agentWith, decideAll, setUp, spy } from "../../test/kit.js";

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
