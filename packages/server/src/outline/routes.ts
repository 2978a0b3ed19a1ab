import { excerpt } from "@nonoka/core/internal";
import { z } from "zod";
import { requireSession } from "../access/session-ids.js";
import { HttpError } from "../http/errors.js";
import { wholeNumber } from "../http/input.js";
import { type Call, type Route, route, STAFF } from "../http/route.js";
import type { Api } from "../options.js";
import { recordsOf } from "../sessions/records.js";
import type { Entry, Outline } from "./outline.js";
import { Outlines } from "./outlines.js";
import { overviewOf } from "./overview.js";
import { graphOf, isPlan, readPlan } from "./plans.js";
import { RowReader } from "./rows.js";
import { outlinePage, overview, planGraph, planStep } from "./schemas.js";
import { search } from "./search.js";
import { wholeDetails } from "./whole-details.js";

const MAX_FOUND = 10_000;

const rowId = z.string().min(1);
const planRun = rowId.optional().describe("The id of the run's row. The latest plan by default.");

/** A session as a list of rows, for a page that shows one of any length. */
export function outlineRoutes(api: Api): Route[] {
  const outlines = new Outlines(api);
  async function open({ caller, param }: Pick<Call, "caller" | "param">) {
    const session = await requireSession(api, caller, param("id"));
    const outline = await outlines.of(session);
    return { session, outline, reader: new RowReader(outline, session) };
  }

  return [
    route({
      name: "getOutline",
      method: "get",
      path: "/sessions/:id/outline",
      summary: "Give some of a session's rows: its spans in reading order, each as the whole journal has it.",
      callers: STAFF,
      query: z.strictObject({
        row: rowId.optional().describe("The page has this row in its middle."),
        index: wholeNumber(0)
          .optional()
          .describe("The same by position, if there is no such row. Else it is the last."),
        limit: wholeNumber(1, 500).default(100),
      }),
      responses: { 200: ["A page.", outlinePage] },
      async handle(call) {
        const { outline, reader } = await open(call);
        const { row = "", index = Infinity, limit } = call.query;
        const { rows, length } = outline;
        const entry = outline.find(row);
        const middle = entry ? outline.indexOf(entry) : index;
        const from = Math.max(Math.min(middle - Math.floor(limit / 2), rows.length - limit), 0);
        const entries = rows.slice(from, from + limit);
        const page = { rows: entries.map((each) => reader.describe(each)), axis: reader.axisOf(entries) };
        return { status: 200, json: { length, total: rows.length, from, ...page } };
      },
    }),

    route({
      name: "getOverview",
      method: "get",
      path: "/sessions/:id/outline/overview",
      summary: "Give a session's plans, its last failure, what its steps wait for and its undelivered messages.",
      callers: STAFF,
      responses: { 200: ["The overview.", overview] },
      async handle(call) {
        const { session, outline, reader } = await open(call);
        const unread = await api.runner.unreadMessages(session.id, call.caller.whose);
        return { status: 200, json: overviewOf(outline, reader, unread) };
      },
    }),

    route({
      name: "getRowDetails",
      method: "get",
      path: "/sessions/:id/outline/details",
      summary: "Give one row's details, with nothing cut.",
      callers: STAFF,
      query: z.strictObject({ row: rowId }),
      responses: { 200: ["The details.", z.object({ details: z.looseObject({}) })] },
      async handle(call) {
        const { session, outline } = await open(call);
        const entry = requireRow(outline, call.query.row, "row");
        return { status: 200, json: { details: await call.inTurn(() => wholeDetails(api, session, entry)) } };
      },
    }),

    route({
      name: "searchSession",
      method: "get",
      path: "/sessions/:id/outline/search",
      summary: "Find the rows that hold a text, in any letter case. It reads the whole journal.",
      callers: STAFF,
      query: z.strictObject({ text: z.string().trim().min(1).max(500) }),
      responses: { 200: ["The ids of the first 10,000.", z.object({ total: z.int(), rows: z.array(z.string()) })] },
      async handle(call) {
        const { session, outline } = await open(call);
        call.holdStream();
        const found = await search(outline, recordsOf(api, session, 0, outline.length), call.query.text, call.ended);
        const rows = found.slice(0, MAX_FOUND).map(({ span }) => span.id);
        return { status: 200, json: { total: found.length, rows } };
      },
    }),

    route({
      name: "getPlan",
      method: "get",
      path: "/sessions/:id/outline/plan",
      summary: "Give the graph of one of a session's plans, with each step's status.",
      callers: STAFF,
      query: z.strictObject({ run: planRun }),
      responses: { 200: ["The steps, in layers.", planGraph] },
      async handle(call) {
        const { session, outline, reader } = await open(call);
        const run = requirePlan(outline, call.query.run);
        return { status: 200, json: { layers: graphOf(await readPlan(api, session, run), run, reader) } };
      },
    }),

    route({
      name: "getPlanStep",
      method: "get",
      path: "/sessions/:id/outline/step",
      summary: "Give a step's arguments as they were planned, and its latest call.",
      callers: STAFF,
      query: z.strictObject({ run: planRun, step: z.string().min(1) }),
      responses: { 200: ["The step.", planStep] },
      async handle(call) {
        const { session, outline, reader } = await open(call);
        const run = requirePlan(outline, call.query.run);
        const planned = (await readPlan(api, session, run)).node(call.query.step).step.args;
        const latest = run.children.findLast(({ span }) => span.details.step === call.query.step);
        return { status: 200, json: { planned, call: latest && reader.describe(latest) } };
      },
    }),
  ];
}

function requireRow(outline: Outline, id: string, field: string): Entry {
  const entry = outline.find(id);
  if (entry) return entry;
  const message = `This session has no row ${JSON.stringify(excerpt(id, 200))}. Take an id from its outline.`;
  throw new HttpError("invalid_argument", message, { field });
}

function requirePlan(outline: Outline, id: string | undefined): Entry {
  const run = id === undefined ? outline.runs.findLast(isPlan) : requireRow(outline, id, "run");
  if (run) return run;
  throw new HttpError("invalid_argument", "This session has run no plan.");
}
