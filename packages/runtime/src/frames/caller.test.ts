import { setTimeout as sleep } from "node:timers/promises";
import { OutcomeUnknownError, SafetyError, TransientError } from "@nonoka/core";
import { byTurn, calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import {
  agentWith,
  decideAll,
  interrupt,
  isResult,
  READ_ONLY,
  recordsOf,
  resultsSeen,
  setUp,
  spy,
} from "../../test/kit.js";

const script = byTurn([calls("outer"), "Done."]);

async function run(outer, ...tools) {
  const kit = setUp(script);
  const result = await kit.runner.runReact(agentWith({ tools: [spy("outer", [], outer), ...tools] }), "Go", {
    sessionId: "s",
  });
  return { ...kit, result, seen: resultsSeen(kit.model)[0] };
}

describe("callTool", () => {
  it("gives a retried parent the recorded results, in whatever order it asks", async () => {
    const log = [];
    const orders = [
      [1, 2],
      [2, 1],
    ];
    const outer = async (_, ctx) => {
      const results = await Promise.all(orders.shift().map((n) => ctx.callTool("pay", { n })));
      if (orders.length > 0) throw new TransientError("Busy.");
      return results;
    };

    const { seen } = await run({ run: outer }, spy("pay", log, { run: ({ n }) => ({ paid: n }) }));

    expect(log).toHaveLength(2);
    expect(seen).toBe('[{"paid":2},{"paid":1}]');
  });

  it("refuses to repeat an effect with other arguments", async () => {
    const log = [];
    const outer = async (_, ctx) => {
      await ctx.callTool("pay", { nonce: log.length });
      throw new TransientError("Busy.");
    };

    expect((await run({ run: outer }, spy("pay", log))).seen).toContain("could repeat its effect");
    expect(log).toHaveLength(1);
  });

  it("does not let a readOnly tool call one that is not", async () => {
    const log = [];
    const { seen } = await run({ run: (_, ctx) => ctx.callTool("pay"), ...READ_ONLY }, spy("pay", log));
    expect(seen).toContain("outer is readOnly");
    expect(log).toEqual([]);
  });

  it("ends the run at a SafetyError, even one that the parent catches", async () => {
    const guard = spy("guard", [], { run: () => Promise.reject(new SafetyError("No.")) });
    const { result } = await run({ run: (_, ctx) => ctx.callTool("guard").catch(() => "fine") }, guard);
    expect(result.termination.reason).toBe("safety");
  });

  it("records a call that the parent did not await before the parent's own result", async () => {
    const { runner } = await run(
      { run: (_, ctx) => void ctx.callTool("slow") },
      spy("slow", [], { run: () => sleep(20) }),
    );
    expect((await recordsOf(runner, "s")).filter(isResult).map(({ tool }) => tool)).toEqual(["slow", "outer"]);
  });

  it("holds a parent while what it called is in doubt, though it catches that", async () => {
    const log = [];
    const run = (_, ctx) => ctx.callTool("lookup").then(() => ctx.callTool("pay").catch(() => "The payment failed."));
    const outer = spy("outer", [], { run, execution: { idempotent: true } });
    const lookup = spy("lookup", [], { run: (_, ctx) => ctx.callTool("query"), ...READ_ONLY });
    const pay = spy("pay", [], { run: (_, ctx) => log.push(ctx.idempotencyKey) });
    const agent = agentWith({ tools: [outer, lookup, spy("query", [], READ_ONLY), pay] });
    const { runner } = setUp(script, {
      checkpoint: await interrupt(agent, script, (record) => isResult(record) && record.tool === "pay"),
    });

    const paused = await runner.resume(agent, "s");

    expect(paused.pending).toMatchObject([{ kind: "in_doubt", tool: "pay", idempotencyKey: log[0] }]);
    expect(log).toHaveLength(1);
    expect((await runner.resume(agent, "s", decideAll(paused, { type: "retry" }))).status).toBe("completed");
    expect(log).toHaveLength(2);
  });

  it("tells the model what a failed parent had done, and pauses its repeat, and the repeat of each effect in it", async () => {
    const keys = [];
    const checkout = (_, ctx) =>
      ctx.callTool("pay", { n: 7 }).then(() => Promise.reject(new TransientError("Mail is down.")));
    const agent = agentWith({
      tools: [spy("outer", [], { run: checkout }), spy("pay", [], { run: (_, ctx) => keys.push(ctx.idempotencyKey) })],
    });
    const { runner, model } = setUp([calls("outer"), calls("outer"), "Done."]);

    const paused = await runner.runReact(agent, "Go");

    expect(resultsSeen(model)[0]).toMatch(/^outer failed: Mail is down.*already made.*- pay \{"n":7\}/s);
    expect([paused.pending[0].kind, keys.length]).toEqual(["in_doubt", 1]);
    const again = await runner.resume(agent, paused.sessionId, decideAll(paused, { type: "retry" }));
    expect([again.pending, keys.length]).toMatchObject([[{ tool: "pay", idempotencyKey: keys[0] }], 1]);
  });

  it("lets a running tool make its calls while the run is being suspended", async () => {
    const [log, leave] = [[], new AbortController()];
    const transfer = (_, ctx) => ctx.callTool("debit").then(() => ctx.callTool("credit"));
    const tools = [
      spy("outer", [], { run: transfer }),
      spy("debit", log, { run: () => leave.abort() }),
      spy("credit", log),
    ];
    const { runner, model } = setUp(script);

    await expect(
      runner.runReact(agentWith({ tools }), "Go", { sessionId: "s", suspend: leave.signal }),
    ).rejects.toMatchObject({ code: "run_suspended" });

    await runner.resume(agentWith({ tools }), "s");
    expect([log, resultsSeen(model)]).toEqual([["debit", "credit"], ["ok"]]);
  });

  it("does not crash the process when a call that nobody awaits fails", async () => {
    expect((await run({ run: (_, ctx) => void ctx.callTool("missing") })).result.status).toBe("completed");
  });

  it("asks about each call in doubt under its own key, then about a parent that is not idempotent, and goes on", async () => {
    const [log, keys] = [[], {}];
    const effect = (name) =>
      spy(name, log, { run: (_, ctx) => Object.assign(keys, { [name]: ctx.idempotencyKey }) && name });
    const order = (_, ctx) => Promise.all([ctx.callTool("mail"), ctx.callTool("pay")]).then(() => ctx.callTool("ship"));
    const agent = agentWith({ tools: [spy("outer", [], { run: order }), ...["mail", "pay", "ship"].map(effect)] });
    const { runner, model } = setUp(script, { checkpoint: await interrupt(agent, script, isResult) });

    const inner = await runner.resume(agent, "s");
    expect(inner.pending.map(({ tool, idempotencyKey }) => [tool, idempotencyKey])).toEqual(Object.entries(keys));
    const outer = await runner.resume(agent, "s", decideAll(inner, { type: "result", result: "found" }));
    expect(outer.pending).toMatchObject([{ tool: "outer", reason: expect.stringMatching(/- mail.*- pay/s) }]);
    await runner.resume(agent, "s", decideAll(outer, { type: "retry" }));

    expect([log, resultsSeen(model)]).toEqual([["mail", "pay", "ship"], ["ship"]]);
  });

  it.each([{}, { onInDoubt: "report" }])(
    "makes no further call for a parent that catches the doubt of a %o tool",
    async (options) => {
      const log = [];
      const pay = spy("pay", log, { run: () => Promise.reject(new OutcomeUnknownError("Lost.")), ...options });

      const { result } = await run({ run: (_, ctx) => ctx.callTool("pay").catch(() => ctx.callTool("pay")) }, pay);

      expect([result.pending.map(({ tool }) => tool), log]).toEqual([["pay"], ["pay"]]);
    },
  );

  it("obeys a SafetyError that is thrown beside a call in doubt, and guards that call", async () => {
    const pay = spy("pay", [], { run: () => Promise.reject(new OutcomeUnknownError("Lost.")) });
    const { result, runner } = await run(
      { run: (_, ctx) => ctx.callTool("pay").catch(() => Promise.reject(new SafetyError("Stop."))) },
      pay,
    );

    expect(result.termination.reason).toBe("safety");
    expect((await recordsOf(runner, "s")).find(isResult)).toMatchObject({
      tool: "pay",
      status: "unknown",
      effect: "possible",
    });
  });
});
