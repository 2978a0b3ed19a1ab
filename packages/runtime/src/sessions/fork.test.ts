import { externalTool, OutcomeUnknownError, receipt } from "@nonoka/core";
import { agentTool } from "@nonoka/runtime";
import { byTurn, calls } from "@nonoka/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { agentWith, decideAll, interrupt, isResult, resultsSeen, setUp, spy } from "../../test/kit.js";

const script = byTurn([calls("pay"), "Done."]);

function world({ run = () => "paid", ...options } = {}, replies = script) {
  const keys = [];
  const pay = spy("pay", [], { ...options, run: (_, ctx) => keys.push(ctx.idempotencyKey) && run() });
  const agent = agentWith({ tools: [pay] });
  const { runner, model } = setUp(replies);
  const start = (more) => runner.runReact(agent, "Go", { sessionId: "s", ...more });
  const forkAndResume = async (id = "s") => runner.resume(agent, await runner.fork(id, { at: 1 }));
  return { keys, pay, agent, runner, model, start, forkAndResume };
}

describe("a fork that asks for what its original has done since", () => {
  it.each([
    ["succeeded", () => "paid", /fork of. It took effect/],
    ["is in doubt", () => Promise.reject(new OutcomeUnknownError("Lost.")), /fork of. It may have/],
    ["threw", () => Promise.reject(new Error("Reset.")), /fork of. It may have/],
  ])("pauses under the original's key if that %s", async (_, run, reason) => {
    const { keys, start, forkAndResume } = world({ run });
    await start();

    const { pending } = await forkAndResume();

    expect([pending, keys.length]).toMatchObject([
      [{ kind: "in_doubt", idempotencyKey: keys[0], reason: expect.stringMatching(reason) }],
      1,
    ]);
  });

  it("pauses if the original was interrupted in it", async () => {
    const { agent, keys } = world();
    const { runner } = setUp(script, { checkpoint: await interrupt(agent, script, isResult) });
    expect([(await runner.resume(agent, await runner.fork("s"))).status, keys.length]).toEqual(["paused", 1]);
  });

  it("runs an idempotent tool under the original's key", async () => {
    const { keys, start, forkAndResume } = world({ execution: { idempotent: true } });
    await start();
    expect([(await forkAndResume()).status, keys]).toEqual(["completed", [keys[0], keys[0]]]);
  });

  it.each([0, 1])("takes the key of the call that succeeded, if that was number %i of two", async (success) => {
    const run = () => receipt({ failed: keys.length - 1 !== success });
    const { keys, start, forkAndResume } = world({ run }, byTurn([calls("pay"), calls("pay"), "Done."]));
    await start();
    expect((await forkAndResume()).pending).toMatchObject([{ idempotencyKey: keys[success] }]);
  });

  it("takes what recover finds, but not its word that nothing happened", async () => {
    const answers = [{ outcome: "done", result: "found" }, { outcome: "not_done" }];
    const { keys, start, forkAndResume } = world({ recover: () => answers.shift() });
    await start();
    expect([(await forkAndResume()).status, (await forkAndResume()).status, keys.length]).toEqual([
      "completed",
      "paused",
      1,
    ]);
  });

  it("tells the model once, if the tool leaves doubt to it", async () => {
    const replies = ["pay", "Done.", "pay", "pay", "Done."].map((reply) => (reply === "pay" ? calls(reply) : reply));
    const { keys, start, forkAndResume, model } = world({ onInDoubt: "report" }, replies);
    await start();

    await forkAndResume();

    expect([resultsSeen(model), keys.length]).toEqual([[expect.stringContaining("is a fork of"), "paid"], 2]);
  });

  it("knows of what a sub-agent did", async () => {
    const { pay, keys } = world();
    const agent = agentWith({ tools: [agentTool(agentWith({ name: "child", tools: [pay] }))] });
    const { runner } = setUp((request) =>
      (request.tools[0].name === "pay" ? script : byTurn([calls("child", { task: "Pay." }), "Done."]))(request),
    );
    await runner.runReact(agent, "Go", { sessionId: "s" });

    const { pending } = await runner.resume(agent, await runner.fork("s", { at: 1 }));

    expect([pending, keys.length]).toMatchObject([[{ tool: "pay", agent: "child" }], 1]);
  });

  it("knows of what the original did after the fork was made, even through another fork", async () => {
    const { keys, start, runner, agent } = world();
    await expect(start({ suspend: AbortSignal.abort() })).rejects.toMatchObject({ code: "run_suspended" });
    const fork = await runner.fork("s");
    const second = await runner.fork(fork, { at: 1 });

    await runner.resume(agent, "s");

    expect([
      (await runner.resume(agent, second)).status,
      (await runner.resume(agent, fork)).status,
      keys.length,
    ]).toEqual(["paused", "paused", 1]);
  });

  it("learns how a call ended that was still open when a person let the fork go on", async () => {
    const agent = agentWith({ tools: [externalTool({ name: "pay", description: "" })] });
    const { runner } = setUp(() => calls("pay"));
    const original = await runner.runReact(agent, "Go", { sessionId: "s" });
    const fork = await runner.fork("s", { at: 1 });
    const retry = decideAll(await runner.resume(agent, fork), { type: "retry" });
    await runner.resume(agent, fork, { ...retry, suspend: AbortSignal.abort() }).catch(() => {});
    await runner.resume(agent, "s", decideAll(original, { type: "result", result: "paid" }));

    const { pending } = await runner.runReact(agent, "Again", { sessionId: fork, supersede: true });

    expect(pending).toMatchObject([{ kind: "in_doubt" }]);
  });

  it("says so to whoever is asked to approve it", async () => {
    const { start, runner, agent, forkAndResume } = world({ needsApproval: true });
    await runner.resume(agent, "s", decideAll(await start()));
    expect((await forkAndResume()).pending).toMatchObject([
      { kind: "approval", reason: expect.stringContaining("It took effect") },
    ]);
  });

  it("knows of it though the fork's clock is behind", async () => {
    const { start, forkAndResume } = world();
    await start();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 60_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect((await forkAndResume()).status).toBe("paused");
  });

  it("is no repeat of a new session that has taken the original's id", async () => {
    const { start, runner, agent } = world();
    await expect(start({ suspend: AbortSignal.abort() })).rejects.toMatchObject({ code: "run_suspended" });
    const fork = await runner.fork("s");
    await runner.deleteSession("s");
    await start();
    expect((await runner.resume(agent, fork)).status).toBe("completed");
  });

  it("still knows once the original is deleted, and asks only once", async () => {
    const { keys, start, runner, agent } = world();
    await start();
    const fork = await runner.fork("s", { at: 1 });
    await runner.deleteSession("s");

    const paused = await runner.resume(agent, fork);
    await runner.resume(agent, fork, decideAll(paused, { type: "result", result: "paid" }));

    expect([(await runner.runReact(agent, "Pay again", { sessionId: fork })).status, new Set(keys).size]).toEqual([
      "completed",
      2,
    ]);
  });
});

it("lists a fork with its original", async () => {
  const { start, runner } = world();
  await start();
  expect((await runner.describeSession(await runner.fork("s"))).forkedFrom).toBe("s");
});

it("reads of a fork's original only what is new", async () => {
  const { store, runner: first } = setUp(() => "Hi.");
  const say = (runner, sessionId) => runner.runReact(agentWith(), "Go", { sessionId });
  const starts = [];
  const read = (id, from, limit) => {
    if (id === "s" && limit.count > 1) starts.push(from);
    return store.read(id, from, limit);
  };
  const { runner } = setUp(() => "Hi.", { checkpoint: { ...store, read } });
  await say(first, "s");
  const fork = await first.fork("s");
  const { length } = await first.describeSession("s");

  await say(first, "s");
  await say(runner, fork);
  await say(runner, fork);

  expect(starts).toEqual([length]);
});
