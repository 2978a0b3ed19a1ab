import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Runner } from "@nonoka/runtime";
import { describe, expect, it, onTestFinished } from "vitest";
import { hasRedis, startRedis } from "../../packages/store-redis/test/redis-server.js";
import { Dice } from "../simulation/dice.js";
import { Fleet } from "./fleet.js";
import { openStore } from "./store.mjs";
import { CRONS, START, TIMES } from "./times.js";
import { hasCaught, POINTS, setTrap } from "./traps.mjs";

const SEED = Number(process.env.SEED ?? 1);
const WORKERS = 8;
/** A killed worker can keep a session for this long. */
const LEASE_MS = 500;
/** Only a hang should reach these, however loaded the machine is. */
const PATIENCE_MS = 90_000;
const TIMEOUT_MS = 600_000;

const iso = (time) => time && new Date(time).toISOString();
const RUNS = Object.entries(TIMES).flatMap(([name, times]) =>
  times.map(({ at, missedSince }) => ({ id: `${name}@${iso(at)}`, name, at: iso(at), missedSince: iso(missedSince) })),
);
const IDS = RUNS.map(({ id }) => id).sort();

/** Takes the clock through every time. Each stop of the clock kills one worker at a trap, and then one more. */
async function runFleet(redisUrl) {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-schedules-"));
  const dice = new Dice(SEED, redisUrl ? 1 : 0);
  function setClock(time) {
    writeFileSync(join(folder, "next"), time);
    renameSync(join(folder, "next"), join(folder, "clock"));
  }
  setClock(START);
  writeFileSync(join(folder, "ledger"), "");
  const runner = new Runner({ checkpoint: await openStore(folder, redisUrl) });
  const fleet = new Fleet(WORKERS, { folder, crons: CRONS, redisUrl, leaseMs: LEASE_MS });
  onTestFinished(async () => {
    await fleet.stop();
    await runner.close();
    rmSync(folder, { recursive: true, force: true });
  });

  async function until(what, isMet) {
    for (const deadline = performance.now() + PATIENCE_MS; !(await isMet()); await sleep(10)) {
      if (fleet.deaths.some(({ signal }) => signal !== "SIGKILL")) throw new Error("A worker has crashed by itself.");
      if (performance.now() > deadline) throw new Error(`With seed ${SEED}, this never came: ${what}.`);
    }
  }
  const statusOf = async (id) => (await runner.describeSession(id))?.status;

  // A schedule begins when a worker first has it, so the clock stands still until then.
  for (const name of Object.keys(CRONS)) await until(`schedule ${name}`, () => statusOf(`schedule:${name}`));

  // Points are drawn as from a deck of cards, so that every seed covers them all.
  const deck = [];
  function drawPoint() {
    if (deck.length === 0) deck.push(...POINTS);
    return deck.splice(dice.between(0, deck.length - 1), 1)[0];
  }
  const caughtAt = [];
  for (const time of new Set(RUNS.map(({ at }) => at).sort())) {
    await until("a whole fleet", () => fleet.ready.length === WORKERS);
    const due = RUNS.filter(({ at }) => at === time);
    // One trap at a time: a death at one could come between another's write and the point after it.
    const [trapped, point] = [dice.pick(due), drawPoint()];
    const earlierDeaths = fleet.deaths.length;
    setTrap(folder, point, trapped.name);
    setClock(time);

    const isCaught = ({ pid }) => hasCaught(folder, point, trapped.name, pid);
    await until(`a death ${point} of ${trapped.id}`, () => fleet.deaths.slice(earlierDeaths).some(isCaught));
    caughtAt.push(point);
    // This kill comes from outside, at any instruction, while the others take over. The delay only picks its moment.
    await sleep(dice.between(0, 60));
    await fleet.kill(dice.pick(fleet.ready));

    // The clock waits for each run, so no time has cause to be skipped.
    for (const { id } of due)
      await until(`the end of ${id}`, async () => ![undefined, "waiting", "running"].includes(await statusOf(id)));
  }
  await fleet.stop();

  const ledger = readFileSync(join(folder, "ledger"), "utf8").trim().split("\n");
  return { sessions: await sessionsOf(runner), ledger, caughtAt, kills: fleet.deaths.length };
}

async function sessionsOf(runner) {
  const { sessions } = await runner.listSessions({ agent: "job", limit: 1000 });
  const found = {};
  for (const { id, status } of sessions) {
    const records = [];
    for await (const record of runner.watch(id, { until: "now" })) records.push(record);
    const starts = records.filter(({ type }) => type === "run_started").length;
    const takeovers = records.filter(({ takeover }) => takeover).length;
    found[id] = { status, starts, takeovers, metadata: (await runner.getSession(id)).metadata };
  }
  return found;
}

function expectEachTimeOnce({ sessions, ledger, caughtAt, kills }) {
  const expected = RUNS.map(({ id, name, at, missedSince }) => [
    id,
    {
      status: "completed",
      starts: 1,
      takeovers: expect.any(Number),
      metadata: { schedule: name, time: at, missedSince },
    },
  ]);
  expect(sessions).toEqual(Object.fromEntries(expected));

  // A step that was interrupted runs again under the same key. A second start would have another.
  const idOf = (line) => line.split(" ")[0];
  expect([...new Set(ledger)].map(idOf).sort()).toEqual(IDS);
  for (const id of IDS)
    expect(ledger.filter((line) => idOf(line) === id).length, id).toBeLessThanOrEqual(1 + sessions[id].takeovers);

  expect(new Set(caughtAt)).toEqual(new Set(POINTS));
  expect(kills).toBe(2 * new Set(RUNS.map(({ at }) => at)).size);
}

describe("eight workers that are killed at random start each time once, across both of Oslo's clock changes", () => {
  it("on SQLite", { timeout: TIMEOUT_MS }, async () => {
    expectEachTimeOnce(await runFleet());
  });

  it.runIf(hasRedis)("on Redis", { timeout: TIMEOUT_MS }, async () => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());

    expectEachTimeOnce(await runFleet(redis.url));
  });
});
