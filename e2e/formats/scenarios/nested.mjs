import { calls } from "@nonoka/testing";
import { kill } from "./faults.mjs";

const deposit = calls("pay", { item: "deposit" });
const askClerk = [calls("clerk", { task: "Settle up." })];
const order = { script: [calls("order", { item: "flat" })], stored: "interrupted", effects: ["deposit", "rent"] };

/** An extension that has an effect, asks the model, and then makes the given call. */
const closingWith = (name, args) => (tools) => ({
  extensions: [
    {
      name: "closing",
      async beforeFinalAnswer(ctx) {
        await ctx.callTool(tools.pay, { item: "deposit" });
        await ctx.generate({ prompt: "Write a note." });
        await ctx.callTool(tools[name], args);
      },
    },
  ],
});

export const nested = {
  "sub-agent-paused": {
    script: askClerk,
    clerk: [deposit, calls("refund", { cents: 700 })],
    stored: "paused",
    asks: ["approval refund"],
    effects: ["deposit", "refund of 700"],
    replays: true,
  },
  "sub-agent-killed": {
    script: askClerk,
    clerk: [deposit, calls("pay", { item: "rent" }), calls("pay", { item: "fee" })],
    faults: { "after rent": kill },
    stored: "interrupted",
    asks: ["in_doubt pay"],
    effects: ["deposit", "rent", "fee"],
  },
  "call-tool-killed-inside": { ...order, faults: { "after deposit": kill } },
  "call-tool-killed-between": { ...order, faults: { "between payments": kill } },
  "extension-paused": {
    options: closingWith("refund", { cents: 700 }),
    stored: "paused",
    asks: ["approval refund"],
    effects: ["deposit", "note", "refund of 700"],
  },
  "extension-killed": {
    options: closingWith("pay", { item: "rent" }),
    faults: { "after rent": kill },
    stored: "interrupted",
    asks: ["in_doubt pay"],
    effects: ["deposit", "note", "rent"],
  },
};
