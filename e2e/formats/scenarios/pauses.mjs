import { calls } from "@nonoka/testing";
import { kill, killAtRecord } from "./faults.mjs";

const deposit = calls("pay", { item: "deposit" });
const refund = calls("refund", { cents: 10_000 });
const EDIT = { type: "approve", args: { cents: 4000 } };

export const pauses = {
  approval: {
    script: [deposit, refund],
    stored: "paused",
    asks: ["approval refund"],
    effects: ["deposit", "refund of 10000"],
    replays: true,
  },
  "approval-with-default": {
    script: [calls("goodwill")],
    stored: "paused",
    asks: ["approval goodwill"],
    effects: ["refund of 500"],
  },
  "edited-then-killed": {
    script: [refund],
    async write({ runner, start, answer }) {
      killAtRecord(runner, ({ type }) => type === "tool_decided");
      await answer(await start(), EDIT);
    },
    stored: "interrupted",
    asks: [],
    effects: ["refund of 4000"],
  },
  "edited-then-killed-in-tool": {
    script: [refund],
    faults: { "before refund of 4000": kill },
    write: async ({ start, answer }) => answer(await start(), EDIT),
    stored: "interrupted",
    asks: ["in_doubt refund"],
    effects: ["refund of 4000"],
  },
  external: {
    script: [deposit, calls("print", { item: "lease" })],
    stored: "paused",
    asks: ["external print"],
    effects: ["deposit", "lease"],
    replays: true,
  },
};
