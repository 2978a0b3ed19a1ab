import type { SessionInfo, WatchOptions } from "@nonoka/runtime";
import { z } from "zod";
import { requireSession } from "../access/session-ids.js";
import { Audience } from "../customers/audience.js";
import { CustomerEvents } from "../customers/customer-events.js";
import { describeError } from "../http/errors.js";
import { wholeNumber } from "../http/input.js";
import { EVERYONE, type Frame, type Route, route, STAFF } from "../http/route.js";
import type { Api } from "../options.js";
import { findLast, pageOf, recordsOf, startsRun, watch } from "./records.js";
import { record, sessionInfo } from "./schemas.js";

export function journalRoutes(api: Api): Route[] {
  return [
    route({
      name: "listRecords",
      method: "get",
      path: "/sessions/:id/records",
      summary: "Read a page of a session's journal, oldest first. A page of large records has fewer than the limit.",
      callers: STAFF,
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
      async handle({ caller, param, query: { after = -1, before, limit }, inTurn }) {
        const session = await requireSession(api, caller, param("id"));
        const to = Math.min(session.length, before === "end" ? Infinity : (before ?? after + 1 + limit));
        const from = before === undefined ? after + 1 : Math.max(to - limit, 0);
        const end = before === undefined ? "first" : "last";
        const records = await inTurn(() => pageOf(recordsOf(api, session, from, to), end));
        return { status: 200, json: { session, records } };
      },
    }),

    route({
      name: "watchSession",
      method: "get",
      path: "/sessions/:id/events",
      summary: "Follow a session. A record's event id is its seq. Disconnecting never cancels the run.",
      callers: EVERYONE,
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
        const session = await requireSession(api, caller, param("id"));
        const { status, length } = session;
        const after = headers["last-event-id"] ?? query.after;
        if (query.until === "rest" && status !== "running" && after >= length - 1) return { status: 204 };
        holdStream();
        const until = query.until === "rest" ? "rest" : "aborted";
        return {
          frames: framesOf(api, new Audience(api, caller, session), session, { after, until, signal }),
          onError: (error) => ({ event: "failure", data: JSON.stringify({ error: describeError(error) }) }),
        };
      },
    }),

    route({
      name: "getTrace",
      method: "get",
      path: "/sessions/:id/trace",
      summary: "Give the session's trace, with credentials redacted.",
      callers: STAFF,
      query: z.strictObject({ from: wholeNumber(0).optional().describe("The page before's next.") }),
      responses: { 200: ["The trace. It has next if more spans follow.", z.looseObject({})] },
      async handle({ caller, param, query: { from } }) {
        const { id } = await requireSession(api, caller, param("id"));
        return { status: 200, json: await api.runner.getTrace(id, { ...caller.whose, from }) };
      },
    }),
    route({
      name: "getMedia",
      method: "get",
      path: "/sessions/:id/media/:media",
      summary: "Give the bytes of an image or a file, by the stored.id that a message or an event has for it.",
      // An id holds a digest of the bytes, so a customer can ask only for those that they have been shown.
      callers: EVERYONE,
      responses: { 200: ["The bytes. Their type is the part's mediaType.", "application/octet-stream"] },
      async handle({ caller, param, holdStream }) {
        const { id } = await requireSession(api, caller, param("id"));
        holdStream();
        return { bytes: await api.runner.readMedia(id, param("media"), caller.whose) };
      },
    }),
  ];
}

async function* framesOf(
  api: Api,
  audience: Audience,
  session: SessionInfo,
  options: WatchOptions & { after: number },
): AsyncGenerator<Frame> {
  const customer = audience.isStaff ? undefined : new CustomerEvents(audience);
  // What a customer may see of a record depends on those before it in its run.
  const start = customer ? await findLast(api, session, Math.min(options.after + 1, session.length), startsRun) : -1;
  if (start >= 0) for await (const record of recordsOf(api, session, start, options.after + 1)) customer?.add(record);
  for await (const given of watch(api, session, options)) {
    for (const event of customer?.add(given) ?? [given])
      yield { id: "seq" in event ? event.seq : undefined, data: JSON.stringify(event) };
  }
}
