import { setTimeout as sleep } from "node:timers/promises";
import { defineAgent, externalTool, OutcomeUnknownError, plan, RefusedError, TransientError } from "@nonoka/core";
import { agentTool } from "@nonoka/runtime";
import { byTurn, calls } from "@nonoka/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { agentWith, decideAll, READ_ONLY, recordsOf, resultsSeen, setUp, spy } from "../../test/kit.js";

const IDEMPOTENT = { execution: { idempotent: true } };
const script = byTurn([calls("outer"), "Done."]);

/** The same code, as a tool and as an extension. */
const PLACES = {
  tool: (code) => ({ options: { tools: [spy("outer", [], { run: (_, ctx) => code(ctx), ...IDEMPOTENT })] }, script }),
  extension: (code) => ({
    options: { extensions: [{ name: "x", afterRun: (ctx) => code(ctx).then(() => {}) }] },
    script: () => "Done.",
  }),
};

describe.each(Object.keys(PLACES))("callTool in a %s", (place) => {
  async function start(code, more) {
    const { options, script } = PLACES[place](code);
    const { runner } = setUp((request) =>
      (request.model === "child" ? byTurn([calls("gated"), "Paid."]) : script)(request),
    );
    const agent = agentWith({ ...options, ...more });
    const result = await runner.runReact(agent, "Go", { sessionId: "s" });
    return { result, resume: (options) => runner.resume(agent, "s", options) };
  }

  it.each([
    ["an approval", (gated) => gated, { type: "approve" }],
    ["a host", () => externalTool({ name: "hosted", description: "" }), { type: "result", result: "ok" }],
    [
      "a sub-agent's approval",
      (gated) => agentTool(agentWith({ name: "child", model: "scripted/child", tools: [gated] })),
      { type: "approve" },
    ],
  ])("waits for %s, and goes on with no effect repeated", async (_, make, decision) => {
    const log = [];
    const waits = make(spy("gated", [], { needsApproval: true }));
    const { result, resume } = await start(async ({ callTool }) => {
      await callTool(spy("before", log));
      await callTool(waits, { task: "Pay." }).catch(() => callTool(spy("instead", log)));
      await callTool(spy("after", log));
    });
    expect([result.pending.length, log]).toEqual([1, ["before"]]);

    expect([(await resume(decideAll(result, decision))).status, log]).toEqual(["completed", ["before", "after"]]);
  });

  it("holds back only the branch that waits", async () => {
    const log = [];
    const [gated, then] = [spy("gated", [], { needsApproval: true }), spy("then", log)];
    const branch = (callTool, n) => callTool(gated, { n }).then(() => callTool(then, { n }));
    const { result, resume } = await start(({ callTool }) => Promise.all([1, 2, 3].map((n) => branch(callTool, n))));

    const after = await resume({ decisions: { [result.pending[1].id]: { type: "approve" } } });

    expect([result.pending.length, after.pending.length, log]).toEqual([3, 2, [["then", { n: 2 }]]]);
  });

  it.each([
    [{}, 3],
    [{ exclusive: true }, 1],
  ])("keeps %j calls to %i at once", async (execution, limit) => {
    const counts = [];
    let running = 0;
    const send = spy("send", [], { execution, run: () => counts.push(++running) && sleep(2).then(() => running--) });
    const all = ({ callTool }) => Promise.all(Array.from({ length: 12 }, (_, n) => callTool(send, { n })));

    const { result } = await start(all, { maxConcurrency: 3 });

    expect([result.status, counts.length, Math.max(...counts)]).toEqual(["completed", 12, limit]);
  });
});

