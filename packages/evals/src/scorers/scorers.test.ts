import { answerContains, callsMatch, costAtMost, effectCounts, evaluate, exactAnswer } from "@nonoka/evals";
import fc from "fast-check";
import { expect, it } from "vitest";
import { shop, trialOf } from "../../test/shop.js";

it.each([
  [exactAnswer(), " Oslo\n", "Oslo", 1],
  [exactAnswer(), "oslo", "Oslo", 0],
  [exactAnswer(), "42.50", 42.5, 1],
  [exactAnswer(), "", 0, 0],
  [exactAnswer(), { a: 1, b: 2 }, { b: 2, a: 1 }, 1],
  [exactAnswer(), { a: 1, b: 2 }, { a: 1 }, 0],
  [answerContains(), { a: { b: 1, c: 2 } }, { a: { b: 1 } }, 1],
  [answerContains(), { a: [1, 2] }, { a: [1] }, 0],
  [answerContains(), "It is in\nOSLO.", ["in oslo", "it"], 1],
  [answerContains(), "It is in Oslo.", ["oslo", "bergen"], 0],
  [answerContains(), "You get $64.00.", "$64", 1],
  [answerContains(), "You get $640.", "$64", 0],
  [answerContains(), "You get $64.50.", "$64", 0],
  [answerContains(), "You get 1,064 or 0.64.", 64, 0],
  [answerContains(), "It is -64.", 64, 0],
  [exactAnswer(), `{"a": 1}`, { a: 1 }, 1],
  [exactAnswer(), "True", true, 1],
  [answerContains("b"), "a", "a", 0],
])("scores answer %#: %j", async (scorer, output, expected, score) => {
  expect((await scorer({ output, expected })).score).toBe(score);
});

const made = (names) => [...names].map((tool) => ({ tool, args: {} }));

it.each([
  ["ab", [1, 1, 1, 1]],
  ["ba", [0, 1, 1, 1]],
  ["a", [0, 0, 1, 0]],
  ["abc", [0, 0, 0, 1]],
  ["abb", [0, 0, 0, 1]],
  ["", [0, 0, 1, 0]],
])("matches the calls %j against a, b as strict, unordered, subset and superset", async (names, scores) => {
  const modes = ["strict", "unordered", "subset", "superset"];
  const results = await Promise.all(modes.map((mode) => callsMatch(["a", "b"], mode)({ calls: made(names) })));

  expect(results.map(({ score }) => score)).toEqual(scores);
});

it("finds a match for the calls in any order, however loosely some are described", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(2), fc.nat(2), fc.subarray(["x", "y"]), fc.nat()), { maxLength: 8 }),
      async (rows) => {
        const expected = rows.map(([x, y, keys]) => ({
          tool: "t",
          args: Object.fromEntries(keys.map((key) => [key, { x, y }[key]])),
        }));
        const calls = rows.toSorted((a, b) => a[3] - b[3]).map(([x, y]) => ({ tool: "t", args: { x, y } }));

        expect((await callsMatch(expected, "unordered")({ calls })).score).toBe(1);
        expect((await callsMatch([...expected, "t"], "superset")({ calls })).score).toBe(0);
      },
    ),
    { seed: 17, numRuns: 500 },
  ));

it("says which arguments a call had, if they were the wrong ones", async () => {
  const { reason } = await callsMatch(
    [{ tool: "pay", args: { cents: 1 } }],
    "superset",
  )({ calls: [{ tool: "pay", args: { cents: 2 } }] });

  expect(reason).toBe(`Missing: pay {"cents":1}. It called pay {"cents":2}.`);
});

it.each([
  [{ pay: 2 }, undefined],
  [{ pay: { min: 1 } }, undefined],
  [{ pay: 1 }, "pay happened twice, and should happen once."],
  [
    { pay: { max: 1 }, mail: { min: 1 } },
    "pay happened twice, and should happen at most once. mail never happened, and should happen at least once.",
  ],
  [{}, "pay happened twice, and should not happen."],
])("counts effects against %j, with those that are only possible", async (expected, reason) => {
  const calls = ["done", "possible", "none"].map((effect) => ({ tool: "pay", effect }));

  expect((await effectCounts(expected)({ calls })).reason).toBe(reason);
});

it("holds a trial to its cost", async () => {
  const prices = { costUsd: () => 0.1, contextWindow: () => undefined };
  const cases = [{ id: "a", prompt: "Hi", followUps: ["And", "Bye"] }];

  const report = await evaluate({ ...shop({ prices }).base, cases, scorers: [costAtMost(0.3), costAtMost(0.25)] });

  expect(trialOf(report).scores.map(({ reason }) => reason)).toEqual([undefined, "It cost $0.3, and may cost $0.25."]);
});

it("takes a scorer in autoevals' shape, with a least score", async () => {
  const similarity = async ({ output, expected }) => ({
    name: "Similarity",
    score: expected.length / output.length,
    metadata: { rationale: "Close." },
  });
  const cases = [{ id: "a", prompt: "Hi", expected: "You said:" }];

  const report = await evaluate({ ...shop().base, cases, scorers: [similarity, { scorer: similarity, atLeast: 0.7 }] });

  expect(trialOf(report).scores).toMatchObject([
    { name: "Similarity", score: 0.75, status: "failed", reason: "Close." },
    { status: "passed" },
  ]);
});
