import { OutcomeUnknownError, TransientError } from "@nonoka/core";
import { memoryStore } from "@nonoka/runtime";
import { byTurn, calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import {
  agentWith,
  decideAll,
  forever,
  interrupt,
  isResult,
  READ_ONLY,
  resultsSeen,
  setUp,
  spy,
  untilAborted,
} from "../../test/kit.js";

const script = byTurn([calls("pay", { cents: 5 }), "Done."]);

/** Runs `pay`, loses its result, and resumes. */
async function afterLostResult(options) {
  const [log, keys] = [[], new Set()];
  const agent = agentWith({
    tools: [spy("pay", log, { run: (_, ctx) => keys.add(ctx.idempotencyKey) && "paid", ...options })],
  });
  const next = setUp(script, { checkpoint: await interrupt(agent, script, isResult) });
  return { ...next, agent, log, keys, result: await next.runner.resume(agent, "s") };
}

async function live(options) {
  const log = [];
  const kit = setUp(script);
  const agent = agentWith({ tools: [spy("pay", log, options)] });
  return { ...kit, agent, log, result: await kit.runner.runReact(agent, "Go", { sessionId: "s" }) };
}

describe("a start marker with no result", () => {
  it.each([{ readOnly: true }, { idempotent: true }])("runs a %o tool again, with the same key", async (execution) => {
    const { result, log, keys } = await afterLostResult({ execution, retry: { maxRetries: 0 } });
    expect([result.status, log.length, keys.size]).toEqual(["completed", 2, 1]);
  });

  it("pauses for any other, and shows the key to look for", async () => {
    const { result, log, keys } = await afterLostResult({});
    expect(result.pending).toMatchObject([
      { kind: "in_doubt", tool: "pay", args: { cents: 5 }, idempotencyKey: [...keys][0] },
    ]);
    expect(log).toHaveLength(1);
  });

  it.each([
    [{ type: "result", result: "seen in the bank" }, 1, /^seen in the bank$/],
    [{ type: "retry" }, 2, /^paid$/],
    [{ type: "reject", reason: "Leave it." }, 1, /unknown.*Leave it/],
  ])("is settled by the decision %o", async (decision, runs, text) => {
    const { runner, agent, result, log, model } = await afterLostResult({});

    expect((await runner.resume(agent, "s", decideAll(result, decision))).status).toBe("completed");

    expect(log).toHaveLength(runs);
    expect(resultsSeen(model)[0]).toMatch(text);
  });

  it("takes the result that recover finds", async () => {
    const { model, log } = await afterLostResult({ recover: () => ({ outcome: "done", result: "found" }) });
    expect([resultsSeen(model), log.length]).toEqual([["found"], 1]);
  });

  it("does not trust not_done while the process that made the attempt lives", async () => {
    const { result, log } = await afterLostResult({ recover: () => ({ outcome: "not_done" }) });
    expect([result.pending[0].kind, log.length]).toEqual(["in_doubt", 1]);
  });

  it("trusts a final not_done, and does not try the key again", async () => {
    const { model, log } = await afterLostResult({ recover: () => ({ outcome: "not_done", final: true }) });
    expect([resultsSeen(model), log.length]).toEqual([[expect.stringContaining("did not take effect")], 1]);
  });

  it("asks a recover that threw again at the next resume, under the same pending id until it knows", async () => {
    const answers = [
      () => JSON.parse("{"),
      () => ({ outcome: "unknown" }),
      () => ({ outcome: "done", result: "found" }),
    ];
    const { runner, agent, result, warnings } = await afterLostResult({ recover: () => answers.shift()() });

    expect(warnings).toEqual([expect.stringContaining("recover of pay threw")]);
    expect((await runner.resume(agent, "s")).pending).toEqual(result.pending);
    expect((await runner.resume(agent, "s")).status).toBe("completed");
  });

  it("tells the model instead, if the tool asks for that", async () => {
    const { result, model } = await afterLostResult({ onInDoubt: "report" });
    expect(result.status).toBe("completed");
    expect(resultsSeen(model)[0]).toContain("outcome of pay is unknown");
  });

  it("is not run again on a promise that its tool has made only since", async () => {
    const log = [];
    const store = await interrupt(agentWith({ tools: [spy("pay", log)] }), script, isResult);
    const deployed = agentWith({ tools: [spy("pay", log, { execution: { idempotent: true } })] });

    expect([(await setUp(script, { checkpoint: store }).runner.resume(deployed, "s")).status, log.length]).toEqual([
      "paused",
      1,
    ]);
  });

  it("meets a gate that was added since, if it has done nothing", async () => {
    const busy = spy("pay", [], { run: () => Promise.reject(new TransientError("Busy.")) });
    const store = await interrupt(agentWith({ tools: [busy] }), script, ({ attempt }) => attempt === 2);
    const deployed = agentWith({ tools: [spy("pay", [], { needsApproval: true })] });

    expect((await setUp(script, { checkpoint: store }).runner.resume(deployed, "s")).pending).toMatchObject([
      { kind: "approval" },
    ]);
  });

  it("is not passed off as bad arguments once the tool's schema has changed", async () => {
    const store = await interrupt(agentWith({ tools: [spy("pay", [])] }), script, isResult);
    const changed = agentWith({ tools: [spy("pay", [], { parameters: { type: "object", required: ["euros"] } })] });

    expect((await setUp(script, { checkpoint: store }).runner.resume(changed, "s")).pending).toMatchObject([
      { kind: "in_doubt" },
    ]);
  });
});

describe("a timeout of a tool with side effects", () => {
  it("is in doubt while the attempt may still land, whatever recover says", async () => {
    const { result, log } = await live({ run: forever, timeoutMs: 10, recover: () => ({ outcome: "not_done" }) });
    expect(result.pending).toMatchObject([
      { kind: "in_doubt", reason: expect.stringMatching(/^It timed out after 10 ms.\n/) },
    ]);
    expect(log).toHaveLength(1);
  });

  it.each([
    ["passes our abort on", (error) => error],
    ["calls it transient", () => new TransientError("The request failed.")],
  ])("is in doubt though the tool %s, since its request may yet land", async (_, wrap) => {
    const run = (_, { signal }) => untilAborted(signal).catch((error) => Promise.reject(wrap(error)));
    const { result, log } = await live({ run, timeoutMs: 100, recover: () => ({ outcome: "not_done" }) });
    expect([result.pending[0].kind, log.length]).toEqual(["in_doubt", 1]);
  });

  it("keeps a result that comes within the grace period", async () => {
    const { model } = await live({
      run: (_, { signal }) => untilAborted(signal).catch(() => "just made it"),
      timeoutMs: 100,
    });
    expect(resultsSeen(model)).toEqual(["just made it"]);
  });
});

describe("a throw from a tool with side effects", () => {
  const throwing = (error) => () => Promise.reject(error);

  it("is in doubt if it is an OutcomeUnknownError", async () => {
    const { result } = await live({ run: throwing(new OutcomeUnknownError("The line dropped.")) });
    expect(result.pending).toMatchObject([{ kind: "in_doubt", reason: expect.stringMatching(/^The line dropped.\n/) }]);
  });

  it.each([
    [{ outcome: "done", result: "found" }, "found"],
    [{ outcome: "not_done" }, "pay failed, and did not take effect: Bad gateway."],
  ])("consults recover, which says %o", async (recovery, text) => {
    const { model, log } = await live({ run: throwing(new Error("Bad gateway.")), recover: () => recovery });
    expect([resultsSeen(model), log.length]).toEqual([[text], 1]);
  });

  it("is tried again if it was an OutcomeUnknownError and recover says not_done", async () => {
    const errors = [new OutcomeUnknownError("The line dropped.")];
    const { model } = await live({
      run: () => (errors[0] ? Promise.reject(errors.pop()) : "paid"),
      recover: () => ({ outcome: "not_done" }),
    });
    expect(resultsSeen(model)).toEqual(["paid"]);
  });

  it("never becomes 'nothing happened' after an idempotent attempt that may have landed", async () => {
    const errors = [new OutcomeUnknownError("The line dropped.")];
    const { result, runner, agent, log } = await live({
      run: () => Promise.reject(errors.shift() ?? new TransientError("Busy.")),
      execution: { idempotent: true },
    });

    expect(result.pending).toMatchObject([{ kind: "in_doubt" }]);
    await runner.resume(agent, "s");
    expect(log).toHaveLength(4);
  });
});

describe("a write that fails", () => {
  it.each(["before", "after"])("%s it lands is retried, the tool is not, and the model waits for it", async (when) => {
    const [log, store] = [[], memoryStore()];
    let failures = 0;
    const flaky = {
      ...store,
      async append(id, write) {
        const fails = write.records.some((line) => isResult(JSON.parse(line))) && failures++ < 2;
        const receipt = fails && when === "before" ? undefined : await store.append(id, write);
        log.push(fails ? "failed" : "saved");
        return fails ? Promise.reject(new Error("Connection reset.")) : receipt;
      },
    };
    const { runner } = setUp([calls("pay"), () => log.push("model") && "Done."], { checkpoint: flaky });

    const { sessionId } = await runner.runReact(agentWith({ tools: [spy("pay", log)] }), "Go");

    expect(log.slice(log.indexOf("pay"))).toEqual(["pay", "failed", "failed", "saved", "model", "saved"]);
    expect((await runner.getSession(sessionId)).messages.filter(({ role }) => role === "tool")).toHaveLength(1);
  });

  it("is synced around an effect and at the end, but not around a read", async () => {
    const [writes, store] = [[], memoryStore()];
    const append = (id, write) =>
      writes.push(`${JSON.parse(write.records.at(-1)).type} ${write.sync}`) && store.append(id, write);
    const { runner } = setUp([calls("read"), calls("pay"), "Done."], { checkpoint: { ...store, append } });

    await runner.runReact(agentWith({ tools: [spy("read", [], READ_ONLY), spy("pay", [])] }), "Go");

    expect(writes).toEqual([
      "run_started false",
      "tool_started false",
      "tool_finished false",
      "tool_started true",
      "tool_finished true",
      "run_ended true",
    ]);
  });
});

it("does not let a later attempt's failure pass for the whole call's", async () => {
  let attempts = 0;
  const { result } = await afterLostResult({
    execution: { idempotent: true },
    retry: { initialDelayMs: 1 },
    run: () => (attempts++ ? Promise.reject(new TransientError("Nothing happened.")) : "paid"),
  });
  expect(result.pending[0].reason).toContain("An earlier one may have taken effect.");
});
