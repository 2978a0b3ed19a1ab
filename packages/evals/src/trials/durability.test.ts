import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { answerContains, assertPassed, effectCounts, evaluate, judge } from "@nonoka/evals";
import { fails } from "@nonoka/testing";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { always, obey, script, shop, trialOf } from "../../test/shop.js";

const refund = (cents) => [["refund", { cents }]];

describe("an eval that is killed", () => {
  const program = join(import.meta.dirname, "../../test/killable.mjs");
  const TRIAL = ["agent", "agent", "user", "agent", "agent", "user", "judge", "scorer"];

  it.each([2, 3, 5, 6, 7, 8, 9, 16])("by SIGKILL at paid call %i goes on, and pays for nothing twice", (at) => {
    const folder = mkdtempSync(join(tmpdir(), "nonoka-evals-"));
    onTestFinished(() => rmSync(folder, { recursive: true, force: true }));

    expect(spawnSync(process.execPath, [program, folder, at]).signal).toBe("SIGKILL");
    const { stdout, stderr } = spawnSync(process.execPath, [program, folder], { encoding: "utf8" });

    expect(stdout + stderr).toBe("passed\n");
    expect(readFileSync(join(folder, "paid.log"), "utf8").trim().split("\n")).toEqual([...TRIAL, ...TRIAL]);
  });

  async function stopped(extra = {}) {
    const stopping = new AbortController();
    const world = shop({
      model: (request) => (request.messages[0].content.includes("refund") && stopping.abort()) || obey(request),
    });
    const cases = [
      { id: "first", prompt: "Hi" },
      { id: "second", prompt: script(refund(1), "Done."), ...extra },
    ];
    const options = { ...world.base, cases, scorers: [always], concurrency: 1 };
    await expect(evaluate({ ...options, signal: stopping.signal })).rejects.toThrow();
    return { ...world, options };
  }

  it("leaves no trial that a worker, an approver or a customer could take up", async () => {
    const { runner, agent, ledger } = await stopped({ owner: "ann" });
    const { sessions } = await runner.listSessions({ status: "interrupted" });
    const logger = { error: vi.fn() };

    const worker = runner.work({ agents: [agent], logger });
    await worker.idle();
    await worker.close();

    expect(sessions.map((session) => session.agent)).toEqual(["eval:support"]);
    await runner.getSession(sessions[0].id);
    await expect(runner.resume(agent, sessions[0].id)).rejects.toMatchObject({ code: "agent_mismatch" });
    expect((await runner.listSessions({ owner: "ann" })).sessions).toEqual([]);
    expect([ledger, logger.error.mock.calls]).toEqual([[], []]);
  });

  it.each([
    ["nothing has changed", () => ({}), true],
    ["it is told to start anew", () => ({ fresh: true }), false],
    ["the prompt has changed", ({ agent }) => ({ agent: { ...agent, systemPrompt: "Be brief." } }), false],
    [
      "a tool's code has changed",
      ({ agent }) => ({
        agent: { ...agent, tools: [{ ...agent.tools[0], invoke: () => 1 }, ...agent.tools.slice(1)] },
      }),
      false,
    ],
    ["a case has been removed", ({ options }) => ({ cases: options.cases.slice(0, 1) }), false],
  ])("keeps its trials, or not, when %s", async (_, change, isKept) => {
    const world = await stopped();

    expect(trialOf(await evaluate({ ...world.options, ...change(world) })).wasStored).toBe(isKept);
  });
});

