import type { AssistantMessage, AssistantPart, CallResult, ModelDelta, ModelReply, ModelRequest } from "@nonoka/core";
import { callOf } from "@nonoka/core/internal";
import { type Ending, errorResult, finishCalls } from "../../calls/finish.js";
import { recoverFromBadMedia, recoverFromOverflow } from "../../context/fit-context.js";
import { Stop } from "../../control/stop.js";
import { settleLeftovers } from "../../extensions/callbacks.js";
import type { AgentScope } from "../../extensions/scope.js";
import { generate, type Question } from "../../models/gateway.js";
import { type Answered, announce } from "../../models/model-call.js";
import type { Route } from "../../models/router.js";
import { SendableHistory } from "../../models/sendable-history.js";
import { emit, isStreaming } from "../../observe/emit.js";
import { stageBriefing } from "./briefing.js";

const MAX_CUT_OFFS = 3;

/** Gets the model's next reply and stages it. It is committed with whatever comes next, before any tool acts. */
export async function askModel(scope: AgentScope): Promise<void> {
  const { agent, journal, thread, path } = scope;
  const { toolsDisabled } = thread.run;
  settleLeftovers(scope, "compaction");
  stageBriefing(scope);
  const question: Question = {
    models: agent.models,
    request: (route, signal) => buildRequest(scope, route, signal),
  };
  let answered: Answered;
  try {
    answered = await generate(scope, question);
  } catch (error) {
    answered = await askAgain(scope, question, error);
  }
  const { finish, refusal } = answered.reply;
  const message = toMessage(scope, answered);
  journal.stage({ type: "model_replied", path, message, finish, refusal, spend: answered.spend });

  // Staged with the reply, so that no crash can leave such calls open to run.
  const refused = thread.run.open > 0 && refuseBatch(scope, answered.reply, toolsDisabled);
  if (!refused) return announce(scope, answered);
  const calls = thread.run.batch.map(
    (id): Ending => ({ call: callOf(journal.session, id), result: refused, facts: { effect: "none" } }),
  );
  await Promise.all([finishCalls(scope, calls), announce(scope, answered)]);
}

/** If the provider refused the history itself, every later request would fail too. So it is mended, and sent once more. */
async function askAgain(scope: AgentScope, question: Question, error: unknown): Promise<Answered> {
  if (!(error instanceof Stop) || error.why.kind !== "fail" || error.why.shared) throw error;
  const isAboutMedia = error.reason === "model_error" && /image|media|document|\bfile|pdf/i.test(error.message);
  const isMended =
    error.reason === "context_overflow"
      ? await recoverFromOverflow(scope)
      : isAboutMedia && (await recoverFromBadMedia(scope));
  if (!isMended) throw error;
  return generate(scope, question);
}

function buildRequest(scope: AgentScope, route: Route, signal: AbortSignal): ModelRequest {
  const { agent, systemPrompt, toolset, thread, journal } = scope;
  const output = agent.output?.jsonSchema;
  const spelt = output && !route.capabilities.structuredOutput;
  const format = spelt
    ? `\n\nGive your final answer as JSON alone, matching this schema: ${JSON.stringify(output)}`
    : "";
  return {
    model: route.model,
    signal,
    system: (format ? (systemPrompt + format).trimStart() : systemPrompt) || undefined,
    messages: SendableHistory.of(scope.thread, route).messages,
    tools: toolset.definitions,
    toolChoice: thread.run.toolsDisabled ? "none" : "auto",
    output,
    temperature: agent.temperature,
    maxTokens: agent.maxTokens,
    cacheKey: journal.session.nonce.slice(0, 13),
    onDelta: isStreaming(scope) ? deltasTo(scope) : undefined,
  };
}

function deltasTo(scope: AgentScope): (delta: ModelDelta) => void {
  return ({ type, text }) => emit(scope, { type: `${type}_delta`, text, path: scope.path });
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
