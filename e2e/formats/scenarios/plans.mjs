import { plan, ref } from "@nonoka/core";
import { breakDown, kill } from "./faults.mjs";

/** The last step's item is the first step's stored result, so the ledger shows whether that was read back. */
const threeSteps = (middle) => (tools) =>
  plan("Move in")
    .step("deposit", tools.pay, { item: "deposit" })
    .step("rent", tools[middle], { item: "rent" }, { dependsOn: ["deposit"] })
    .step("file", tools.pay, { item: ref("deposit", "receipt") }, { dependsOn: ["rent"] })
    .build();

const effects = ["deposit", "rent", "receipt for deposit"];
const threw = { plan: threeSteps("pay"), faults: { "after rent": breakDown }, asks: ["in_doubt pay"], effects };

export const plans = {
  "plan-paused": {
    plan: ({ pay, read, refund }) =>
      plan("Move out")
        .step("survey", read, { item: "survey" }, { onError: "skip" })
        .step("repairs", pay, { item: "repairs" }, { dependsOn: ["survey"] })
        .step("deposit", pay, { item: "deposit" })
        .step("refund", refund, { cents: 700 }, { dependsOn: ["deposit"] })
        .step("file", pay, { item: ref("deposit", "receipt") }, { dependsOn: ["refund"] })
        .build(),
    // The survey would work by now, so "repairs" shows in the ledger if the skip is forgotten.
    faults: { "reading survey": breakDown },
    stored: "paused",
    asks: ["approval refund"],
    effects: ["deposit", "refund of 700", "receipt for deposit"],
    replays: true,
  },
  "plan-killed": {
    plan: threeSteps("pay"),
    faults: { "after rent": kill },
    stored: "interrupted",
    asks: ["in_doubt pay"],
    effects,
  },
  "plan-step-threw": { ...threw, stored: "failed" },
  // No `asks`: versions differ on whether such a step pauses before it is tried again.
  "plan-exit-code": { plan: threeSteps("shell"), faults: { "exit code": () => 1 }, stored: "failed", effects },
  "plan-failed-then-paused": {
    ...threw,
    async write({ start, resume }) {
      await start();
      await resume();
    },
    stored: "paused",
  },
};
