import type { Agent, Awaitable } from "@nonoka/core";
import { digest } from "../journal/digest.js";
import type { Scope } from "../run/scope.js";

export function systemPromptOf({ systemPrompt }: Agent, deps: unknown): Awaitable<string> {
  return typeof systemPrompt === "string" ? systemPrompt : systemPrompt(deps);
}

/** Records the prompt and the tools when they change: for the audit trail, for `replay`, and to bind reasoning to. */
export function stageBriefing(scope: Scope): void {
  const { agent, journal, thread, toolset, systemPrompt, path } = scope;
  if (scope.briefed === toolset) return;
  scope.briefed = toolset;
  const output = agent.output?.jsonSchema;
  const current = digest(JSON.stringify([systemPrompt, toolset.digest, output])).slice(0, 16);
  if (current === thread.briefing) return;

  const system = typeof agent.systemPrompt === "string" ? systemPrompt : { digest: digest(systemPrompt) };
  const briefing = journal.session.briefings.includes(current)
    ? undefined
    : { system, tools: toolset.definitions, output };
  journal.stage({ type: "model_briefed", path, digest: current, briefing });
}
