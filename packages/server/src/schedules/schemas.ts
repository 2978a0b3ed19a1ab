import { z } from "zod";
import { sessionInfo } from "../sessions/schemas.js";

export const scheduleInfo = z
  .object({
    name: z.string(),
    cron: z.string(),
    timezone: z.string(),
    workflow: z.string(),
    tenant: z.string().optional(),
    next: z.array(z.number()).describe("Its next three times, in milliseconds since 1970."),
    hasBegun: z.boolean().describe("A worker has had it. Until then, none of its times is run."),
    overdueSince: z.number().optional().describe("A time over a minute ago that no worker has started."),
  })
  .meta({ id: "Schedule" });

export const pastTime = z
  .object({
    time: z.number(),
    session: sessionInfo,
    skipped: z.string().optional().describe("Why it was not run."),
    missedSince: z.number().optional().describe("The times from this one up to `time` had no worker, and never ran."),
  })
  .meta({ id: "ScheduleTime" });
