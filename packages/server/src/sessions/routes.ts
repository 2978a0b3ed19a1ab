import { z } from "zod";
import { locate, notFound, requireSession } from "../access/session-ids.js";
import { wholeNumber } from "../http/input.js";
import { type Route, route } from "../http/route.js";
import type { Api } from "../options.js";
import { chosenId, runStatus, sessionInfo, sessionView } from "./schemas.js";

export function sessionRoutes(api: Api): Route[] {
  const { runner } = api;
  return [
    route({
      name: "listSessions",
      method: "get",
      path: "/sessions",
      summary: "List sessions, newest first.",
      query: z.strictObject({
        status: z.enum([...runStatus.options, "interrupted"]).optional(),
        agent: z.string().min(1).optional(),
        owner: z.string().min(1).optional().describe("Only an operator can list another's sessions."),
        limit: wholeNumber(1, 1000).optional().describe("50 by default."),
        cursor: z.string().optional().describe("From the page before."),
      }),
      responses: { 200: ["A page.", z.object({ sessions: z.array(sessionInfo), cursor: z.string().optional() })] },
      async handle({ caller, query }) {
        const owner = caller.owner ?? query.owner;
        if (query.owner !== undefined && query.owner !== owner) return { status: 200, json: { sessions: [] } };
        return { status: 200, json: await runner.listSessions({ ...query, owner }) };
      },
    }),

    route({
      name: "getSession",
      method: "get",
      path: "/sessions/:id",
      summary: "Show a session as it stands, with its pending calls.",
      query: z.strictObject({ messages: z.stringbool().default(false).describe("Adds the whole conversation.") }),
      responses: { 200: ["The session.", sessionView] },
      async handle({ caller, param, query: { messages } }) {
        const { id } = await requireSession(api, caller, param("id"));
        const view = await runner.getSession(id, { owner: caller.owner, messages });
        if (!view) throw notFound(id);
        return { status: 200, json: { ...view, messages: messages ? view.messages : undefined } };
      },
    }),

    route({
      name: "cancelSession",
      method: "post",
      path: "/sessions/:id/cancel",
      summary: "Cancel a session's run, whichever process holds it.",
      body: z.strictObject({}),
      responses: {
        200: [
          "A run that was already over keeps its status.",
          z.object({ sessionId: z.string(), status: z.enum(["cancelling", "cancelled", "completed", "failed"]) }),
        ],
      },
      async handle({ caller, param }) {
        const { id } = await requireSession(api, caller, param("id"));
        return { status: 200, json: { sessionId: id, status: await runner.cancel(id, { owner: caller.owner }) } };
      },
    }),

    route({
      name: "forkSession",
      method: "post",
      path: "/sessions/:id/fork",
      summary: "Copy a session up to a point where no call is open.",
      body: z.strictObject({
        at: z.int().min(0).optional().describe("The seq of the last record to copy."),
        sessionId: chosenId.optional().describe("The copy's id."),
      }),
      responses: { 201: ["The copy.", z.object({ sessionId: z.string() })] },
      async handle({ caller, param, body: { at, sessionId: chosen } }) {
        const { id } = await requireSession(api, caller, param("id"));
        const sessionId = chosen && (await locate(api, caller, chosen)).id;
        return { status: 201, json: { sessionId: await runner.fork(id, { owner: caller.owner, at, sessionId }) } };
      },
    }),

    route({
      name: "deleteSession",
      method: "delete",
      path: "/sessions/:id",
      summary: "Delete a session that no process holds.",
      responses: { 204: ["It is gone."] },
      async handle({ caller, param }) {
        const { id } = await requireSession(api, caller, param("id"));
        await runner.deleteSession(id, { owner: caller.owner });
        return { status: 204 };
      },
    }),
  ];
}
