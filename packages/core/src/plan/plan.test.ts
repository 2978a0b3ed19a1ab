import { Plan, plan, ref, tool } from "@nonoka/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

const work = tool({ name: "work", description: "", run: () => ({}) });
const of = (...steps) => ({ objective: "Test", steps: steps.map((step) => ({ tool: "work", ...step })) });
const nest = (depth) => Array.from({ length: depth }).reduce((inner) => ({ inner }), 1);

describe("a plan", () => {
  const diamond = plan("Test")
    .step("a", work, {})
    .step("b", work, { deep: [{ x: ref("a", "users[0].id") }] })
    .step('c "]', work, {}, { dependsOn: ["a"], onError: "skip" })
    .step("d", work, { b: ref("b") }, { dependsOn: ['c "]'] })
    .build();

  it("is layered by its refs and its dependsOn", () => {
    expect(diamond.layers).toEqual([["a"], ["b", 'c "]'], ["d"]]);
  });

  it("survives JSON, with or without a byte order mark", () => {
    expect(Plan.fromJSON(`\ufeff${JSON.stringify(diamond)}\r\n`).toJSON()).toEqual(diamond.toJSON());
  });

  it("is drawn with its labels as text", () => {
    expect(diamond.toMermaid().split("\n").slice(2, 6)).toEqual([
      '  s1["b: work"]',
      '  s2["c #34;#93;: work"]',
      '  s3["d: work"]',
      "  s0 --> s1",
    ]);
  });

  it("cannot be changed, through itself, its arguments or its builder", () => {
    const args = { list: [1] };
    const base = plan("Test").step("a", work, args);
    args.list.push(2);
    base.step("b", work, {});

    expect(base.build().steps).toEqual([{ id: "a", tool: "work", args: { list: [1] } }]);
    expect(() => base.build().steps[0].args.list.push(3)).toThrow(TypeError);
  });

  it("puts every step in a later layer than all that it depends on", () => {
    fc.assert(
      fc.property(fc.array(fc.array(fc.nat(), { maxLength: 4 }), { maxLength: 30 }), (shapes) => {
        const steps = shapes.map((after, index) => ({
          id: `${index}`,
          dependsOn: index ? after.map((n) => `${n % index}`) : [],
        }));
        const { layers } = Plan.fromJSON(of(...steps.toReversed()));
        const layerOf = (id) => layers.findIndex((layer) => layer.includes(id));

        expect(layers.flat()).toHaveLength(steps.length);
        for (const { id, dependsOn } of steps) expect(layerOf(id)).toBe(Math.max(-1, ...dependsOn.map(layerOf)) + 1);
      }),
      { seed: 7 },
    );
  });

  it("takes a chain as long as its limit", () => {
    const steps = Array.from({ length: 100_000 }, (_, n) => ({
      id: `${n}`,
      tool: "work",
      dependsOn: n ? [`${n - 1}`] : [],
    }));
    expect(Plan.fromJSON({ objective: "", steps }).layers).toHaveLength(100_000);
    expect(() => Plan.fromJSON({ objective: "", steps: [...steps, steps[0]] })).toThrow(/limit is 100000/);
  });

  it.each([
    [of({ id: "a" }, { id: "a" }), /Step "a" appears twice/],
    [of({ id: "a", args: { x: { $step: "z" } } }), /Step "a" depends on "z"/],
    [
      of({ id: "x", dependsOn: ["a"] }, { id: "a", dependsOn: ["b"] }, { id: "b", args: { x: { $step: "a" } } }),
      /cycle a → b → a/,
    ],
    [
      of({ id: "a" }, { id: "b", args: { x: { $step: "a", path: "x.__proto__.y" } } }),
      /Step "b" has a path .* out of the data/,
    ],
    [of({ id: "a" }, { id: "b", args: { x: { $step: "a", path: '["constructor"]' } } }), /out of the data/],
    [of({ id: "a" }, { id: "b", args: { x: { $step: "a", path: "x..y" } } }), /Step "b" has a malformed path/],
    [of({ id: "a", args: { x: { $step: "a", pth: "x" } } }), /malformed ref/],
    [of({ id: "a", depends_on: [] }), /unknown key "depends_on"/],
    [of({ id: "__proto__" }), /needs an "id" for steps\[0\]/],
    [of({ id: "a", args: nest(100_000) }), /nested more than 64/],
    ['{"objective": "x", "steps": [', /not valid JSON/],
    [[], /must look like/],
  ])("is refused with its fault named (%#)", (json, message) => {
    expect(() => Plan.fromJSON(json)).toThrow(message);
  });

  it("takes neither data that poses as a ref, nor values that JSON would change", () => {
    expect(() => plan("").step("a", work, { x: { $step: "secret" } })).toThrow(/reserved key/);
    expect(() => plan("").step("a", work, { x: new Map() })).toThrow(/JSON cannot hold/);
  });
});
