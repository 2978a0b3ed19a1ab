import type { Agent } from "@nonoka/core";
import { parsePlan, type RunResult } from "@nonoka/runtime";
import type { z } from "zod";
import type { Principal } from "../access/callers.js";
import { agentNamed, assertMayRunPlans, mayRunPlans } from "../access/permissions.js";
import { requireSession } from "../access/session-ids.js";
import { Audience } from "../customers/audience.js";
import { resultFor } from "../customers/customer-views.js";
import { HttpError } from "../http/errors.js";
import { type Call, EVERYONE, type Reply, type Route, route } from "../http/route.js";
import type { Api } from "../options.js";
import { type Launched, resumeRun, startRun, type Task } from "./requests.js";
import { accepted, idempotencyKey, resumeBody, runResult, startBody } from "./schemas.js";

const responses: Route["responses"] = {
  200: ["The result: with wait, or for a request that has been dealt with before.", runResult],
  202: ["The request is in the journal, and the run goes on. With wait: the wait was cut short.", accepted],
};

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
      responses,
      async handle({ caller, param, headers, body, ended, holdStream }) {
        const agent = agentNamed(api, caller, param("agent"));
        const { sessionId, supersede, metadata, wait } = body;
        if (wait) holdStream();
        const options = { sessionId, supersede, metadata, requestId: headers["idempotency-key"] };
        const launched = await startRun(api, caller, agent, taskOf(caller, agent, body), options);
        return reply(api, { caller, ended }, launched, wait);
      },
    }),

    route({
      name: "resumeRun",
      method: "post",
      path: "/sessions/:id/resume",
      summary: "Answer pending calls, or go on with an interrupted or failed run. Decisions are safe to repeat.",
      callers: EVERYONE,
      body: resumeBody,
      keepsDigits: ([, , field, inner]) => field === "result" || (field === "receipt" && inner === "result"),
      responses,
      async handle({ caller, param, body: { decisions, wait }, ended, holdStream }) {
        const session = await requireSession(api, caller, param("id"));
        if (wait) holdStream();
        const launched = await resumeRun(api, caller, session, decisions);
        return reply(api, { caller, ended }, launched, wait);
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

async function reply(
  api: Api,
  { caller, ended }: Pick<Call, "caller" | "ended">,
  launched: Launched,
  wait: boolean,
): Promise<Reply> {
  const { sessionId, run } = launched;

  async function replyWith(result: RunResult<unknown>): Promise<Reply> {
    const audience = new Audience(api, caller, launched);
    const json = audience.isStaff
      ? await withVendorTools(agentNamed(api, caller, launched.agent), result)
      : resultFor(audience, result, mayRunPlans(caller));
    return { status: 200, json };
  }

  if ("status" in run) return replyWith(run);
  run.events?.cancel().catch(() => {});
  const result = wait && (await run.result(ended));
  return result ? replyWith(result) : { status: 202, json: { sessionId, status: "running", after: run.after } };
}

/** Only the trace has them, so it is read only for an agent that offers some. */
async function withVendorTools(agent: Agent, result: RunResult<unknown>): Promise<object> {
  if (!agent.vendorTools) return result;
  const { spans } = await result.trace();
  const vendorTools = spans.flatMap(({ kind, details }) => (kind === "model" && details.vendorTools) || []);
  return vendorTools.length > 0 ? { ...result, vendorTools } : result;
}
