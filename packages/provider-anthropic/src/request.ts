import type Anthropic from "@anthropic-ai/sdk";
import type { ModelCapabilities, ModelRequest, ToolChoice } from "@nonoka/core";
import { type Endpoint, outputFormat } from "@nonoka/core/provider";
import { type Turn, turnsOf } from "./history.js";
import { type ModelRules, rulesOf } from "./model-rules.js";
import { type Body, isForced, optionalParametersOf, withoutOmitted } from "./optional-parameters.js";
import type { AnthropicOptions } from "./options.js";
import { RequestSchemas } from "./schemas.js";
import { thinkingFor } from "./thinking.js";
import { vendorToolsOf } from "./vendor-tools.js";

export interface PreparedRequest {
  body: Body;
  optionalParameters: string[];
  warnings: string[];
}

const DEFAULT_MAX_TOKENS = 16_000;

export function prepareRequest(
  request: ModelRequest,
  capabilities: ModelCapabilities,
  endpoint: Endpoint,
  { cache = "5m", maxTokens = DEFAULT_MAX_TOKENS }: AnthropicOptions,
): PreparedRequest {
  const { model, omit = [] } = request;
  const rules = rulesOf(model);
  const given = endpoint.withExtraBody<Partial<Body>>({}, request);
  const max_tokens = given.max_tokens ?? request.maxTokens ?? maxTokens;
  const { thinking, effort, warning } = thinkingFor(request.reasoningEffort, rules, max_tokens);

  const schemas = new RequestSchemas(capabilities.structuredOutput !== false);
  const takesFormat = !omit.includes("format") && !omit.includes("output_config");
  const { system: prompt, format } = outputFormat(request, capabilities, (schema) =>
    takesFormat ? schemas.format(schema) : undefined,
  );
  const system: Anthropic.TextBlockParam[] | undefined = prompt ? [{ type: "text", text: prompt }] : undefined;
  const ownTools = request.tools.map((tool) => schemas.tool(tool));
  const tools = [...ownTools, ...vendorToolsOf(request)];
  const messages = turnsOf(request.messages);
  const isCached = cache && !omit.includes("cache_control");
  if (isCached) markForCache(system?.[0] ?? tools.at(-1), messages, cache);

  const ours: Body = {
    model,
    max_tokens,
    system,
    messages,
    ...(tools.length > 0 && { tools, tool_choice: choiceOf(request.toolChoice) }),
    // Two kinds of thinking, merged, would be neither.
    thinking: given.thinking?.type ? undefined : thinking,
    output_config: format || effort ? { format, effort } : undefined,
    temperature: request.temperature,
    stream: true,
  };
  const body = withoutOmitted(endpoint.withExtraBody(ours, request), omit);
  const warnings = [...(warning ? [warning] : []), ...schemas.warnings, ...dropKnownRefusals(body, given, rules)];
  const optionalParameters = optionalParametersOf(body, {
    format: Boolean(format),
    cache_control: Boolean(isCached),
    strict: ownTools.some((tool) => tool.strict),
  });
  return { body, optionalParameters, warnings };
}

function choiceOf(choice: ToolChoice): Anthropic.ToolChoice {
  if (typeof choice === "object") return { type: "tool", name: choice.tool };
  return { type: choice === "required" ? "any" : choice };
}

/** Takes out the agent's settings that the server would refuse, and gives a warning for each. */
function dropKnownRefusals(body: Body, given: Partial<Body>, rules: ModelRules): string[] {
  const warnings: string[] = [];
  const thinking = body.thinking?.type ?? "disabled";
  const isOurs = body.temperature !== undefined && given.temperature === undefined;
  if (isOurs && (!rules.takesTemperature || thinking !== "disabled")) {
    body.temperature = undefined;
    const when = rules.takesTemperature ? " while it thinks" : "";
    warnings.push(`temperature is not sent, since this model refuses it${when}.`);
  }
  if (isForced(body.tool_choice) && (!rules.takesForcedCalls || thinking === "enabled")) {
    body.tool_choice = { type: "auto" };
    const when = rules.takesForcedCalls ? " while it thinks" : "";
    warnings.push(`toolChoice is sent as "auto", since this model cannot be made to call a tool${when}.`);
  }
  return warnings;
}

/**
 * Marks the part that all sessions share, the end of this request, and the end of the previous one: the server looks
 * back only twenty blocks from a mark, and a large batch of calls is longer than that.
 */
function markForCache(shared: object | undefined, turns: Turn[], ttl: "5m" | "1h"): void {
  const ends = turns.filter((turn) => turn.role === "user").slice(-2);
  for (const block of [shared, ...ends.map((turn) => turn.content.at(-1))]) {
    if (block) Object.assign(block, { cache_control: { type: "ephemeral", ...(ttl === "1h" && { ttl }) } });
  }
}
