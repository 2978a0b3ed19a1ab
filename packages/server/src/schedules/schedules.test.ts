import { schedule, workflow } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { expect, it, onTestFinished } from "vitest";
import { setUp } from "../../test/fixtures.js";

const slow = workflow({ name: "slow", run: (w) => w.sleep("work", "30h") });
const daily = schedule({ name: "daily", cron: "0 8 * * *", workflow: slow });
const other = schedule({ name: "daily.other", cron: "0 7 * * *", workflow: slow });
const day = (date: number): number => Date.UTC(2024, 2, date, 8);

it("lists a schedule's own times with those that were skipped or missed, and says that no worker keeps it", async () => {
  const store = memoryStore();
  const schedules = [daily, other];
  const { get } = await setUp({ store, schedules, recover: false });
  const [{ next, ...unkept }] = (await get("/schedules")).body.schedules;
  expect(unkept).toEqual({ name: "daily", cron: "0 8 * * *", timezone: "UTC", workflow: "slow", hasBegun: false });
  expect(next.map((time) => (time - next[0]) / 86_400_000)).toEqual([0, 1, 2]);
  expect(next[0]).toBeGreaterThan(Date.now());

  let now = 0;
  const runner = new Runner({ checkpoint: store, clock: { now: () => now } });
  onTestFinished(() => runner.close());
  for (now of [day(1), day(2), day(3), day(4) - 7_200_000, day(6)]) {
    const worker = runner.work({ schedules, everyMs: false });
    await worker.idle();
    await worker.close();
    await runner.runWorkflow(slow);
  }

  const first = (await get("/schedules/daily/times?limit=2")).body;
  expect(first.times).toMatchObject([
    { time: day(6), missedSince: day(4), session: { status: "waiting" } },
    { time: day(3), skipped: expect.stringContaining("was still waiting") },
  ]);
  const second = (await get(`/schedules/daily/times?cursor=${encodeURIComponent(first.cursor)}`)).body;
  expect(second).toEqual({ times: [{ time: day(2), session: expect.objectContaining({ status: "completed" }) }] });
  expect((await get("/schedules")).body.schedules[0]).toMatchObject({ hasBegun: true, overdueSince: day(7) });
  expect((await get("/schedules/weekly/times")).body.error.code).toBe("schedule_not_found");
});
