import { z } from "zod";
import { assertMaySteer, isWithin, seesSessionsOf } from "../access/permissions.js";
import { locate, notFound, requireSession } from "../access/session-ids.js";
import { Audience } from "../customers/audience.js";
import { customerMessages } from "../customers/customer-messages.js";
import { infoFor, viewFor } from "../customers/customer-views.js";
import { HttpError } from "../http/errors.js";
import { wholeNumber } from "../http/input.js";
import { EVERYONE, type Route, route, STAFF } from "../http/route.js";
import type { Api } from "../options.js";
import { idempotencyKey } from "../runs/schemas.js";
import { forksOnce } from "./fork-once.js";
import { listBetween } from "./list-between.js";
import { chosenId, runStatus, sessionInfo, sessionView } from "./schemas.js";

export function sessionRoutes(api: Api): Route[] {
  const { runner } = api;
  const forkOnce = forksOnce(runner);
  return [
    route({
      name: "listSessions",
      method: "get",
      path: "/sessions",
      summary: "List sessions, newest first.",
      callers: EVERYONE,
      query: z.strictObject({
        status: z.enum([...runStatus.options, "interrupted"]).optional(),
        agent: z.string().min(1).optional(),
        owner: z.string().min(1).optional(),
        tenant: z.string().min(1).optional(),
        createdFrom: wholeNumber(0).optional().describe("In milliseconds since 1970."),
        createdBefore: wholeNumber(0).optional().describe("A page may then be empty, and still have a cursor."),
        limit: wholeNumber(1, 1000).optional().describe("50 by default."),
        cursor: z.string().optional().describe("From the page before."),
      }),
      responses: { 200: ["A page.", z.object({ sessions: z.array(sessionInfo), cursor: z.string().optional() })] },
      async handle({ caller, query }) {
        if (!isWithin(caller.whose, query)) return { status: 200, json: { sessions: [] } };
        const page = await listBetween(runner, { ...query, ...caller.whose });
        if (caller.kind !== "customer") return { status: 200, json: page };
        const sessions = page.sessions.filter(({ agent }) => seesSessionsOf(api, caller, agent)).map(infoFor);
        return { status: 200, json: { sessions, cursor: page.cursor } };
      },
    }),

    route({
      name: "getSession",
      method: "get",
      path: "/sessions/:id",
      summary: "Show a session as it stands, with its pending calls.",
      callers: EVERYONE,
      query: z.strictObject({
        messages: z.stringbool().default(false).describe("Adds the conversation, or its last 4 MB."),
        before: wholeNumber(0).optional().describe("A page's earlierMessages, to get the messages before that page."),
      }),
      responses: { 200: ["The session.", sessionView] },
      async handle({ caller, param, query: { messages, before }, inTurn }) {
        const session = await requireSession(api, caller, param("id"));
        const audience = new Audience(api, caller, session);
        const wanted = messages && audience.isStaff && { before };
        const view = await runner.getSession(session.id, { ...caller.whose, messages: wanted });
        if (!view) throw notFound(session.id);
        if (audience.isStaff) return { status: 200, json: { ...view, messages: messages ? view.messages : undefined } };
        const upToView = { ...session, length: view.length };
        const page = messages && (await inTurn(() => customerMessages(api, audience, upToView, before)));
        return { status: 200, json: { ...viewFor(audience, view), ...page } };
      },
    }),

    route({
      name: "cancelSession",
      method: "post",
      path: "/sessions/:id/cancel",
      summary: "Cancel a session's run, whichever process holds it.",
      callers: EVERYONE,
      body: z.strictObject({}),
      responses: {
        200: [
          "A run that was already over keeps its status.",
          z.object({ sessionId: z.string(), status: z.enum(["cancelling", "cancelled", "completed", "failed"]) }),
        ],
      },
      async handle({ caller, param }) {
        const { id, paradigm } = await requireSession(api, caller, param("id"));
        assertMaySteer(caller, { paradigm });
        return { status: 200, json: { sessionId: id, status: await runner.cancel(id, caller.whose) } };
      },
    }),

    route({
      name: "forkSession",
      method: "post",
      path: "/sessions/:id/fork",
      summary: "Copy a session up to a point where no call is open.",
      callers: STAFF,
      headers: idempotencyKey,
      body: z.strictObject({
        at: z.int().min(0).optional().describe("The seq of the last record to copy."),
        sessionId: chosenId.optional().describe("The copy's id."),
      }),
      responses: { 201: ["The copy.", z.object({ sessionId: z.string() })] },
      async handle({ caller, param, headers, body: { at, sessionId: chosen } }) {
        const { id } = await requireSession(api, caller, param("id"));
        const sessionId = chosen && (await locate(api, caller, chosen)).id;
        const requestId = headers["idempotency-key"];
        const copy = requestId
          ? forkOnce(caller, id, { at, sessionId, requestId })
          : runner.fork(id, { ...caller.whose, at, sessionId });
        return { status: 201, json: { sessionId: await copy } };
      },
    }),

    route({
      name: "deleteSession",
      method: "delete",
      path: "/sessions/:id",
      summary: "Delete a session that no process holds.",
      callers: STAFF,
      responses: { 204: ["It is gone."] },
      async handle({ caller, param }) {
        const { id } = await requireSession(api, caller, param("id"));
        await runner.deleteSession(id, caller.whose);
        return { status: 204 };
      },
    }),

    route({
      name: "eraseOwner",
      method: "delete",
      path: "/owners/:owner",
      summary: "Erase an owner's sessions, forks, memories and queued jobs. Runs under way are cancelled first.",
      callers: STAFF,
      query: z
        .strictObject({
          tenant: z.string().min(1).optional().describe("For an operator: the owner's tenant."),
          withoutTenant: z.stringbool().optional().describe("For an operator: the owner of this name who has none."),
        })
        .refine(
          ({ tenant, withoutTenant }) => !(tenant && withoutTenant),
          "Give tenant or withoutTenant, and not both",
        ),
      responses: { 200: ["How many there were.", z.object({ sessions: z.int(), memories: z.int(), jobs: z.int() })] },
      async handle({ caller, param, query }) {
        const asked = query.tenant ? { tenant: query.tenant } : query.withoutTenant ? { tenant: null } : {};
        if (!isWithin(caller.whose, asked)) throw new HttpError("forbidden", "This caller is not of that tenant.");
        const [owner, whose] = [param("owner"), { ...asked, ...caller.whose }];
        const memoryScopes = await api.memoryScopes?.({ owner, tenant: whose.tenant ?? undefined });
        const erase = api.queue?.erase?.bind(api.queue);
        return {
          status: 200,
          json: await runner.eraseOwner(owner, { ...whose, memoryScopes, queue: erase && { erase } }),
        };
      },
    }),
  ];
}
