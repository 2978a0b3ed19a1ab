import { image, NonokaError } from "@nonoka/core";
import { byTurn, calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { agentWith, recordsOf, setUp, spy } from "../../test/kit.js";
import { memoryStore } from "../index.js";

const picture = image({ data: Buffer.alloc(20_000), mediaType: "image/png" });
const READERS = {
  "an extension's evidence": {
    extensions: [{ name: "e", beforeFinalAnswer: async (ctx) => void (await ctx.evidence()) }],
  },
  "afterRun's evidence": { extensions: [{ name: "e", afterRun: async (ctx) => void (await ctx.evidence()) }] },
  "an image for the model": { result: picture },
};

/** Its reads fail `outage.left` more times. */
function flaky() {
  const store = memoryStore();
  const outage = { left: 0 };
  const failing =
    (name) =>
    (...args) =>
      outage.left-- > 0 ? Promise.reject(new NonokaError("store_unavailable", "Down.")) : store[name](...args);
  return {
    outage,
    checkpoint: {
      ...store,
      read: failing("read"),
      readBlob: failing("readBlob"),
      readSnapshot: failing("readSnapshot"),
    },
  };
}

describe.each(Object.entries(READERS))("an outage while reading %s", (_, { result = "ok", ...options }) => {
  async function run(failures, writeRetryMs) {
    const { outage, checkpoint } = flaky();
    const log = [];
    const pay = spy("pay", log, { run: () => Object.assign(outage, { left: failures }) && result });
    const agent = agentWith({ tools: [pay], ...options });
    const { runner } = setUp(byTurn([calls("pay"), "Done."]), { checkpoint, writeRetryMs });
    const ending = await runner.runReact(agent, "Go", { sessionId: "s" }).catch((error) => error);
    return { ending, runner, agent, outage, log };
  }

  it("is waited out", async () => {
    const { ending, outage } = await run(3, 30_000);
    expect([ending.status, outage.left < 0]).toEqual(["completed", true]);
  });

  it("leaves the run interrupted, and not failed, if it lasts", async () => {
    const { ending, runner, agent, outage, log } = await run(Infinity, 20);
    expect([ending.code, (await runner.describeSession("s")).interrupted]).toEqual(["store_unavailable", true]);
    outage.left = 0;
    expect([(await runner.resume(agent, "s", { onlyIfInterrupted: true })).status, log]).toEqual([
      "completed",
      ["pay"],
    ]);
  });
});

it("waits an outage out to load, show, trace, fork or watch a session", async () => {
  const { outage, checkpoint } = flaky();
  const { runner } = setUp(["Done."], { checkpoint });
  await runner.runReact(agentWith(), "Go", { sessionId: "s" });
  const uses = [
    () => runner.resume(agentWith(), "s"),
    () => runner.getSession("s"),
    () => runner.getTrace("s"),
    () => runner.fork("s"),
  ];
  for (const use of [...uses, () => recordsOf(runner, "s")]) {
    outage.left = 2;
    expect([Boolean(await use()), outage.left < 0]).toEqual([true, true]);
  }
});
