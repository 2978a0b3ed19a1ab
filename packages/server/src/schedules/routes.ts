import type { Schedule } from "@nonoka/core";
import { excerpt } from "@nonoka/core/internal";
import { z } from "zod";
import type { Principal } from "../access/callers.js";
import { HttpError } from "../http/errors.js";
import { wholeNumber } from "../http/input.js";
import { type Route, route, STAFF } from "../http/route.js";
import type { Api } from "../options.js";
import { pastTimes } from "./past-times.js";
import { pastTime, scheduleInfo } from "./schemas.js";

const NEXT_TIMES = 3;
/** A worker starts a time within about a second, so one that is this late has had no worker. */
const OVERDUE_MS = 60_000;

export function scheduleRoutes(api: Api): Route[] {
  const schedulesFor = ({ whose }: Principal): Schedule[] =>
    api.schedules.filter(({ tenant }) => whose.tenant === undefined || whose.tenant === (tenant ?? null));
  return [
    route({
      name: "listSchedules",
      method: "get",
      path: "/schedules",
      summary: "List the schedules of the caller's tenant, with their next times.",
      callers: STAFF,
      responses: { 200: ["The schedules.", z.object({ schedules: z.array(scheduleInfo) })] },
      async handle({ caller }) {
        const schedules = await Promise.all(schedulesFor(caller).map((each) => describe(api, each)));
        return { status: 200, json: { schedules } };
      },
    }),

    route({
      name: "listScheduleTimes",
      method: "get",
      path: "/schedules/:schedule/times",
      summary: "List a schedule's past times, newest first, with those that were skipped or missed.",
      callers: STAFF,
      query: z.strictObject({
        limit: wholeNumber(1, 100).default(20),
        cursor: z.string().optional().describe("From the page before. A page may be short, and still have one."),
      }),
      responses: { 200: ["A page.", z.object({ times: z.array(pastTime), cursor: z.string().optional() })] },
      async handle({ caller, param, query }) {
        const schedule = schedulesFor(caller).find(({ name }) => name === param("schedule"));
        if (schedule) return { status: 200, json: await pastTimes(api, schedule, query) };
        const message = `There is no schedule "${excerpt(param("schedule"), 100)}". GET /schedules lists them.`;
        throw new HttpError("schedule_not_found", message);
      },
    }),
  ];
}

async function describe({ runner }: Api, schedule: Schedule): Promise<z.infer<typeof scheduleInfo>> {
  const { name, cron, timezone, workflow, tenant } = schedule;
  const now = Date.now();
  const next: number[] = [];
  for (let time = schedule.next(now); time !== undefined && next.length < NEXT_TIMES; time = schedule.next(time))
    next.push(time);
  // A worker writes to this session when it first has the schedule, and at each of its times.
  const progress = await runner.describeSession(`schedule:${name}`, { tenant: tenant ?? null });
  const due = progress && schedule.next(progress.updatedAt);
  const overdueSince = due !== undefined && due < now - OVERDUE_MS ? due : undefined;
  return { name, cron, timezone, workflow: workflow.name, tenant, next, hasBegun: Boolean(progress), overdueSince };
}
