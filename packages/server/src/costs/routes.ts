import { z } from "zod";
import { isWithin } from "../access/permissions.js";
import { wholeNumber } from "../http/input.js";
import { type Route, route, STAFF } from "../http/route.js";
import type { Api } from "../options.js";
import { usage } from "../sessions/schemas.js";
import { scanCosts } from "./scan.js";
import { isTimeZone } from "./tally.js";

const costs = z
  .object({
    rows: z.array(z.object({ day: z.iso.date(), agent: z.string(), model: z.string(), usage })),
    sessions: z.int().describe("How many sessions this page has gone through."),
    unreadable: z.int().describe("How many of those could not be read in full."),
    cursor: z.string().optional().describe("Present if there is more to add."),
  })
  .meta({ id: "Costs" });

export function costRoutes(api: Api): Route[] {
  return [
    route({
      name: "listCosts",
      method: "get",
      path: "/costs",
      summary: "Sum the model calls by day, agent and model. Each page covers some of the sessions: add the pages up.",
      callers: STAFF,
      query: z.strictObject({
        from: wholeNumber(0).describe("Calls before this time, in milliseconds since 1970, are left out."),
        timezone: z
          .string()
          .refine(isTimeZone, 'It must be an IANA name such as "Europe/Oslo"')
          .default("UTC")
          .describe("In which the days are counted."),
        tenant: z.string().min(1).optional(),
        cursor: z.string().optional().describe("From the page before."),
      }),
      responses: { 200: ["A page.", costs] },
      async handle({ caller, query: { from, timezone, cursor, ...asked }, inTurn }) {
        if (!isWithin(caller.whose, asked)) return { status: 200, json: { rows: [], sessions: 0, unreadable: 0 } };
        const whose = { ...asked, ...caller.whose };
        return { status: 200, json: await inTurn(() => scanCosts(api, whose, { from, timezone, cursor })) };
      },
    }),
  ];
}
