import { calls } from "@nonoka/testing";
import { beBusy, dropLine, kill, killAtRecord } from "./faults.mjs";

const rentBy = (tool) => ({ script: [calls(tool, { item: "rent" })], effects: ["rent"] });
const killedAt = (point) => ({ faults: { [point]: kill }, stored: "interrupted" });

/** The first attempt lands, but its reply is lost. The second is refused, and the process dies before the third. */
const killedInBackoff = {
  ...rentBy("put"),
  async write({ runner, world, start }) {
    world.faults["after rent"] = () => {
      world.faults["before rent"] = beBusy;
      return dropLine();
    };
    killAtRecord(runner, ({ type }) => type === "tool_retrying" && world.requests().length === 2);
    await start();
  },
  stored: "interrupted",
};

async function cancelInDoubt({ runner, id, start }) {
  await start();
  await runner.cancel(id);
}

const unknown = { ...rentBy("pay"), faults: { "after rent": dropLine }, asks: ["in_doubt pay"] };

export const doubts = {
  "outcome-unknown": { ...unknown, stored: "paused" },
  "killed-before-effect": { ...rentBy("pay"), ...killedAt("before rent"), asks: ["in_doubt pay"] },
  "killed-after-effect": { ...rentBy("pay"), ...killedAt("after rent"), asks: ["in_doubt pay"] },
  "killed-in-idempotent": { ...rentBy("put"), ...killedAt("after rent"), asks: [] },
  "killed-in-recoverable": { ...rentBy("book"), ...killedAt("after rent"), asks: [] },
  // No `asks`: "not done" counts without a person only where the writer's process can be seen to be dead.
  "killed-in-recoverable-before-effect": { ...rentBy("book"), ...killedAt("before rent") },
  "killed-in-backoff": { ...killedInBackoff, asks: [] },
  // A version that forgot the first attempt would tell the model that nothing happened.
  "killed-in-backoff-still-busy": {
    ...killedInBackoff,
    laterFaults: { "before rent": beBusy },
    asks: ["in_doubt put"],
  },
  "cancelled-as-unknown": {
    ...unknown,
    write: cancelInDoubt,
    stored: "cancelled",
    goOn: ({ start }) => start("Try again."),
  },
  "repeat-pending": {
    ...unknown,
    async write(session) {
      await cancelInDoubt(session);
      await session.start("Try again.");
    },
    stored: "paused",
  },
};
