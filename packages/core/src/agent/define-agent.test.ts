import { defineAgent, prompt, ToolRegistry, tool } from "@nonoka/core";
import { describe, expect, it } from "vitest";
import { z } from "zod";

const work = (options) => tool({ name: "work", description: "Works.", run: () => 1, ...options });

describe("defineAgent", () => {
  it("gives frozen configuration with defaults, which a later change to its arguments does not reach", () => {
    const tools = [work()];
    const agent = defineAgent({ name: "a", model: "p/m", tools, maxTurns: undefined, maxSteps: null });
    tools.pop();

    expect(agent).toMatchObject({
      models: ["p/m"],
      maxTurns: 10,
      maxSteps: null,
      maxConcurrency: 10,
      tools: [{ name: "work" }],
    });
    expect(Object.isFrozen(agent)).toBe(true);
  });

  it.each([
    [{ name: "" }, /needs a name/],
    [{ model: "gpt-5" }, /model must be "provider\/model"/],
    [{ maxTurn: 3 }, /"maxTurn" is not an option/],
    [{ maxTurns: "3" }, /maxTurns must be a whole number/],
    [{ runtimeLimits: { maxCost: 1 } }, /"runtimeLimits.maxCost" is not an option/],
    [{ runtimeLimits: { maxCostUsd: Number.NaN } }, /maxCostUsd must be/],
    [{ tools: [() => {}] }, /tools must be/],
    [{ tools: [work(), new ToolRegistry([work()])] }, /two tools named "work"/],
    [{ output: { type: "objet" } }, /output must be/],
    [{ extensions: [{ name: "x", afterRun() {}, beforeFinalAnser() {} }] }, /any of beforeTurn/],
    [{ extensions: [{ name: "x" }, { name: "x" }] }, /each with a name of its own/],
  ])("refuses %o", (options, message) => {
    expect(() => defineAgent({ name: "a", ...options })).toThrow(message);
  });
});

describe("tool", () => {
  it("describes what the model must write, before defaults", () => {
    expect(work({ parameters: z.object({ id: z.string(), n: z.number().default(1) }) }).inputSchema).toMatchObject({
      type: "object",
      required: ["id"],
    });
  });

  it.each([
    [{ name: "has space" }, /needs a name/],
    [{ run: undefined }, /needs a "run"/],
    [{ needApproval: true }, /unknown option "needApproval"/],
    [{ execution: { readonly: true } }, /unknown execution flag "readonly"/],
    [{ execution: { readOnly: "false" } }, /true or false for each/],
    [{ onInDoubt: "reprot" }, /"pause" or "report"/],
    [{ parameters: z.string() }, /must take an object/],
    [{ parameters: { id: z.string() } }, /Wrap it in z.object/],
    [{ timeoutMs: Infinity }, /timeoutMs between/],
  ])("refuses bad options (%#)", (options, message) => {
    expect(() => work(options)).toThrow(message);
  });
});

describe("prompt", () => {
  it("fills variables once, and refuses a missing one", () => {
    const greet = prompt("{{ greeting }}, {{name}}. {json}");
    expect(greet({ greeting: "{{name}} $&", name: 0 })).toBe("{{name}} $&, 0. {json}");
    expect(() => greet({ greeting: "Hi" })).toThrow(/no value was given for "name"/);
  });
});

it.each([
  { reflection: { evaluate() {}, maxIteration: 3 } },
  { completionContract: { rules: [], enforcement: "Advisory" } },
  { completionContract: { rules: [], maxCorrections: "x" } },
  { completionContract: { rules: [{ isMet: () => true }] } },
])("refuses a mistake inside %j", (options) => {
  expect(() => defineAgent({ name: "a", model: "p/m", ...options })).toThrow(Object.keys(options)[0]);
});
