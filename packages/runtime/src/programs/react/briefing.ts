import type { AgentScope } from "../../extensions/scope.js";
import { digest } from "../../journal/digest.js";

/** Records the prompt and the tools when they change: for the audit trail, for `replay`, and to bind reasoning to. */
export function stageBriefing(scope: AgentScope): void {
  const { agent, journal, thread, toolset, systemPrompt, path } = scope;
  if (scope.briefed === toolset) return;
  scope.briefed = toolset;
  const output = agent.output?.jsonSchema;
  const { models, temperature, maxTokens, reasoningEffort, toolChoice, vendorTools } = agent;
  const settings = { models, temperature, maxTokens, reasoningEffort, toolChoice, vendorTools };
  const current = digest(JSON.stringify([systemPrompt, toolset.digest, output, settings])).slice(0, 16);
  if (current === thread.briefing) return;

  const system = typeof agent.systemPrompt === "string" ? systemPrompt : { digest: digest(systemPrompt) };
  const briefing = journal.session.briefings.includes(current)
    ? undefined
    : { system, tools: toolset.definitions, output, settings };
  journal.stage({ type: "model_briefed", path, digest: current, briefing });
}
