import { setTimeout as sleep } from "node:timers/promises";
import {
  defineAgent,
  externalTool,
  OutcomeUnknownError,
  plan,
  receipt,
  ref,
  SafetyError,
  TransientError,
} from "@nonoka/core";
import { parsePlan } from "@nonoka/runtime";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { decideAll, forever, gate, QUICK, READ_ONLY, setUp, spy } from "../../../test/kit.js";

function world(options = {}, runnerOptions = {}) {
  const log = [];
  const tools = {
    echo: spy("echo", log, { run: (args) => args }),
    boom: spy("boom", log, { run: () => Promise.reject(new Error("Boom.")), ...READ_ONLY }),
    gated: spy("gated", log, { needsApproval: true }),
    ...Object.fromEntries(Object.entries(options).map(([name, tool]) => [name, spy(name, log, tool)])),
  };
  const agent = defineAgent({ name: "planner", tools: Object.values(tools), defaultRetry: QUICK, maxSteps: 1 });
  const { runner } = setUp([], runnerOptions);
  const run = (builder) => runner.runPlan(agent, builder.build(), { sessionId: "s" });
  return { ...tools, log, runner, agent, run, resume: (more) => runner.resume(agent, "s", more) };
}

describe("a plan", () => {
  it("passes results on through refs, as they are after JSON, with no model and outside maxSteps", async () => {
    const { run, echo, users } = world({ users: { run: () => ({ users: [{ id: 7, "odd.key": new Date(0) }] }) } });

    const result = await run(
      plan("p")
        .step("a", users, {})
        .step("b", echo, { ids: [ref("a", "users[0].id")], at: ref("a", 'users[0]["odd.key"]') }),
    );

    expect(result).toMatchObject({
      status: "completed",
      paradigm: "plan",
      data: { b: { ids: [7], at: "1970-01-01T00:00:00.000Z" } },
    });
  });

  it.each(["missing", "n.deeper", "toString"])("fails the step whose path %s does not exist", async (path) => {
    const { run, echo, log } = world();
    const result = await run(
      plan("p")
        .step("a", echo, { n: 1 })
        .step("b", echo, { n: ref("a", path) }),
    );
    expect(result).toMatchObject({
      termination: { reason: "step_failed", message: expect.stringContaining(`"${path}"`) },
      partial: { a: { n: 1 } },
    });
    expect(log).toHaveLength(1);
  });

  it("does not read a result that looks like a ref as one", async () => {
    const { run, echo, sly } = world({ sly: { run: () => ({ $step: "secret" }) } });
    const result = await run(
      plan("p")
        .step("secret", echo, { key: 1 })
        .step("a", sly, {})
        .step("b", echo, { got: ref("a") }),
    );
    expect(result.data.b).toEqual({ got: { $step: "secret" } });
  });

  it("lets a slow step hold back only its dependants", async () => {
    const release = gate();
    const { run, echo, slow, last, lock } = world({
      slow: { run: () => release },
      last: { run: () => release.open("late") },
      lock: { execution: { exclusive: true } },
    });
    const chain = plan("p")
      .step("slow", slow, {})
      .step("lock", lock, {})
      .step("after", echo, { got: ref("slow") })
      .step("a", echo, {})
      .step("b", echo, { a: ref("a") });

    expect((await run(chain.step("c", last, {}, { dependsOn: ["b"] }))).data.after).toEqual({ got: "late" });
  });

  it("starts each step once, after its dependencies, within its limits", async () => {
    const steps = fc.array(
      fc.record({ after: fc.array(fc.nat(), { maxLength: 3 }), alone: fc.nat(4), ms: fc.nat(2) }),
      { maxLength: 14 },
    );
    await fc.assert(
      fc.asyncProperty(steps, fc.integer({ min: 1, max: 5 }), async (shapes, maxConcurrency) => {
        const [running, ended, faults] = [new Map(), [], []];
        const run = async ({ id, after, alone, ms }) => {
          running.set(id, alone);
          if (!after.every((other) => ended.includes(other))) faults.push(`${id} began early`);
          if (running.size > maxConcurrency || (running.size > 1 && [...running.values()].includes(0)))
            faults.push(`${id} had too much company`);
          await sleep(ms);
          running.delete(id);
          ended.push(id);
        };
        const tools = [spy("shared", [], { run }), spy("alone", [], { run, execution: { mutatesWorkspace: true } })];
        const json = shapes.map((shape, index) => {
          const after = index === 0 ? [] : shape.after.map((n) => `s${n % index}`);
          return {
            id: `s${index}`,
            tool: shape.alone === 0 ? "alone" : "shared",
            args: { ...shape, id: `s${index}`, after },
            dependsOn: after,
          };
        });

        await setUp([]).runner.runPlan(
          defineAgent({ name: "p", tools, maxConcurrency }),
          parsePlan({ objective: "", steps: json.toReversed() }, tools),
        );

        expect([faults, ended.toSorted()]).toEqual([[], json.map(({ id }) => id).sort()]);
      }),
      { seed: 4, numRuns: 60 },
    );
  });

  it("commits running steps when one fails, starts no other, and tries only the failed one again", async () => {
    let isMended = false;
    const { run, resume, echo, slow, flaky, log } = world({
      slow: { run: () => sleep(30) },
      flaky: { run: () => isMended || JSON.parse("{"), ...READ_ONLY },
    });

    const failed = await run(
      plan("p")
        .step("slow", slow, {})
        .step("flaky", flaky, {})
        .step("next", echo, {}, { dependsOn: ["slow"] }),
    );
    expect([failed.partial, log]).toEqual([{ slow: null }, ["slow", "flaky"]]);

    isMended = true;
    expect(await resume()).toMatchObject({ status: "completed", paradigm: "plan" });
    expect(log.slice(2).sort()).toEqual(["echo", "flaky"]);
  });

  it("asks before it tries a failed step again that may have had its effect", async () => {
    const { run, resume, pay, log } = world({ pay: { run: () => Promise.reject(new Error("Bad gateway.")) } });
    await run(plan("p").step("pay", pay, {}));
    expect([(await resume()).pending[0], log]).toMatchObject([{ kind: "in_doubt", step: "pay" }, ["pay"]]);
  });

  it("skips a failed step's dependants and says so, with hooks for each step", async () => {
    const seen = [];
    const hooks = {
      onPlanStart: ({ plan }) => seen.push(plan.objective),
      onPlanStepStart: ({ step }) => seen.push(step),
      onPlanStepEnd: ({ step, status }) => seen.push(`${step} ${status}`),
    };
    const { run, echo, boom } = world({}, { hooks });

    const result = await run(
      plan("p")
        .step("ok", echo, {})
        .step("a", boom, { x: ref("ok") }, { onError: "skip" })
        .step("b", echo, { x: ref("a") })
        .step("c", echo, { x: ref("b"), y: ref("ok") }),
    );

    expect([result.status, result.data]).toEqual(["completed", { ok: {} }]);
    expect(result.skipped).toEqual({
      a: "boom failed: Boom.",
      b: expect.stringContaining('"a"'),
      c: expect.stringContaining('"b"'),
    });
    expect(seen).toEqual(["p", "ok", "ok ok", "a", "a failed", "b skipped", "c skipped"]);
  });

  it.each([
    ["a timeout", { run: forever }],
    [
      "an unknown outcome, even one that its tool would only report",
      { run: () => Promise.reject(new OutcomeUnknownError("Lost.")), onInDoubt: "report" },
    ],
  ])("never skips the doubt of %s", async (_, tool) => {
    const { run, pay } = world({ pay: tool });
    expect((await run(plan("p").step("pay", pay, {}, { onError: "skip", timeoutMs: 10 }))).pending).toMatchObject([
      { kind: "in_doubt" },
    ]);
  });

  it("retries a step by its own policy", async () => {
    const { run, busy, log } = world({ busy: { run: () => Promise.reject(new TransientError("Busy.")) } });
    await run(plan("p").step("a", busy, {}, { retry: { ...QUICK, maxRetries: 1 } }));
    expect(log).toHaveLength(2);
  });

  it("pauses for approvals, which may come in any order", async () => {
    const { run, resume, gated, echo, log } = world();
    const { pending } = await run(
      plan("p")
        .step("a", gated, { n: 1 })
        .step("b", gated, { n: 2 })
        .step("c", echo, { b: ref("b") }),
    );

    const half = await resume({ decisions: { [pending[1].id]: { type: "approve" } } });

    expect([half.pending.map(({ step }) => step), log]).toEqual([
      ["a"],
      [
        ["gated", { n: 2 }],
        ["echo", { b: "ok" }],
      ],
    ]);
    expect((await resume(decideAll(half))).data.c).toEqual({ b: "ok" });
  });

  it("lists every step that waits, and lets each hold back only its dependants", async () => {
    const { runner, echo, log } = world();
    const ask = externalTool({ name: "ask", description: "" });
    const agent = defineAgent({ name: "planner", tools: [ask, echo], maxConcurrency: 2 });
    const steps = Array.from({ length: 30 }, (_, n) => [
      { id: `ask${n}`, tool: "ask" },
      { id: `then${n}`, tool: "echo", args: { n }, dependsOn: [`ask${n}`] },
    ]);
    const { pending, sessionId } = await runner.runPlan(
      agent,
      parsePlan({ objective: "", steps: steps.flat() }, agent.tools),
    );

    const after = await runner.resumeExternalTools(agent, sessionId, { [pending[17].id]: "yes" });

    expect([pending.length, after.pending.length, log]).toEqual([30, 29, [["echo", { n: 17 }]]]);
  });

  it("keeps the methods of a tool that is a class", async () => {
    class Wire {
      name = "wire";
      description = "";
      inputSchema = { type: "object" };
      execution = {};
      #limit = 5;
      invoke() {
        throw new OutcomeUnknownError("Lost.");
      }
      needsApproval({ cents }) {
        return cents > this.#limit;
      }
      recover() {
        return { outcome: "done", result: this.#limit };
      }
    }
    const wire = new Wire();
    const agent = defineAgent({ name: "planner", tools: [wire] });
    const { runner } = world();
    const steps = plan("p").step("small", wire, { cents: 1 }).step("large", wire, { cents: 9 }, { timeoutMs: 1000 });

    const paused = await runner.runPlan(agent, steps.build());

    expect(paused.pending).toEqual([expect.objectContaining({ kind: "approval", step: "large" })]);
    expect((await runner.resume(agent, paused.sessionId, decideAll(paused))).data).toEqual({ small: 5, large: 5 });
  });

  it("keeps its metadata", async () => {
    const { runner, agent, echo } = world();
    const { sessionId } = await runner.runPlan(agent, plan("p").step("a", echo, {}).build(), {
      metadata: { ticket: 7 },
    });
    expect((await runner.getSession(sessionId)).metadata).toEqual({ ticket: 7 });
  });

  it("tries a step again with no pause if its failure was a known outcome", async () => {
    const codes = [1, 0];
    const { run, resume, test } = world({ test: { run: () => receipt({ exitCode: codes.shift() }) } });
    expect([(await run(plan("p").step("a", test, {}))).status, (await resume()).status]).toEqual([
      "failed",
      "completed",
    ]);
  });

  it("is refused before any step runs if it names a tool that the agent lacks", async () => {
    const { run, echo, log, runner } = world();

    await expect(run(plan("p").step("a", echo, {}).step("b", spy("stranger", []), {}))).rejects.toThrow(
      /Step "b" uses "stranger"/,
    );

    expect([log, await runner.getSession("s")]).toEqual([[], undefined]);
  });

  it("fails a step whose command did not exit with 0", async () => {
    const { run, echo, test, log } = world({ test: { run: () => receipt({ result: "2 failed", exitCode: 1 }) } });
    const result = await run(
      plan("p")
        .step("test", test, {})
        .step("deploy", echo, {}, { dependsOn: ["test"] }),
    );
    expect([result.termination.message, log]).toEqual([expect.stringMatching(/2 failed.*Exit code 1/s), ["test"]]);
  });

  it("does not skip a step that a safety stop caught in doubt", async () => {
    let checks = 0;
    const guard = {
      run: () => sleep(30).then(() => checks++ === 0 && Promise.reject(new SafetyError("No."))),
      ...READ_ONLY,
    };
    const { run, resume, pay, check } = world({
      pay: { run: () => Promise.reject(new OutcomeUnknownError("Lost.")) },
      check: guard,
    });
    expect(
      (await run(plan("p").step("pay", pay, {}, { onError: "skip" }).step("check", check, {}))).termination.reason,
    ).toBe("safety");

    expect((await resume()).pending).toMatchObject([{ kind: "in_doubt", step: "pay" }]);
  });

  it("can be forked between steps, and the copy runs only the rest", async () => {
    const { run, runner, agent, echo, gated, log } = world();
    await run(
      plan("p")
        .step("a", echo, { n: 1 })
        .step("b", gated, { a: ref("a") }),
    );

    const paused = await runner.resume(agent, await runner.fork("s"));
    await runner.resume(agent, paused.sessionId, decideAll(paused));

    expect(log).toEqual([
      ["echo", { n: 1 }],
      ["gated", { a: { n: 1 } }],
    ]);
  });
});