it("keeps to the agent's limits across any tree of steps and nested calls, and never deadlocks", async () => {
  const { node } = fc.letrec((tie) => ({
    node: fc.record({
      alone: fc.nat(3).map((n) => n === 0),
      below: fc.oneof({ maxDepth: 2 }, fc.constant([]), fc.array(tie("node"), { maxLength: 3 })),
    }),
  }));
  const property = fc.asyncProperty(
    fc.array(node, { maxLength: 4 }),
    fc.integer({ min: 1, max: 3 }),
    async (roots, maxConcurrency) => {
      const [running, faults] = [new Set(), []];
      const toolOf = ({ alone }) => tools[Number(alone)];
      async function run(args, ctx) {
        if (args.below.length > 0) return Promise.all(args.below.map((each) => ctx.callTool(toolOf(each), each)));
        running.add(args);
        if (running.size > maxConcurrency || (running.size > 1 && [...running].some(({ alone }) => alone)))
          faults.push([...running]);
        await sleep(1);
        running.delete(args);
      }
      const tools = [spy("shared", [], { run }), spy("alone", [], { run, execution: { exclusive: true } })];
      const steps = roots.reduce(
        (built, each, n) => built.step(`s${n}`, toolOf(each), JSON.parse(JSON.stringify(each))),
        plan("p"),
      );

      const { status } = await setUp([]).runner.runPlan(
        defineAgent({ name: "p", tools, maxConcurrency }),
        steps.build(),
      );

      expect([status, faults]).toEqual(["completed", []]);
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 60 });
});

describe("a tool that runs again", () => {
  async function run(outer, options) {
    const { runner, model } = setUp(script);
    const agent = agentWith({ tools: [spy("outer", [], { run: outer, ...options })] });
    return { runner, agent, model, result: await runner.runReact(agent, "Go", { sessionId: "s" }) };
  }

  it("is asked about after a wait, unless it is idempotent, since its own work may happen twice", async () => {
    const log = [];
    const gated = spy("gated", log, { needsApproval: true });
    const { runner, agent, result } = await run((_, ctx) => log.push("own work") && ctx.callTool(gated));

    const asked = await runner.resume(agent, "s", decideAll(result));
    expect([asked.pending, log]).toMatchObject([
      [{ tool: "outer", kind: "in_doubt", reason: expect.stringContaining("wait for gated") }],
      ["own work"],
    ]);

    await runner.resume(agent, "s", decideAll(asked, { type: "retry" }));
    expect(log).toEqual(["own work", "own work", "gated"]);
  });

  it("finishes one branch while another, slower to come round, has already had its effect", async () => {
    const log = [];
    const write = spy("write", log);
    let attempts = 0;
    await run((_, ctx) => {
      const isFirst = ++attempts === 1;
      const first = isFirst
        ? sleep(30).then(() => Promise.reject(new TransientError("Busy.")))
        : ctx.callTool(write, { n: 1 });
      return Promise.all([first, sleep(5).then(() => ctx.callTool(write, { n: 2 }))]);
    });
    expect(log.map(([, { n }]) => n)).toEqual([2, 1]);
  });

  it("makes a read that had failed again", async () => {
    const answers = [() => JSON.parse("{"), () => "up"];
    const read = spy("read", [], { run: () => answers.shift()(), ...READ_ONLY });
    const { model } = await run((_, ctx) =>
      ctx.callTool(read).catch(() => Promise.reject(new TransientError("Down."))),
    );
    expect(resultsSeen(model)).toEqual(["up"]);
  });

  it("makes it again at a person's retry too", async () => {
    const answers = [() => JSON.parse("{"), () => "up"];
    const read = spy("read", [], { run: () => answers.shift()(), ...READ_ONLY });
    const { runner, agent, model, result } = await run((_, ctx) =>
      ctx.callTool(read).catch(() => Promise.reject(new OutcomeUnknownError("Down."))),
    );

    await runner.resume(agent, "s", decideAll(result, { type: "retry" }));

    expect(resultsSeen(model)).toEqual(["up"]);
  });

  it("does not drop an approved call by reporting its own doubt to the model", async () => {
    const gated = spy("gated", [], { needsApproval: true });
    const { runner, agent, result } = await run((_, ctx) => ctx.callTool(gated), { onInDoubt: "report" });
    expect((await runner.resume(agent, "s", decideAll(result))).pending).toMatchObject([{ tool: "outer" }]);
  });

  it("keeps a failure that it had acted upon, and so does not take both branches", async () => {
    const log = [];
    let attempts = 0;
    const card = spy("card", [], {
      run: () => (attempts === 1 ? Promise.reject(new RefusedError("Declined.")) : log.push("card")),
    });
    const { result } = await run(async (_, ctx) => {
      attempts++;
      await ctx.callTool(card).catch(() => ctx.callTool(spy("bank", log)));
      if (attempts === 1) throw new TransientError("Busy.");
    });
    expect([result.status, attempts, log]).toEqual(["completed", 2, ["bank"]]);
  });
});

