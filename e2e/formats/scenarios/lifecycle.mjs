import { textOf } from "@nonoka/core";
import { calls, fails } from "@nonoka/testing";
import { kill } from "./faults.mjs";

const twoPayments = [calls("pay", { item: "deposit" }), calls("pay", { item: "rent" })];
const PAGES = 8;

/** Pays, reads until the history is compacted, and makes a last call. `byTurn` would lose count at the compaction. */
const compactedBefore = (lastCall) => ({
  options: () => ({ maxTurns: null, runtimeLimits: { maxContextTokens: 1600 } }),
  script({ messages }) {
    if (messages.length === 1) return calls("pay", { item: "deposit" });
    const last = textOf(messages.at(-1));
    if (last.includes("receipt for deposit")) return calls("read", { item: "page-1" });
    const page = Number(/^page-(\d+)/.exec(last)?.[1]);
    if (!page) return "Done.";
    return page < PAGES ? calls("read", { item: `page-${page + 1}` }) : lastCall;
  },
  hasSnapshot: true,
});

export const lifecycle = {
  // To go on would be to pay the rent for a flat whose deposit has been taken back.
  compensated: {
    script: twoPayments,
    options: ({ pay }) => ({
      extensions: [
        {
          name: "undo",
          async afterRun(ctx) {
            if (ctx.termination) await ctx.callTool(pay, { item: "deposit back" });
          },
        },
      ],
    }),
    async write({ world, start }) {
      world.faults.model = () => world.effects().length > 0 && Promise.reject(fails("The model is down."));
      await start();
    },
    stored: "failed",
    ends: "failed",
    runsNothing: true,
    effects: ["deposit", "deposit back"],
  },
  "compacted-paused": {
    ...compactedBefore(calls("refund", { cents: 700 })),
    stored: "paused",
    asks: ["approval refund"],
    effects: ["deposit", "refund of 700"],
  },
  "compacted-killed": {
    ...compactedBefore(calls("pay", { item: "rent" })),
    faults: { "after rent": kill },
    stored: "interrupted",
    asks: ["in_doubt pay"],
    effects: ["deposit", "rent"],
  },
  // The fork is taken between the two payments, and the original then pays the rent.
  fork: {
    script: twoPayments,
    async write({ runner, world, id, start }) {
      world.faults.model = () => world.effects().length === 1 && runner.fork("fork-original", { sessionId: id });
      await start("Go.", { sessionId: "fork-original" });
    },
    stored: "paused",
    asks: ["in_doubt pay"],
    effects: ["deposit", "rent"],
  },
  "cancel-unseen": {
    script: twoPayments,
    async write({ otherRunner, world, id, start }) {
      world.faults["after deposit"] = () => otherRunner.cancel(id).then(kill);
      await start();
    },
    stored: "interrupted",
    ends: "cancelled",
    runsNothing: true,
    effects: ["deposit"],
  },
  "completed-request": {
    script: twoPayments,
    write: ({ start }) => start("Go.", { requestId: "first" }),
    stored: "completed",
    goOn: ({ start }) => start("Go.", { requestId: "first" }),
    runsNothing: true,
    effects: ["deposit", "rent"],
    replays: true,
  },
};
