import { OutcomeUnknownError, SafetyError, TransientError } from "@nonoka/core";
import { byTurn, calls, says } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { agentWith, decideAll, resultsSeen, setUp, spy } from "../../test/kit.js";

const script = byTurn([calls("pay", { cents: 100 }), "Done."]);

async function run(options, tool = {}) {
  const log = [];
  const kit = setUp(script, options);
  const agent = agentWith({ tools: [spy("pay", log, { parameters: z.object({ cents: z.number() }), ...tool })] });
  const result = await kit.runner.runReact(agent, "Go", { sessionId: "s" });
  const decide = (paused, decision) => kit.runner.resume(agent, "s", decideAll(paused, decision));
  return { ...kit, log, result, decide, seen: () => resultsSeen(kit.model)[0] };
}

describe("hooks", () => {
  it("observe a run in order", async () => {
    const order = [];
    const names = ["SessionStart", "SessionEnd", "LlmRequest", "LlmResponse", "LlmUsage", "ToolStart", "ToolEnd"];
    await run({ hooks: Object.fromEntries(names.map((name) => [`on${name}`, () => order.push(name)])) });

    const ask = ["LlmRequest", "LlmResponse", "LlmUsage"];
    expect(order).toEqual(["SessionStart", ...ask, "ToolStart", "ToolEnd", ...ask, "SessionEnd"]);
  });

  it("come as an object, an instance, lists, or later, and can be removed", async () => {
    const seen = [];
    class Audit {
      #label = "instance";
      onSessionEnd({ status }, { sessionId }) {
        seen.push(`${this.#label} ${status} ${sessionId}`);
      }
    }
    const { runner } = setUp(() => "Hi.", {
      hooks: [new Audit(), { onSessionEnd: [() => seen.push("first"), () => seen.push("second")] }],
    });
    runner.hooks.on("onSessionEnd", () => seen.push("later"));
    runner.hooks.add({ onSessionEnd: () => seen.push("removed") })();

    await runner.runReact(agentWith(), "Go", { sessionId: "s" });

    expect(seen).toEqual(["instance completed s", "first", "second", "later"]);
  });

  it("are reported when they throw, and lose no result", async () => {
    const broken = () => Promise.reject(new Error("Broken."));
    const { result, seen, warnings } = await run({
      hooks: { onToolEnd: broken, onSessionEnd: broken, onEvent: broken },
    });

    expect([result.data, seen()]).toEqual(["Done.", "ok"]);
    expect(new Set(warnings)).toEqual(
      new Set(["onToolEnd", "onSessionEnd", "onEvent"].map((name) => `The ${name} hook threw: Broken.`)),
    );
  });

  it("cannot change the call that they observe", async () => {
    const { log } = await run({ hooks: { onToolStart: ({ args }) => Object.assign(args, { cents: 1 }) } });
    expect(log).toEqual([["pay", { cents: 100 }]]);
  });

  it("are refused under a misspelt name", () => {
    expect(() => setUp([], { hooks: { onToolIntercept() {} } })).toThrow(/"onToolIntercept" is not a hook/);
  });
});

describe("onToolStartIntercept", () => {
  const intercepting = (...hooks) => ({ hooks: { onToolStartIntercept: hooks } });
  const halve = ({ args }) => ({ args: { cents: args.cents / 2 } });

  it("rewrites arguments in a chain", async () => {
    expect((await run(intercepting(halve, halve))).log).toEqual([["pay", { cents: 25 }]]);
  });

  it.each([
    ["denies", () => ({ deny: "Not today." }), /denied: Not today/],
    ["throws", () => JSON.parse("{"), /a check on it failed/],
    ["gives invalid arguments", () => ({ args: { cents: "all" } }), /invalid arguments/],
  ])("keeps the call from running when it %s, whatever a later hook says", async (_, hook, message) => {
    const { log, seen } = await run(intercepting(hook, () => ({ args: { cents: 1 }, needsApproval: false })));
    expect(log).toEqual([]);
    expect(seen()).toMatch(message);
  });

  it("cannot rewrite a call past its approval, and does not rewrite what was approved", async () => {
    const double = ({ args }) => ({ args: { cents: args.cents * 2 } });
    const { result, decide, log } = await run(intercepting(double), { needsApproval: ({ cents }) => cents > 150 });

    expect(result.pending).toMatchObject([{ args: { cents: 200 } }]);
    await decide(result);

    expect(log).toEqual([["pay", { cents: 200 }]]);
  });

  it("may demand approval, and may deny a reviewer's edit", async () => {
    const policy = ({ args }) => (args.cents > 500 ? { deny: "Too much." } : { needsApproval: "Money." });
    const { result, decide, log, seen } = await run(intercepting(policy));
    expect(result.pending).toMatchObject([{ reason: "Money." }]);

    await decide(result, { type: "approve", args: { cents: 900 } });

    expect(log).toEqual([]);
    expect(seen()).toContain("Too much.");
  });

  it("has its rewrite of an edit approved in turn", async () => {
    const { result, decide, log } = await run(intercepting(halve), { needsApproval: true });

    const again = await decide(result, { type: "approve", args: { cents: 80 } });
    expect(again.pending).toMatchObject([{ args: { cents: 40 } }]);
    await decide(again);

    expect(log).toEqual([["pay", { cents: 40 }]]);
  });

  it("ends the run with a SafetyError", async () => {
    expect((await run(intercepting(() => Promise.reject(new SafetyError("Stop."))))).result.termination.reason).toBe(
      "safety",
    );
  });
});

