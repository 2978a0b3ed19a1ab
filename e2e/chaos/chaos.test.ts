import { beforeAll, describe, expect, it } from "vitest";
import { hasPostgres } from "../../packages/store-postgres/test/postgres-server.js";
import { hasRedis } from "../../packages/store-redis/test/redis-server.js";
import { runChaos } from "./chaos.js";
import { violationsOf } from "./check.js";

function expectGuarantees({ evidence, refusals, faults }) {
  expect(evidence.flatMap(violationsOf)).toEqual([]);
  expect(refusals).toEqual([]);
  expect(Math.min(faults.kill, faults.freeze, faults.store)).toBeGreaterThan(0);
  const records = evidence.flatMap(({ journal }) => journal);
  expect(records.some(({ takeover }) => takeover)).toBe(true);
  expect(records.some(({ kind }) => kind === "timer")).toBe(true);
}

describe.runIf(hasPostgres)("a fleet whose workers and Postgres are killed and frozen", { timeout: 240_000 }, () => {
  const options = { seed: 1, sessions: 50, timeLimitMs: 180_000, store: "postgres" };

  it("ends every session completed or in doubt, repeats no effect and loses no commit", async () => {
    expectGuarantees(await runChaos(options));
  });

  it("completes every session with transactional tools, and has each effect once", async () => {
    const outcome = await runChaos({ ...options, transactional: true });
    expectGuarantees(outcome);
    expect(outcome.evidence.map(({ session }) => session.status)).toEqual(Array(50).fill("completed"));
  });
});

describe.runIf(hasRedis)("a fleet whose workers and Redis are killed and frozen", () => {
  let outcome = {};
  beforeAll(async () => {
    outcome = await runChaos({ seed: 1, sessions: 100, timeLimitMs: 180_000, store: "redis" });
  }, 240_000);

  it("ends every session completed or in doubt, repeats no effect and loses no commit", () => {
    expectGuarantees(outcome);
  });

  it.each([
    ["repeated the effect", ({ effects }) => effects.push(effects[0])],
    ["has a wrong result", ({ effects }) => effects.pop()],
    [
      "which was rejected",
      ({ steps, effects }) => Object.assign(steps[effects[0].step], { tool: "refund", approved: false }),
    ],
    ["lost committed record", ({ journal, acknowledged }) => journal.splice(acknowledged.at(-1).seq)],
    ["has no result", ({ journal }) => journal.splice(journal.findIndex(({ type }) => type === "tool_finished"))],
    [
      "woke early",
      ({ journal }) =>
        Object.assign(
          journal.find(({ kind }) => kind === "timer"),
          { until: Infinity },
        ),
    ],
    [
      "ended as paused",
      (spoilt) =>
        Object.assign(spoilt, { mayBeInDoubt: false, session: { status: "paused", pending: [{ kind: "in_doubt" }] } }),
    ],
    ["was started twice", ({ journal }) => journal.push(journal[1])],
    ["ended as running", ({ session }) => Object.assign(session, { status: "running" })],
  ])('is checked by something that can say "%s"', (violation, spoil) => {
    const sound = outcome.evidence.find(
      ({ session, effects }) => session.status === "completed" && session.agent === "fulfil" && effects.length > 0,
    );
    const spoilt = structuredClone(sound);
    spoil(spoilt);
    expect(violationsOf(spoilt).join()).toContain(violation);
  });

  it("is found to lose commits when Redis has no persistence", { timeout: 120_000 }, async () => {
    const { evidence } = await runChaos({
      seed: 1,
      sessions: 50,
      timeLimitMs: 60_000,
      store: "redis",
      persistent: false,
    });
    expect(evidence.flatMap(violationsOf).join()).toContain("lost committed record");
  });
});
