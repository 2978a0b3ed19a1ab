import type { AssistantMessage, AssistantPart, CallResult, ModelReply } from "@nonoka/core";
import { callOf } from "@nonoka/core/internal";
import { type Ending, errorResult, finishCalls } from "../../calls/finish.js";
import { settleLeftovers } from "../../extensions/callbacks.js";
import type { AgentScope } from "../../extensions/scope.js";
import { askModels } from "../../models/gateway.js";
import { type Answered, notifyReply } from "../../models/model-call.js";
import { SendableHistory } from "../../models/sendable-history.js";
import { stageBriefing } from "./briefing.js";
import { queryFor, toolChoiceOf } from "./model-query.js";
import { recoverFromRefusal } from "./recover-refusal.js";

const MAX_CUT_OFFS = 3;

/** Gets the model's next reply and stages it. It is committed with whatever comes next, before any tool acts. */
export async function askModel(scope: AgentScope): Promise<void> {
  const { agent, journal, thread, path } = scope;
  const toolsDisabled = toolChoiceOf(scope) === "none";
  settleLeftovers(scope, "compaction");
  stageBriefing(scope);
  const outcome = await askModels(scope, queryFor(scope, agent.models));
  const answered = Array.isArray(outcome) ? await recoverFromRefusal(scope, outcome) : outcome;
  const { finish, refusal } = answered.reply;
  const message = toMessage(scope, answered);
  journal.stage({ type: "model_replied", path, message, finish, refusal, spend: answered.spend });

  // Staged with the reply, so that no crash can leave such calls open to run.
  const refused = thread.run.open > 0 && refuseBatch(scope, answered.reply, toolsDisabled);
  if (!refused) return notifyReply(scope, answered);
  const calls = thread.run.batch.map(
    (id): Ending => ({ call: callOf(journal.session, id), result: refused, facts: { effect: "none" } }),
  );
  await Promise.all([finishCalls(scope, calls), notifyReply(scope, answered)]);
}

/** Call ids come from the reply's position in the journal, so none is ever used twice. */
function toMessage(scope: AgentScope, { route, reply }: Answered): AssistantMessage {
  const seq = scope.journal.session.length;
  const wireIds: (string | undefined)[] = [];
  const content = reply.content.map((part): AssistantPart => {
    if (part.type !== "tool_call") return { ...part };
    const id = wireIds.length === 0 ? `c${seq}` : `c${seq}_${wireIds.length}`;
    const wireId = wireIds.includes(part.wireId) ? undefined : part.wireId || undefined;
    wireIds.push(part.wireId);
    const args = typeof part.arguments === "string" ? part.arguments : JSON.stringify(part.arguments);
    return { type: "tool_call", id, wireId, name: part.name, arguments: args || "{}", opaque: part.opaque };
  });
  const message: AssistantMessage = { role: "assistant", content, model: route.name };
  if (reply.opaque !== undefined) message.opaque = reply.opaque;
  if (reply.boundToPrefix) message.binding = SendableHistory.of(scope.thread, route).binding;
  return message;
}

/** What to answer all calls of a reply with, if none of them may run. */
function refuseBatch(
  { agent, thread }: AgentScope,
  { finish, refusal }: ModelReply,
  toolsDisabled: boolean,
): CallResult | undefined {
  const { cutOffs, steps, open } = thread.run;
  if (finish === "refusal") {
    return errorResult("not_run", "Not run: the reply was a refusal.", {
      reason: "refused",
      message: refusal || "The model refused.",
    });
  }
  if (finish === "length") {
    const message = `The model's reply was cut off ${cutOffs} times in a row. Raise maxTokens and resume the session.`;
    const text = "Not run: your reply hit the output limit, so its calls may be cut off. Do the work in smaller calls.";
    return errorResult("not_run", text, cutOffs >= MAX_CUT_OFFS ? { reason: "output_truncated", message } : undefined);
  }
  if (toolsDisabled)
    return errorResult("not_run", "Not run: tools were switched off for this reply. Answer with what you have.");
  if (agent.maxSteps !== null && steps > agent.maxSteps) {
    const message = `${open} more tool calls would pass the limit of ${agent.maxSteps} (maxSteps). Raise it and resume the session to go on.`;
    return errorResult("not_run", "Not run: these calls would exceed the run's budget of tool calls.", {
      reason: "max_steps",
      message,
    });
  }
  return undefined;
}
