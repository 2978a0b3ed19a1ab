import { passHatK } from "@nonoka/evals";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compare } from "./compare.js";
import { passRateOf } from "./pass-hat-k.js";

/** Numbers from 0 to 1, the same each time. */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
const subsets = (items, size) =>
  size === 0
    ? [[]]
    : items.flatMap((item, at) => subsets(items.slice(at + 1), size - 1).map((rest) => [item, ...rest]));
const tally = (trials) => ({ passed: trials.filter(Boolean).length, failed: trials.filter((each) => !each).length });
const run = (cases) => new Map(cases.map((trials, id) => [`${id}`, tally(trials)]));
const share = (items) => items.filter(Boolean).length / items.length;

describe("pass^k", () => {
  it("is the share of the ways to pick k trials in which all pass", () => {
    fc.assert(
      fc.property(
        fc.array(fc.array(fc.boolean(), { minLength: 3, maxLength: 7 }), { minLength: 1 }),
        fc.integer({ min: 1, max: 3 }),
        (results, k) => {
          const shares = results.map((trials) => share(subsets(trials, k).map((picked) => picked.every(Boolean))));
          expect(passHatK(results, k)).toBeCloseTo(shares.reduce((a, b) => a + b) / results.length, 12);
        },
      ),
      { seed: 17 },
    );
  });

  it.each([
    [[[true]], 2],
    [[[true]], 0],
    [[], 1],
    [[[0.5]], 1],
  ])("refuses %j with k = %i", (results, k) => {
    expect(() => passHatK(results, k)).toThrow("at least k booleans");
  });

  it("has Wilson's interval", () => {
    const { low, high } = passRateOf(
      Array.from({ length: 10 }, (_, at) => [at < 8]),
      1,
    );

    expect([low.toFixed(4), high.toFixed(4)]).toEqual(["0.4902", "0.9433"]);
  });

  it("has an interval that holds the true value in 95% of runs", () => {
    const random = seeded(17);
    // Each case's own pass rate is uniform, so the true pass^2 is a third.
    const holds = Array.from({ length: 1000 }, () => {
      const results = Array.from({ length: 30 }, random).map((rate) => [1, 2, 3, 4].map(() => random() < rate));
      const { low, high } = passRateOf(results, 2);
      return low <= 1 / 3 && 1 / 3 <= high;
    });

    expect(share(holds)).toBeGreaterThan(0.95);
  });
});

describe("the comparison with a baseline", () => {
  it("gives the chance that counting every split of the trials gives", () => {
    const trials = fc.array(fc.boolean(), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(fc.array(fc.tuple(trials, trials), { minLength: 1, maxLength: 3 }), (pairs) => {
        const totals = pairs.reduce(
          (sums, [before, after]) =>
            subsets([...before, ...after], after.length).flatMap((picked) =>
              sums.map((sum) => sum + tally(picked).passed),
            ),
          [0],
        );
        const seen = tally(pairs.flatMap(([, after]) => after)).passed;
        const { pWorse, pBetter } = compare(run(pairs.map(([before]) => before)), run(pairs.map(([, after]) => after)));

        expect(pWorse).toBeCloseTo(share(totals.map((total) => total <= seen)), 10);
        expect(pBetter).toBeCloseTo(share(totals.map((total) => total >= seen)), 10);
      }),
      { seed: 17 },
    );
  });

  const alarms = (fall) => {
    const random = seeded(17);
    const rates = Array.from({ length: 50 }, () => 0.5 + random() / 2);
    const play = (less) => run(rates.map((rate) => [1, 2, 3, 4].map(() => random() < rate - less)));
    return share(Array.from({ length: 1000 }, () => compare(play(0), play(fall)).verdict === "worse"));
  };

  it("calls noise worse in under 5% of runs, and a fall of 15 points in over 85%, with 50 cases of 4 trials", () => {
    expect(alarms(0)).toBeLessThan(0.05);
    expect(alarms(0.15)).toBeGreaterThan(0.85);
  });

  it("does not let one case that has got better hide one that has broken", () => {
    const [all, none] = [true, false].map((value) => Array(8).fill(value));

    expect(compare(run([all, none]), run([none, all]))).toMatchObject({
      verdict: "worse",
      changed: [{ id: "0", isSignificant: true }, { id: "1" }],
    });
  });

  it("sees one case break among others that are a little flaky", () => {
    const flaky = Array.from({ length: 10 }, () => [true, true, true, false]);

    expect(compare(run([Array(4).fill(true), ...flaky]), run([Array(4).fill(false), ...flaky])).verdict).toBe("worse");
  });

  it("holds with a thousand trials", () => {
    const of = (passed) => new Map([["a", { passed, failed: 1000 - passed }]]);

    expect([compare(of(500), of(490)).verdict, compare(of(500), of(400)).verdict]).toEqual(["same", "worse"]);
  });
});
