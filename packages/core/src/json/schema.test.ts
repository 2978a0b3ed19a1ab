import { defineAgent, Plan, tool } from "@nonoka/core";
import { catalogOf, findInexactNumber, parseExactJson } from "@nonoka/core/internal";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";

const toolOf = (value) => tool({ name: "t", description: "", parameters: z.object({ value }), run() {} });

describe("a type that JSON lacks", () => {
  it.each([
    [z.set(z.string()), /"value" is a z.set\(\).*z.array\(\)/],
    [z.array(z.object({ m: z.map(z.string(), z.string()) })).optional(), /"value.\*.m" is a z.map\(\)/],
    [z.instanceof(URL), /"value" must be a URL/],
    [z.union([z.symbol(), z.file()]), /z.symbol\(\)/],
  ])("is refused where it is defined: %#", (field, message) => {
    expect(() => toolOf(field)).toThrow(message);
    expect(() => defineAgent({ name: "a", output: z.object({ value: field }) })).toThrow(message);
  });

  it.each([
    [z.date(), { type: "string", format: "date-time" }],
    [z.bigint(), { type: "string" }],
    [z.array(z.string()).transform((items) => new Set(items)), { type: "array" }],
    [z.preprocess((items) => new Set(items), z.set(z.string())), {}],
    [z.union([z.instanceof(URL), z.string()]), { anyOf: [{}, { type: "string" }] }],
  ])("is described by what a model can write: %#", (field, expected) => {
    expect(toolOf(field).inputSchema.properties.value).toMatchObject(expected);
  });
});

describe("exact numbers", () => {
  it("keeps the digits of any integer", () => {
    const property = fc.property(fc.bigInt({ min: -(10n ** 20n), max: 10n ** 20n }), fc.string(), (integer, text) => {
      const [before, value] = parseExactJson(`[${JSON.stringify(`${text}\\"${integer}`)}, ${integer}]`);
      expect([before, String(value)]).toEqual([`${text}\\"${integer}`, String(integer)]);
    });
    fc.assert(property, { seed: 12 });
  });

  it("finds nothing wrong with any number that JSON.stringify wrote", () => {
    fc.assert(
      fc.property(fc.double(), (value) => findInexactNumber(JSON.stringify([value])) === undefined),
      { seed: 12, numRuns: 2000 },
    );
  });

  it("refuses a plan that holds one which would be rounded", () => {
    expect(() => Plan.fromJSON('{"steps":[{"id":"a","tool":"t","args":{"id":9007199254740993}}]}')).toThrow(
      /9007199254740993/,
    );
  });
});

it.each([
  [{ toolChoice: { tool: "lok" }, tools: [toolOf(z.string())] }, /names "lok".*Tools: t/],
  [{ toolChoice: "required" }, /has no tools/],
  [{ reasoningEffort: "hard" }, /one of none, minimal/],
  [{ providerOptions: { opnai: {} } }, /is for "opnai", but its models are on openai/],
  [{ vendorTools: [{ type: "web_search" }] }, /lists of tools by provider/],
])("refuses the model settings %j", (settings, message) => {
  expect(() => defineAgent({ name: "a", model: "openai/gpt-5", ...settings })).toThrow(message);
});

it("prices cache writes by how long they are kept, and searches by the piece", () => {
  const usage = { inputTokens: 3e6, outputTokens: 0, cacheWriteTokens: 3e6, cacheWrite1hTokens: 1e6, webSearches: 100 };
  expect(catalogOf({ "a/m": { input: 3, output: 15, cacheWrite: 3.75 } }).costUsd("a/m", usage)).toBe(2 * 3.75 + 6 + 1);
});
