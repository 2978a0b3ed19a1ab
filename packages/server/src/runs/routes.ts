import type { Agent } from "@nonoka/core";
import { parsePlan } from "@nonoka/runtime";
import type { z } from "zod";
import type { Principal } from "../access/callers.js";
import { agentNamed, assertMayRunPlans } from "../access/permissions.js";
import { requireSession } from "../access/session-ids.js";
import { HttpError } from "../http/errors.js";
import { EVERYONE, type Route, route } from "../http/route.js";
import type { Api } from "../options.js";
import { runReply, runResponses } from "./reply.js";
import { resumeRun, sendMessage, startRun, type Task } from "./requests.js";
import { idempotencyKey, messageBody, messageReceipt, resumeBody, startBody } from "./schemas.js";

export function runRoutes(api: Api): Route[] {
  return [
    route({
      name: "startRun",
      method: "post",
      path: "/agents/:agent/runs",
      summary: "Start a run from a prompt or a plan, in a new session or after the runs of an old one.",
      callers: EVERYONE,
      headers: idempotencyKey,
      body: startBody,
      responses: runResponses,
      async handle({ caller, param, headers, body, ended, holdStream }) {
        const agent = agentNamed(api, caller, param("agent"));
        const { sessionId, supersede, metadata, wait } = body;
        if (wait) holdStream();
        const options = { sessionId, supersede, metadata, requestId: headers["idempotency-key"] };
        const launched = await startRun(api, caller, agent, taskOf(caller, agent, body), options);
        return runReply(api, { caller, ended }, launched, wait);
      },
    }),

    route({
      name: "sendMessage",
      method: "post",
      path: "/agents/:agent/messages",
      summary:
        "Send the user's message at any time. It answers a question, joins the run under way, or starts the next.",
      callers: EVERYONE,
      headers: idempotencyKey,
      body: messageBody,
      responses: { 202: ["The message is stored.", messageReceipt] },
      async handle({ caller, param, headers, body: { sessionId, content, ...given } }) {
        const agent = agentNamed(api, caller, param("agent"));
        const options = { ...given, requestId: headers["idempotency-key"] };
        return { status: 202, json: await sendMessage(api, caller, agent, sessionId, content, options) };
      },
    }),

    route({
      name: "resumeRun",
      method: "post",
      path: "/sessions/:id/resume",
      summary:
        "Answer pending calls, or go on with a run that is interrupted, failed or due. Decisions are safe to repeat.",
      callers: EVERYONE,
      body: resumeBody,
      keepsDigits: ([, , field, inner]) => field === "result" || (field === "receipt" && inner === "result"),
      responses: runResponses,
      async handle({ caller, param, body: { decisions, wait }, ended, holdStream }) {
        const session = await requireSession(api, caller, param("id"));
        if (wait) holdStream();
        const launched = await resumeRun(api, caller, session, decisions);
        return runReply(api, { caller, ended }, launched, wait);
      },
    }),
  ];
}

function taskOf(caller: Principal, agent: Agent, { prompt, plan, reflective }: z.infer<typeof startBody>): Task {
  if (prompt === undefined) {
    assertMayRunPlans(caller);
    return { plan: parsePlan(plan, agent.tools) };
  }
  if (!reflective || agent.reflection) return { prompt, reflective };
  const message = `Agent "${agent.name}" has no reflection. Leave "reflective" out.`;
  throw new HttpError("invalid_request", message, { field: "reflective" });
}
