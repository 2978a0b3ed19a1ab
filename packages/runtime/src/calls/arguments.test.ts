import { defineAgent, plan, ref } from "@nonoka/core";
import { parsePlan } from "@nonoka/runtime";
import { byTurn, calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { agentWith, decideAll, READ_ONLY, resultsSeen, setUp, spy } from "../../test/kit.js";

const money = z.object({ cents: z.number(), currency: z.string().default("USD") });
const MISSPELT = { cents: 5, curency: "EUR" };

async function call(args, options, runnerOptions) {
  const log = [];
  const agent = agentWith({ tools: [spy("pay", log, { parameters: money, ...options })] });
  const kit = setUp(byTurn([calls("pay", args), "Done."]), runnerOptions);
  return { ...kit, log, agent, result: await kit.runner.runReact(agent, "Go", { sessionId: "s" }) };
}

describe("a key that the schema would drop", () => {
  const tree = z.object({ name: z.string(), children: z.array(z.lazy(() => tree)).optional() });
  const either = z.union([z.object({ card: z.string() }), z.object({ card: z.string(), pin: z.string() })]);

  it.each([
    ["curency", money, MISSPELT],
    ["lines.1.curency", z.object({ lines: z.array(money).nullable() }), { lines: [{ cents: 1 }, MISSPELT] }],
    ["by.ann.curency", z.object({ by: z.record(z.string(), money) }), { by: { ann: MISSPELT } }],
    ["curency", money.transform(({ cents }) => ({ dollars: cents / 100 })), MISSPELT],
    [
      "sum.curency",
      z.object({ sum: z.preprocess((text) => JSON.parse(text), money) }),
      { sum: JSON.stringify(MISSPELT) },
    ],
    ["how.pin", z.object({ how: either }), { how: { card: "a", pin: "1" } }],
    ["by.a.pin", z.object({ by: z.record(z.string(), either) }), { by: { a: { card: "a", pin: "1" } } }],
    ["how.pin", z.object({ how: either.transform(({ card }) => card) }), { how: { card: "a", pin: "1" } }],
    ["children.0.nmae", tree, { name: "a", children: [{ name: "b", nmae: "c" }] }],
    ["__proto__", money, '{"cents":5,"__proto__":{}}'],
  ])("is refused from a model: %s", async (key, parameters, args) => {
    const { log, model } = await call(args, { parameters });
    expect([log, resultsSeen(model)]).toEqual([[], [expect.stringContaining(`"${key}" would be ignored`)]]);
  });

  it.each([
    ["a read", { ...READ_ONLY }, MISSPELT],
    ["a loose object", { parameters: money.loose() }, MISSPELT],
    ["a JSON Schema", { parameters: { type: "object", properties: {} } }, MISSPELT],
    ["a key that a transform renames", { parameters: money.transform(({ cents }) => ({ sum: cents })) }, { cents: 5 }],
    ["a value of any shape", { parameters: z.object({ data: z.unknown() }) }, { data: { a: [{ b: 1 }] } }],
    [
      "both sides of an intersection",
      { parameters: z.object({ x: money.and(z.object({ n: z.number() })) }) },
      { x: { cents: 1, n: 2 } },
    ],
  ])("is no fault for %s", async (_, options, args) => {
    expect((await call(args, options)).log).toHaveLength(1);
  });

  it.each([{}, READ_ONLY])("is refused from a person's edit of %j, and the call stays pending", async (options) => {
    const { runner, agent, result, log } = await call({ cents: 5 }, { ...options, needsApproval: true });

    await expect(
      runner.resume(agent, "s", decideAll(result, { type: "approve", args: MISSPELT })),
    ).rejects.toMatchObject({
      code: "invalid_decision",
      message: expect.stringMatching(/"curency".*cents, currency/),
    });

    expect([log, (await runner.getSession("s")).pending]).toEqual([[], result.pending]);
  });

  it("is refused from a hook", async () => {
    const { log } = await call({ cents: 5 }, {}, { hooks: { onToolStartIntercept: () => ({ args: MISSPELT }) } });
    expect(log).toEqual([]);
  });

  it("is refused from a plan before any step runs, and from a ref when its step does", async () => {
    const log = [];
    const pay = spy("pay", log, { parameters: z.object({ sum: money }) });
    const look = spy("look", [], { run: () => MISSPELT, ...READ_ONLY });
    const steps = [{ id: "a", tool: "pay", args: { sum: MISSPELT } }];
    expect(() => parsePlan({ objective: "", steps }, [pay])).toThrow(/Step "a".*"sum.curency"/);

    const indirect = plan("p")
      .step("a", look, {})
      .step("b", pay, { sum: ref("a") });
    const { termination } = await setUp([]).runner.runPlan(
      defineAgent({ name: "p", tools: [pay, look] }),
      indirect.build(),
    );

    expect([termination.message, log]).toEqual([expect.stringContaining('"sum.curency"'), []]);
  });

  it("is refused from a stored plan once a deploy has renamed it", async () => {
    const log = [];
    const gated = spy("gated", [], { needsApproval: true });
    const pay = (key) => spy("pay", log, { parameters: z.object({ [key]: z.string().default("USD") }) });
    const agentOf = (key) => defineAgent({ name: "p", tools: [gated, pay(key)] });
    const { runner } = setUp([]);
    const steps = plan("p")
      .step("a", gated, {})
      .step("b", pay("unit"), { unit: "EUR" }, { dependsOn: ["a"] });
    const paused = await runner.runPlan(agentOf("unit"), steps.build());

    const { status } = await runner.resume(agentOf("currency"), paused.sessionId, decideAll(paused));

    expect([status, log]).toEqual(["failed", []]);
  });
});

describe("an approval", () => {
  const gated = (parameters) => ({ parameters, needsApproval: true });

  it("shows defaults and conversions, and the tool gets just those", async () => {
    const parameters = z.object({ cents: z.coerce.number(), id: z.string().default(() => crypto.randomUUID()) });
    const { runner, agent, result, log } = await call({ cents: "5" }, gated(parameters));

    await runner.resume(agent, "s", decideAll(result));

    expect(result.pending[0].args).toEqual({ cents: 5, id: expect.any(String) });
    expect(log).toEqual([["pay", result.pending[0].args]]);
  });

  it("keeps the default that it showed through a deploy that changes it", async () => {
    const { runner, result, log } = await call({ cents: 5 }, gated(money));
    const changed = spy("pay", log, gated(money.extend({ currency: z.string().default("KWD") })));

    await runner.resume(agentWith({ tools: [changed] }), "s", decideAll(result));

    expect(log).toEqual([["pay", { cents: 5, currency: "USD" }]]);
  });

  it("shows what a transform makes of the arguments, and does not apply it twice", async () => {
    const parameters = money.extend({ cents: z.number().transform((dollars) => dollars * 100) });
    const { runner, agent, result, log } = await call({ cents: 5 }, gated(parameters));
    const [{ args, reason }] = result.pending;

    await runner.resume(agent, "s", decideAll(result, { type: "approve", args }));

    expect([args, reason]).toEqual([
      { cents: 5, currency: "USD" },
      'The tool will get: {"cents":500,"currency":"USD"}',
    ]);
    expect(log).toEqual([["pay", { cents: 500, currency: "USD" }]]);
  });

  it("records an edit with the defaults that it ran with", async () => {
    const { runner, agent, result, log } = await call({ cents: 5, currency: "JPY" }, gated(money));

    await runner.resume(agent, "s", decideAll(result, { type: "approve", args: { cents: 4 } }));

    const { decisions } = await runner.getSession("s", { decisionsFrom: 0 });
    expect(decisions).toMatchObject([{ args: { cents: 4, currency: "USD" } }]);
    expect(log).toHaveLength(1);
  });

  it("names the call of a refused edit only if several were answered", async () => {
    const { runner, agent, result } = await call({ cents: 5 }, gated(money));
    const [{ id }] = result.pending;
    const decisions = { [id]: { type: "approve", args: MISSPELT } };

    await expect(runner.resume(agent, "s", { decisions })).rejects.toThrow("The decision has arguments that pay");
    await expect(
      runner.resume(agent, "s", { decisions: { ...decisions, other: { type: "approve" } } }),
    ).rejects.toThrow(`The decision for "${id}" has arguments that pay`);
  });

  it("puts no credential into the trace, from a transform or from an edit", async () => {
    const headers = [{ name: "X-Api-Key", value: "hunter2" }];
    const parameters = z.looseObject({ cents: z.number().transform(String) });
    const { runner, agent, result } = await call({ cents: 5, headers }, gated(parameters));

    await runner.resume(agent, "s", decideAll(result, { type: "approve", args: { cents: 4, headers } }));

    expect(JSON.stringify(await runner.getTrace("s"))).not.toContain("hunter2");
  });

  it("is asked again when a parameter that is named default has changed", async () => {
    const { runner, result, log } = await call({ default: 5 }, gated(z.object({ default: z.number() })));
    const changed = spy("pay", log, gated(z.object({ default: z.number().describe("Now in dollars.") })));

    const again = await runner.resume(agentWith({ tools: [changed] }), "s", decideAll(result));

    expect([again.pending, log]).toMatchObject([
      [{ kind: "approval", reason: expect.stringContaining("changed") }],
      [],
    ]);
  });
});
