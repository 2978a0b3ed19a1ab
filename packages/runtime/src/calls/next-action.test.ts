import { describe, expect, it } from "vitest";
import { nextAction } from "./next-action.js";

const FRESH = { effect: "none", mayStillLand: false, isBlocked: false };
const PLAIN = { readOnly: false, idempotent: false, canRecover: false, reportsDoubt: false, hasRetriesLeft: true };
const EARLIER = { effect: "possible" };
const SPENT = { hasRetriesLeft: false };
const RECOVERS = { canRecover: true };

describe("nextAction", () => {
  it.each([
    ["transient", {}, {}, "retry none"],
    ["transient", {}, SPENT, "fail none"],
    ["transient", EARLIER, { idempotent: true }, "retry possible"],
    ["transient", EARLIER, { idempotent: true, ...SPENT }, "wait possible"],
    ["refused", {}, RECOVERS, "fail none"],
    ["refused", EARLIER, { idempotent: true }, "fail possible"],
    ["threw", {}, {}, "fail possible"],
    ["threw", {}, { idempotent: true }, "fail possible"],
    ["threw", {}, { readOnly: true, ...RECOVERS }, "fail none"],
    ["threw", {}, RECOVERS, "recover possible"],
    ["threw", { recovery: "done" }, RECOVERS, "succeed done"],
    ["threw", { recovery: "not_done" }, RECOVERS, "fail none"],
    ["threw", { recovery: "not_done", mayStillLand: true }, RECOVERS, "wait possible"],
    ["threw", { recovery: "unknown" }, RECOVERS, "wait possible"],
    ["unknown", {}, {}, "wait possible"],
    ["unknown", {}, { reportsDoubt: true }, "report possible"],
    ["unknown", {}, { readOnly: true }, "retry none"],
    ["unknown", {}, { readOnly: true, ...SPENT }, "fail none"],
    ["unknown", {}, { idempotent: true, ...RECOVERS }, "retry possible"],
    ["unknown", {}, { idempotent: true, ...RECOVERS, ...SPENT }, "recover possible"],
    ["unknown", { recovery: "not_done" }, RECOVERS, "retry none"],
    ["unknown", { recovery: "not_done" }, { ...RECOVERS, ...SPENT }, "fail none"],
    ["unknown", { recovery: "not_done", mayStillLand: true }, RECOVERS, "wait possible"],
    ["unknown", { isBlocked: true }, { reportsDoubt: true }, "hold possible"],
    ["unknown", { isBlocked: true }, { idempotent: true }, "retry possible"],
    ["unknown", { isBlocked: true, recovery: "done" }, RECOVERS, "hold possible"],
    ["held", {}, { idempotent: true }, "hold possible"],
    ["held", {}, { readOnly: true }, "hold none"],
  ])("after %s, with %j and %j, is to %s", (outcome, facts, rules, expected) => {
    const { type, effect } = nextAction({ ...FRESH, ...facts }, outcome, { ...PLAIN, ...rules });
    expect(`${type} ${effect}`).toBe(expected);
  });

  it("in no state forgets an effect, or runs a tool again that could have it twice", () => {
    const choices = {
      outcome: ["transient", "refused", "threw", "unknown", "held"],
      effect: ["none", "possible"],
      recovery: [undefined, "done", "not_done", "unknown"],
      ...Object.fromEntries(["mayStillLand", "isBlocked", ...Object.keys(PLAIN)].map((flag) => [flag, [false, true]])),
    };
    const states = Object.entries(choices).reduce(
      (all, [name, values]) => all.flatMap((state) => values.map((value) => ({ ...state, [name]: value }))),
      [{}],
    );

    const unsafe = states.filter((state) => {
      const { type, effect } = nextAction(state, state.outcome, state);
      const didNothing = state.readOnly || ["transient", "refused"].includes(state.outcome);
      const isClean = (state.effect === "none" && didNothing) || (state.recovery === "not_done" && !state.mayStillLand);
      return !isClean && (effect === "none" || (type === "retry" && !state.idempotent));
    });

    expect([states.length, unsafe]).toEqual([5120, []]);
  });
});
