import type { RunEvent } from "@nonoka/core";
import { z } from "zod";
import { requireSession } from "../access/session-ids.js";
import { describeError } from "../http/errors.js";
import { wholeNumber } from "../http/input.js";
import { type Frame, type Route, route } from "../http/route.js";
import type { Api } from "../options.js";
import { readRecords } from "./records.js";
import { record, sessionInfo } from "./schemas.js";

export function journalRoutes(api: Api): Route[] {
  return [
    route({
      name: "listRecords",
      method: "get",
      path: "/sessions/:id/records",
      summary: "Read a page of a session's journal, oldest first. The rest of it is not loaded.",
      query: z
        .strictObject({
          after: wholeNumber(-1).optional().describe("The page starts after this seq."),
          before: z
            .union([wholeNumber(0), z.literal("end")], 'It must be a seq, or "end"')
            .optional()
            .describe('The page ends before this seq. "end" gives the tail.'),
          limit: wholeNumber(1, 500).default(100),
        })
        .refine(({ after, before }) => after === undefined || before === undefined, {
          path: ["before"],
          message: "Give after or before, and not both",
        }),
      responses: { 200: ["A page.", z.object({ session: sessionInfo, records: z.array(record) })] },
      async handle({ caller, param, query: { after = -1, before, limit } }) {
        const session = await requireSession(api, caller, param("id"));
        const to = Math.min(session.length, before === "end" ? Infinity : (before ?? after + 1 + limit));
        const from = before === undefined ? after + 1 : Math.max(to - limit, 0);
        return { status: 200, json: { session, records: await readRecords(api, session.id, from, to) } };
      },
    }),

    route({
      name: "watchSession",
      method: "get",
      path: "/sessions/:id/events",
      summary: "Follow a session. A record's event id is its seq. Disconnecting never cancels the run.",
      query: z.strictObject({
        after: wholeNumber(-1).default(-1).describe("The seq of the last record seen. Last-Event-ID overrides it."),
        until: z.enum(["rest", "never"]).default("rest").describe("rest: end once the session is not running."),
      }),
      headers: z.object({ "last-event-id": wholeNumber(-1).optional() }),
      responses: {
        200: ["Records and live events.", "text/event-stream"],
        204: ["The session is at rest and has nothing new, so an EventSource stops reconnecting."],
      },
      async handle({ caller, param, query, headers, ended: signal, holdStream }) {
        const { id, status, length } = await requireSession(api, caller, param("id"));
        const after = headers["last-event-id"] ?? query.after;
        if (query.until === "rest" && status !== "running" && after >= length - 1) return { status: 204 };
        holdStream();
        const until = query.until === "rest" ? "rest" : "aborted";
        return {
          frames: framesOf(api.runner.watch(id, { owner: caller.owner, after, until, signal })),
          onError: (error) => ({ event: "failure", data: JSON.stringify({ error: describeError(error) }) }),
        };
      },
    }),

    route({
      name: "getTrace",
      method: "get",
      path: "/sessions/:id/trace",
      summary: "Give the whole session's trace, with credentials redacted.",
      responses: { 200: ["The trace.", z.looseObject({})] },
      async handle({ caller, param }) {
        const { id } = await requireSession(api, caller, param("id"));
        return { status: 200, json: await api.runner.getTrace(id, { owner: caller.owner }) };
      },
    }),
  ];
}

async function* framesOf(events: AsyncIterable<RunEvent>): AsyncGenerator<Frame> {
  for await (const event of events) yield { id: "seq" in event ? event.seq : undefined, data: JSON.stringify(event) };
}
