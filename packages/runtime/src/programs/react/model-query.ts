import type { Message, ModelDelta, ModelRequest, ToolChoice } from "@nonoka/core";
import type { AgentScope } from "../../extensions/scope.js";
import type { ModelQuery } from "../../models/gateway.js";
import type { Route } from "../../models/router.js";
import { SendableHistory } from "../../models/sendable-history.js";
import { emit, isStreaming } from "../../observe/emit.js";

/** A history to send in place of the thread's own. `isSilent`: the reply is not streamed. */
interface Proposal {
  messages: readonly Message[];
  isSilent: boolean;
}

/** The request for a thread's next reply. */
export function queryFor(scope: AgentScope, models: readonly string[], proposed?: Proposal): ModelQuery {
  return { models, request: (route, signal) => buildRequest(scope, route, signal, proposed) };
}

export function toolChoiceOf({ agent: { toolChoice = "auto" }, thread: { run } }: AgentScope): ToolChoice {
  if (run.toolsDisabled || toolChoice === "none") return "none";
  // A model that had to call a tool in every reply could never answer.
  return run.steps === 0 ? toolChoice : "auto";
}

function buildRequest(scope: AgentScope, route: Route, signal: AbortSignal, proposed?: Proposal): ModelRequest {
  const { agent, systemPrompt, toolset, thread, journal } = scope;
  const output = agent.output?.jsonSchema;
  const spelt = output && !route.capabilities.structuredOutput;
  const format = spelt
    ? `\n\nGive your final answer as JSON alone, matching this schema: ${JSON.stringify(output)}`
    : "";
  const history = proposed
    ? SendableHistory.proposed(thread, proposed.messages, route)
    : SendableHistory.of(thread, route);
  return {
    model: route.model,
    signal,
    system: (format ? (systemPrompt + format).trimStart() : systemPrompt) || undefined,
    messages: history.messages,
    tools: toolset.definitions,
    toolChoice: toolChoiceOf(scope),
    vendorTools: agent.vendorTools?.[route.provider.name],
    output,
    temperature: agent.temperature,
    maxTokens: agent.maxTokens,
    reasoningEffort: agent.reasoningEffort,
    providerOptions: agent.providerOptions?.[route.provider.name],
    cacheKey: journal.session.nonce.slice(0, 13),
    onDelta: isStreaming(scope) && !proposed?.isSilent ? deltasTo(scope) : undefined,
  };
}

function deltasTo(scope: AgentScope): (delta: ModelDelta) => void {
  return ({ type, text }) => emit(scope, { type: `${type}_delta`, text, path: scope.path });
}
