import { TransientError } from "@nonoka/core";
import { memoryStore } from "@nonoka/runtime";
import { byTurn, calls, fails } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import {
  agentWith,
  decideAll,
  failingAt,
  forever,
  gate,
  interrupt,
  isResult,
  READ_ONLY,
  recordsOf,
  resultsSeen,
  setUp,
  spy,
  untilAborted,
} from "../../test/kit.js";

/** Starts a run, and resolves once `pay` is running. */
async function paying(run, { batch = [["pay", { a: 1, b: 2 }], ["ship"]], tool = {}, ...options } = {}) {
  const [log, started] = [[], gate()];
  const agent = agentWith({
    tools: [spy("pay", log, { run: (...args) => started.open() ?? run(...args), ...tool }), spy("ship", log)],
  });
  const kit = setUp(byTurn([calls(...batch), "Done."]), options);
  const controller = new AbortController();
  const result = kit.runner.runReact(agent, "Go", { sessionId: "s", signal: controller.signal });
  result.catch(() => {});
  await started;
  const results = async () =>
    (await recordsOf(setUp([], { checkpoint: kit.store }).runner, "s")).filter(isResult).map(({ status }) => status);
  return { ...kit, agent, log, result, results, abort: () => controller.abort() };
}

describe("cancel", () => {
  it("gives each call one result, returns though the tool ignores it, and lets the next message through", async () => {
    const { result, abort, results, store, agent } = await paying(forever);

    abort();

    expect(await result).toMatchObject({
      status: "cancelled",
      termination: { reason: "cancelled" },
      usage: { modelCalls: 1 },
    });
    expect((await results()).sort()).toEqual(["not_run", "unknown"]);
    const next = setUp(["Hello."], { checkpoint: store });
    expect((await next.runner.runReact(agent, "Hello", { sessionId: "s" })).status).toBe("completed");
    expect(resultsSeen(next.model)).toEqual([
      expect.stringContaining("outcome is unknown"),
      expect.stringContaining("Never started"),
    ]);
  });

  it("keeps a result that the tool reports within the grace period", async () => {
    const { result, runner, results } = await paying((_, { signal }) => untilAborted(signal).catch(() => "paid"));
    await runner.cancel("s");
    expect([(await result).status, await results()]).toEqual(["cancelled", ["ok", "not_run"]]);
  });

  it("reaches a run in another process at its next renewal", async () => {
    const { result, store } = await paying((_, { signal }) => untilAborted(signal), { leaseMs: 3000 });
    expect(await setUp([], { checkpoint: store }).runner.cancel("s")).toBe("cancelling");
    expect((await result).status).toBe("cancelled");
  });

  it("is noticed at the next marker, so the tool does not start", async () => {
    const [log, store] = [[], memoryStore()];
    const cancelThenCall = async () => (await setUp([], { checkpoint: store }).runner.cancel("s")) && calls("pay");
    const { runner } = setUp([cancelThenCall], { checkpoint: store });

    expect((await runner.runReact(agentWith({ tools: [spy("pay", log)] }), "Go", { sessionId: "s" })).status).toBe(
      "cancelled",
    );

    expect(log).toEqual([]);
    expect((await recordsOf(runner, "s")).find(isResult).status).toBe("not_run");
  });

  it("is not lost when it arrives as the run pauses", async () => {
    const store = memoryStore();
    const needsApproval = async () => Boolean(await setUp([], { checkpoint: store }).runner.cancel("s"));
    const { runner } = setUp([calls("pay")], { checkpoint: store });

    expect(
      (await runner.runReact(agentWith({ tools: [spy("pay", [], { needsApproval })] }), "Go", { sessionId: "s" }))
        .status,
    ).toBe("cancelled");
  });

  it("ends a tool's retry wait, and knows that nothing happened", async () => {
    const { result, runner, results } = await paying(() =>
      Promise.reject(new TransientError("Busy.", { retryAfterMs: 200_000 })),
    );
    await expect.poll(async () => (await recordsOf(runner, "s")).at(-1).type).toBe("tool_retrying");
    await runner.cancel("s");
    expect([(await result).status, await results()]).toEqual(["cancelled", ["not_run", "not_run"]]);
  });

  it.each([
    ["a model call", forever, 1],
    ["the wait to retry one", () => fails("Slow down.", "rate_limit", { retryAfterMs: 200_000 }), 0],
  ])("ends %s", async (_, script, unknownCalls) => {
    const { runner, model } = setUp(script);
    const result = runner.runReact(agentWith(), "Go", { sessionId: "s" });
    await expect.poll(() => model.requests.length).toBe(1);

    await runner.cancel("s");

    expect(await result).toMatchObject({ status: "cancelled", usage: { unknownCalls } });
    expect(model.requests[0].signal.aborted).toBe(true);
  });

  it("follows from leaving a stream early, and stores no half-streamed reply", async () => {
    const { runner } = setUp(({ onDelta }) => onDelta({ type: "text", text: "Let me" }) ?? forever());
    const stream = runner.runReactStream(agentWith(), "Go");

    for await (const event of stream) if (event.type === "text_delta") break;

    expect(await runner.getSession(stream.sessionId)).toMatchObject({
      status: "cancelled",
      messages: [{ role: "user" }],
    });
  });

  it.each([
    ["system prompt", () => ({ systemPrompt: forever })],
    ["check of arguments", () => ({ tools: [spy("pay", [], { parameters: z.object({}).refine(forever) })] })],
    ["check of the output", () => ({ output: z.object({}).refine(forever) })],
  ])("gets past a %s that never ends", async (_, options) => {
    const { runner } = setUp(({ tools }) => (tools.length > 0 ? calls("pay") : "{}"));
    expect((await runner.runReact(agentWith(options()), "Go", { signal: AbortSignal.timeout(100) })).status).toBe(
      "cancelled",
    );
  });

  it("does not spread to another session through work that their tools share", async () => {
    const [log, shared] = [[], []];
    const refresh = (_, { signal }) => {
      shared[0] ??= untilAborted(signal);
      return shared[0];
    };
    const agent = agentWith({ tools: [spy("refresh", log, { run: refresh, ...READ_ONLY })] });
    const { runner } = setUp(byTurn([calls("refresh"), "Done."]));
    const runs = ["ann", "bob"].map((sessionId) => runner.runReact(agent, "Go", { sessionId }));
    await expect.poll(() => log.length).toBe(2);

    await runner.cancel("ann");

    expect((await Promise.all(runs)).map(({ status }) => status)).toEqual(["cancelled", "completed"]);
  });

  it("waits out a process that only looks at a paused session", async () => {
    const { runner, store } = setUp([calls("pay")]);
    await runner.runReact(agentWith({ tools: [spy("pay", [], { needsApproval: true })] }), "Go", { sessionId: "s" });
    await store.acquire("s", { token: "visitor", holder: "elsewhere", ttlMs: 200 });

    expect(await runner.cancel("s")).toBe("cancelled");
  });

  it("is stored before it is promised, though its run has only just begun", async () => {
    const store = memoryStore();
    const { runner } = setUp(forever, { checkpoint: failingAt(store, ({ type }) => type === "run_ended") });
    const run = runner.runReact(agentWith(), "Go", { sessionId: "s" }).catch(() => {});

    await runner.cancel("s").catch(() => {});
    await run;

    expect((await setUp(["Hi."], { checkpoint: store }).runner.resume(agentWith(), "s")).status).toBe("cancelled");
  });

  it("is consumed, so that the session is not left due", async () => {
    const { runner, store } = setUp([calls("pay")]);
    await runner.runReact(agentWith({ tools: [spy("pay", [], { needsApproval: true })] }), "Go", { sessionId: "s" });
    await runner.cancel("s");
    expect((await store.due({ limit: 10 })).rows).toEqual([]);
  });

  it("does not meet a later resume of a run that failed as it arrived", async () => {
    const store = memoryStore();
    const cancelThenFail = async () =>
      (await setUp([], { checkpoint: store }).runner.cancel("s")) && fails("Down.", "quota");
    const { runner } = setUp([cancelThenFail, "Done."], { checkpoint: store });

    expect((await runner.runReact(agentWith(), "Go", { sessionId: "s" })).status).toBe("failed");

    expect([(await store.due({ limit: 10 })).rows, (await runner.resume(agentWith(), "s")).status]).toEqual([
      [],
      "completed",
    ]);
  });

  it("closes a paused run at once, and spares the next", async () => {
    const log = [];
    const { runner } = setUp([calls("pay"), "Hello."]);
    const agent = agentWith({ tools: [spy("pay", log, { needsApproval: true })] });
    const paused = await runner.runReact(agent, "Go", { sessionId: "s" });

    expect(await runner.cancel("s")).toBe("cancelled");

    await expect(runner.resume(agent, "s", decideAll(paused))).rejects.toMatchObject({ code: "unknown_pending" });
    expect((await runner.runReact(agent, "Hello", { sessionId: "s" })).status).toBe("completed");
    expect([await runner.cancel("s"), log]).toEqual(["completed", []]);
  });

  it("closes an interrupted run's call as unknown", async () => {
    const { runner } = setUp([], {
      checkpoint: await interrupt(agentWith({ tools: [spy("pay", [])] }), [calls("pay")], isResult),
    });
    expect(await runner.cancel("s")).toBe("cancelled");
    expect((await recordsOf(runner, "s")).find(isResult).status).toBe("unknown");
  });

  it("pauses if the model repeats a call that was closed as unknown", async () => {
    const contexts = [];
    const { result, abort, store, log } = await paying((_, ctx) => contexts.push(ctx) && forever());
    abort();
    await result;
    const [{ idempotencyKey }] = contexts;
    const agent = agentWith({
      tools: [spy("pay", log, { parameters: z.looseObject({ c: z.number().default(3) }) })],
    });
    const { runner } = setUp([calls(["pay", { a: 9 }], ["pay", '{ "b": 2, "c": 3, "a": 1 }']), "Done."], {
      checkpoint: store,
    });

    const paused = await runner.runReact(agent, "Try again", { sessionId: "s" });

    expect([paused.pending, log.length]).toMatchObject([[{ kind: "in_doubt", idempotencyKey }], 2]);
    expect((await runner.resume(agent, "s", decideAll(paused, { type: "retry" }))).status).toBe("completed");
    expect(log).toHaveLength(3);
  });
});

describe("closing the Runner", () => {
  it("lets the running tool finish, starts no other, and leaves the run to be resumed", async () => {
    const paid = gate();
    const { runner, result, store, agent, log } = await paying(() => paid);

    const closed = runner.close();
    paid.open("paid");
    await closed;

    await expect(result).rejects.toMatchObject({ code: "runner_closed" });
    await expect(runner.runReact(agent, "Go")).rejects.toMatchObject({ code: "runner_closed" });
    const next = setUp(["Done."], { checkpoint: store }).runner;
    expect((await next.listSessions({ status: "interrupted" })).sessions).toMatchObject([{ id: "s" }]);
    expect(log).toHaveLength(1);
    expect((await next.resume(agent, "s")).status).toBe("completed");
    expect(log).toHaveLength(2);
    expect(await recordsOf(next, "s")).toContainEqual(
      expect.objectContaining({ type: "run_resumed", takeover: false }),
    );
  });

  it("leaves a tool that outlasts the drain in doubt", async () => {
    const { runner, store, agent } = await paying(forever);
    await runner.close({ drainMs: 10 });
    expect((await setUp([], { checkpoint: store }).runner.resume(agent, "s")).pending).toMatchObject([
      { kind: "in_doubt" },
    ]);
  });
});
