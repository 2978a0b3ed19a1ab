import type { Agent } from "@nonoka/core";
import type { RunResult } from "@nonoka/runtime";
import { mayRunPlans } from "../access/permissions.js";
import { Audience } from "../customers/audience.js";
import { resultFor } from "../customers/customer-views.js";
import type { Call, Reply, Route } from "../http/route.js";
import type { Api } from "../options.js";
import type { Launched } from "./requests.js";
import { accepted, runResult } from "./schemas.js";

export const runResponses: Route["responses"] = {
  200: ["The result: with wait, or for a request that has been dealt with before.", runResult],
  202: ["The request is in the journal, and the run goes on. With wait: the wait was cut short.", accepted],
};

/** The answer to a start or a resume. */
export async function runReply(
  api: Api,
  { caller, ended }: Pick<Call, "caller" | "ended">,
  launched: Launched,
  wait: boolean,
): Promise<Reply> {
  const { sessionId, run } = launched;

  async function replyWith(result: RunResult<unknown>): Promise<Reply> {
    const audience = new Audience(api, caller, launched);
    const json = audience.isStaff
      ? await withVendorTools(api.agents.get(launched.agent), result)
      : resultFor(audience, result, mayRunPlans(caller));
    return { status: 200, json };
  }

  if ("status" in run) return replyWith(run);
  run.events?.cancel().catch(() => {});
  const result = wait && (await run.result(ended));
  return result ? replyWith(result) : { status: 202, json: { sessionId, status: "running", after: run.after } };
}

/** Only the trace has them, so it is read only for an agent that offers some. */
async function withVendorTools(agent: Agent | undefined, result: RunResult<unknown>): Promise<object> {
  if (!agent?.vendorTools) return result;
  const { spans } = await result.trace();
  const vendorTools = spans.flatMap(({ kind, details }) => (kind === "model" && details.vendorTools) || []);
  return vendorTools.length > 0 ? { ...result, vendorTools } : result;
}
