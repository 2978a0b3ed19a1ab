import { beforeAll, describe, expect, it } from "vitest";
import { hasRedis } from "../../packages/store-redis/test/redis-server.js";
import { runChaos } from "./chaos.js";
import { violationsOf } from "./check.js";

describe.runIf(hasRedis)("a fleet whose workers and Redis are killed and frozen", () => {
  let outcome = {};
  beforeAll(async () => {
    outcome = await runChaos({ seed: 1, sessions: 100, timeLimitMs: 180_000 });
  }, 240_000);

  it("ends every session completed or in doubt, repeats no effect and loses no commit", () => {
    expect(outcome.evidence.flatMap(violationsOf)).toEqual([]);
    expect(outcome.refusals).toEqual([]);
    expect(outcome.faults).toEqual({ kill: 4, freeze: 4, redis: 2 });
    expect(outcome.evidence.some(({ journal }) => journal.some(({ takeover }) => takeover))).toBe(true);
  });

  it.each([
    ["repeated the effect", ({ effects }) => effects.push(effects[0])],
    ["has a wrong result", ({ effects }) => effects.pop()],
    [
      "which was rejected",
      ({ steps, effects }) => Object.assign(steps[effects[0].step], { tool: "refund", approved: false }),
    ],
    ["lost committed record", ({ journal, acknowledged }) => journal.splice(acknowledged.at(-1).seq)],
    ["has no result", ({ journal }) => journal.splice(journal.findLastIndex(({ type }) => type === "tool_finished"))],
    ["was started twice", ({ journal }) => journal.push(journal[1])],
    ["ended as running", ({ session }) => Object.assign(session, { status: "running" })],
  ])('is checked by something that can say "%s"', (violation, spoil) => {
    const sound = outcome.evidence.find(({ session, effects }) => session.status === "completed" && effects.length > 0);
    const spoilt = structuredClone(sound);
    spoil(spoilt);
    expect(violationsOf(spoilt).join()).toContain(violation);
  });

  it("is found to lose commits when Redis has no persistence", { timeout: 120_000 }, async () => {
    const { evidence } = await runChaos({ seed: 1, sessions: 50, timeLimitMs: 60_000, persistent: false });
    expect(evidence.flatMap(violationsOf).join()).toContain("lost committed record");
  });
});