describe("middleware", () => {
  it("nests in order of registration, around turns, model calls and tool calls", async () => {
    const order = [];
    const wrap = (label) => async (_, next) => {
      order.push(`<${label}`);
      const value = await next();
      order.push(`${label}>`);
      return value;
    };
    await run({
      middleware: [
        { turn: wrap("turn"), tool: wrap("a") },
        { model: wrap("model"), tool: wrap("b") },
      ],
    });

    expect(order.join(" ")).toBe("<turn <model model> <a <b b> a> turn> <turn <model model> turn>");
  });

  it("may change a model request, or answer it at no cost", async () => {
    const model = ({ request }, next) =>
      request.messages.length > 1 ? says("Cached.") : next({ ...request, temperature: 0 });
    const { result, model: scripted } = await run({ middleware: [{ model }, { model: (_, next) => next() }] });

    expect(scripted.requests).toMatchObject([{ temperature: 0 }]);
    expect(result).toMatchObject({ data: "Cached.", usage: { inputTokens: 1 } });
  });

  it("pays for a reply that it throws away", async () => {
    const { result } = await run({
      middleware: { model: (_, next) => next().then(() => Promise.reject(new SafetyError("Rude."))) },
    });
    expect(result).toMatchObject({ termination: { reason: "safety" }, usage: { modelCalls: 1, inputTokens: 1 } });
  });

  it("may answer for a tool, but only after approval", async () => {
    const { result, decide, log, seen } = await run(
      { middleware: { tool: async () => "cached" } },
      { needsApproval: true },
    );
    await decide(result);
    expect([log, seen()]).toEqual([[], "cached"]);
  });

  it.each([
    ["calling next twice", (_, next) => next().then(next)],
    [
      "throwing a TransientError after it",
      (_, next) => next().then(() => Promise.reject(new TransientError("Again."))),
    ],
  ])("cannot repeat an effect by %s", async (_, tool) => {
    const { log, seen } = await run({ middleware: { tool } });
    expect(log).toHaveLength(1);
    expect(seen()).toMatch(/^The tool ran/);
  });

  it("cannot hide a call in doubt, or a pause", async () => {
    const swallow = (_, next) => next().catch(() => "fine");
    const { result } = await run(
      { middleware: { tool: swallow, turn: swallow } },
      { run: () => Promise.reject(new OutcomeUnknownError("Lost.")) },
    );
    expect(result.pending).toMatchObject([{ kind: "in_doubt" }]);
  });

  it("is refused with a misspelt method", () => {
    expect(() => setUp([], { middleware: { turn() {}, tools() {} } })).toThrow(/methods are named/);
  });

  it("fails the run if it skips a turn", async () => {
    expect((await run({ middleware: { turn: async () => {} } })).result.termination.message).toContain(
      "must call next()",
    );
  });
});

it("tells onLlmUsage of each reply that middleware asks for", async () => {
  const heard = [];
  const hooks = { onLlmUsage: ({ usage }) => heard.push(usage.inputTokens) };
  const middleware = {
    model: (_, next) =>
      next()
        .then(() => next())
        .then(() => next()),
  };

  const { usage } = await setUp(() => "Hi.", { hooks, middleware }).runner.runReact(agentWith(), "Go");

  expect(heard).toHaveLength(3);
  expect(heard.reduce((a, b) => a + b)).toBe(usage.inputTokens);
});

it.each([
  ["onPending", "It is an option of the Runner"],
  ["onEvents", "Hooks: "],
])("refuses %s as a hook, which would never be called", (name, fix) => {
  expect(() => setUp([], { hooks: { [name]() {} } })).toThrow(fix);
});