describe("a deploy under a paused extension", () => {
  async function redeploy(deployed, later = "Done.") {
    const log = [];
    const [mail, ask] = [spy("mail", log), externalTool({ name: "ask", description: "" })];
    const chase = async (ctx) => void [await ctx.callTool(mail), await ctx.callTool(ask)];
    const agentOf = (extensions) => agentWith({ tools: [mail, ask], extensions });
    const { runner } = setUp(byTurn([later, "Done."]));
    const { pending } = await runner.runReact(agentOf([{ name: "chase", beforeTurn: chase }]), "Go", {
      sessionId: "s",
    });
    const result = await runner.resumeExternalTools(agentOf(deployed(chase, mail)), "s", { [pending[0].id]: "paid" });
    return [result.pending?.[0].reason ?? result.status, log];
  }

  it("lets a renamed one find its calls", async () => {
    expect(await redeploy((chase) => [{ name: "chase-2", beforeTurn: chase }])).toEqual(["completed", ["mail"]]);
  });

  it("lets another that is put before it use the same tool", async () => {
    const deployed = (chase, mail) => [
      { name: "hello", beforeTurn: async (ctx) => void (await ctx.callTool(mail, { hello: 1 })) },
      { name: "chase", beforeTurn: chase },
    ];
    expect(await redeploy(deployed)).toEqual(["completed", ["mail", ["mail", { hello: 1 }]]]);
  });

  it.each([
    ["another point", (chase) => [{ name: "chase", afterRun: chase }], "Done."],
    ["the model", () => [], calls("mail")],
  ])("pauses at an effect that has moved to %s", async (_, deployed, reply) => {
    expect(await redeploy(deployed, reply)).toEqual([expect.stringContaining("code that has since changed"), ["mail"]]);
  });
});

it("guards a call from before a fork under the key that it really had", async () => {
  const keys = [];
  const mail = spy("mail", [], { run: (_, ctx) => keys.push(ctx.idempotencyKey) });
  const extensions = [{ name: "chase", beforeTurn: (ctx) => ctx.callTool(mail).then(() => {}) }];
  const { runner } = setUp(byTurn([calls("mail"), "Done."]));
  await runner.runReact(agentWith({ extensions, maxTurns: 1 }), "Go", { sessionId: "s" });
  const { seq } = (await recordsOf(runner, "s")).find(({ type }) => type === "tool_finished");

  const { pending } = await runner.resume(agentWith({ tools: [mail] }), await runner.fork("s", { at: seq }));

  expect(pending).toMatchObject([{ idempotencyKey: keys[0] }]);
});

describe("an effect that a deploy moves one level down", () => {
  it.each([
    ["another tool", (pay) => spy("relay", [], { run: (_, ctx) => ctx.callTool(pay) })],
    ["a sub-agent", (pay) => agentTool(agentWith({ name: "child", model: "scripted/child", tools: [pay] }))],
  ])("is a repeat in %s", async (_, wrap) => {
    const log = [];
    const [pay, ask] = [spy("pay", log), externalTool({ name: "ask", description: "" })];
    const agentOf = (...first) =>
      agentWith({
        tools: [
          spy("outer", [], { run: (_, ctx) => ctx.callTool(...first).then(() => ctx.callTool(ask)), ...IDEMPOTENT }),
        ],
      });
    const { runner } = setUp((request) => (request.model === "child" ? calls("pay") : script(request)));
    const paused = await runner.runReact(agentOf(pay), "Go", { sessionId: "s" });

    const { pending } = await runner.resume(
      agentOf(wrap(pay), { task: "Pay." }),
      "s",
      decideAll(paused, { type: "result" }),
    );

    expect([pending, log]).toMatchObject([[{ tool: "pay", kind: "in_doubt" }], ["pay"]]);
  });
});