describe("an eval that has ended", () => {
  it("runs anew the next time", async () => {
    const { base, model } = shop();
    const options = { ...base, cases: [{ id: "a", prompt: "Hi" }], scorers: [always] };

    const [first, second] = [await evaluate(options), await evaluate(options)];

    expect(model.requests).toHaveLength(2);
    expect(second.runId).not.toBe(first.runId);
  });

  it("tries only the trials again that an outage had stopped", async () => {
    let isDown = true;
    const { base, model } = shop({
      model: ({ messages }) => (isDown && messages[0].content === "b" ? fails("Down.", "auth") : "Yes."),
    });
    const options = { ...base, cases: ["a", "b"].map((id) => ({ id, prompt: id, expected: "Yes." })) };

    expect(await evaluate(options)).toMatchObject({ status: "error", passed: 1 });
    isDown = false;

    assertPassed(await evaluate(options));
    expect(model.requests.map(({ messages }) => messages[0].content)).toEqual(["a", "b", "b"]);
  });

  it.each([
    ["keeps its trials after a judge's outage", "Yes.", 1],
    ["starts anew after a request that will always be refused", fails("No.", "invalid_request"), 2],
  ])("%s", async (_, reply, runs) => {
    const { base } = shop({ model: () => reply, other: () => fails("Down.", "auth") });
    const options = {
      ...base,
      cases: [{ id: "a", prompt: "Hi" }],
      scorers: [judge({ model: "other/j", rubric: "Kind." })],
    };

    const reports = [await evaluate(options), await evaluate(options)];

    expect(reports.map(({ status }) => status)).toEqual(["error", "error"]);
    expect(new Set(reports.map(({ runId }) => runId)).size).toBe(runs);
  });

  it("is scored again with no model, and with the world as it was", async () => {
    const { base, model, helper } = shop({ other: () => `{"reason":"Fine.","pass":true}` });
    const kind = judge({ model: "other/judge", rubric: "It is kind." });
    const cases = [{ id: "a", prompt: "Hi" }];
    await evaluate({
      ...base,
      cases,
      trials: 2,
      scorers: [kind],
      depsFor: ({ trial }) => trial,
      stateOf: (deps) => ({ deps }),
    });
    const states = [];
    const own = ({ state }) => ({ name: "own", score: states.push(state) > 0 });

    const report = await evaluate({
      ...base,
      cases,
      rescore: true,
      scorers: [kind, answerContains("Bye"), own],
      concurrency: 1,
    });

    expect(report.scorers.map(({ passed }) => passed)).toEqual([2, 0, 2]);
    expect(states).toEqual([{ deps: 1 }, { deps: 2 }]);
    expect([model.requests.length, helper.requests.length]).toEqual([2, 2]);
    const changed = await evaluate({ ...base, cases: [{ id: "a", prompt: "Bye" }], rescore: true, scorers: [always] });
    expect(trialOf(changed)).toMatchObject({
      status: "error",
      reason: expect.stringContaining("its case has changed"),
    });
    expect(model.requests).toHaveLength(2);
  });
});

describe("injected crashes", () => {
  it("change neither the transcript nor the real effects of an agent that can recover", async () => {
    const turn = fc.oneof(
      fc.integer({ min: 4000, max: 6000 }).map(refund),
      fc.constant([["find", { id: 7 }]]),
      fc.constant([
        ["find", { id: 1 }],
        ["refund", { cents: 5500 }],
      ]),
      fc.constant([["ask_user", { question: "Sure?" }]]),
    );
    let crashes = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(turn, { maxLength: 6 }), fc.nat(), fc.boolean(), async (turns, seed, live) => {
        const play = async (options) => {
          const recover = ({ cents }, { idempotencyKey }) =>
            world.ledger.some((each) => each.idempotencyKey === idempotencyKey)
              ? { outcome: "done", result: `Paid ${cents}.` }
              : { outcome: "not_done" };
          const world = shop({ refund: { recover }, agent: { loopDetection: false } });
          const tools = ["a", "b", "c"].map((result) => ({ tool: "find", args: { id: 7 }, result }));
          const cases = [
            { id: `case ${seed}`, prompt: script(...turns, "Done."), followUps: ["Yes.", "Thanks."], tools },
          ];
          const trial = trialOf(await evaluate({ ...world.base, cases, scorers: [always], live, ...options }));
          crashes += trial.crashes;
          return [
            trial.status,
            trial.transcript.map(({ attempts: _, ...entry }) => entry),
            world.ledger.map(({ cents }) => cents),
          ];
        };
        expect(await play({ crashes: true })).toEqual(await play({}));
      }),
      { seed: 17, numRuns: 150 },
    );
    expect(crashes).toBeGreaterThan(150);
  });

  const crashing = ({ base, ledger }) =>
    evaluate({
      ...base,
      cases: [{ id: "a", prompt: script(refund(1), "Done.") }],
      scorers: [effectCounts({ refund: 1 }), ({ state }) => ({ name: "ledger", score: state === 1 })],
      stateOf: (_, { sessionId }) => ledger.filter((each) => each.sessionId === sessionId).length,
      live: true,
      crashes: true,
      trials: 20,
    });

  it("find a tool that only claims to be idempotent", async () => {
    const report = await crashing(shop({ refund: { execution: { idempotent: true } } }));

    expect(report.status).toBe("failed");
    expect(report.scorers[1].failed).toBe(report.failed);
  });

  it("fail a trial that is left in doubt, and never repeat its effect", async () => {
    const world = shop();

    const report = await crashing(world);

    expect(() => assertPassed(report)).toThrow("because refund is in doubt");
    expect(new Set(world.ledger.map(({ sessionId }) => sessionId)).size).toBe(world.ledger.length);
  });
});
