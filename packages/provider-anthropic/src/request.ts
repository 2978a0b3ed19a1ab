import type Anthropic from "@anthropic-ai/sdk";
import type { JsonSchema, ModelCapabilities, ModelRequest, ToolChoice } from "@nonoka/core";
import { outputFormat, strictSchema, toolParameters } from "@nonoka/core/provider";
import { type Turn, turnsOf } from "./history.js";
import type { AnthropicOptions } from "./options.js";

const DEFAULT_MAX_TOKENS = 16_000;
const MAX_OPTIONAL_PROPERTIES = 24;
const MAX_UNIONS = 16;
/** Every Claude after 4.6. */
const REFUSES_TEMPERATURE = /claude-(?!3|[a-z]+-4-([0-6]\b|2025))/;

export function messagesRequest(
  request: ModelRequest,
  capabilities: ModelCapabilities,
  { cache = "5m", maxTokens = DEFAULT_MAX_TOKENS, extraBody }: AnthropicOptions,
): Anthropic.MessageCreateParamsNonStreaming {
  const { system: prompt, format } = outputFormat(request, capabilities, schemaFormat);
  const system: Anthropic.TextBlockParam[] | undefined = prompt ? [{ type: "text", text: prompt }] : undefined;
  const tools = request.tools.map(
    ({ name, description, inputSchema }): Anthropic.Tool => ({
      name,
      description,
      input_schema: toolParameters(inputSchema),
    }),
  );
  const messages = turnsOf(request.messages);
  if (cache) markForCache(system?.[0] ?? tools.at(-1), messages, cache);
  const takesTemperature = !REFUSES_TEMPERATURE.test(request.model) && !extraBody?.thinking;
  return {
    model: request.model,
    max_tokens: request.maxTokens ?? maxTokens,
    system,
    messages,
    ...(tools.length > 0 && { tools, tool_choice: choiceOf(request.toolChoice) }),
    output_config: format && { format },
    ...(takesTemperature && { temperature: request.temperature }),
  };
}

function choiceOf(choice: ToolChoice): Anthropic.ToolChoice {
  if (typeof choice === "object") return { type: "tool", name: choice.tool };
  return { type: choice === "required" ? "any" : choice };
}

/** The protocol has no lenient mode: it enforces a schema or refuses it. */
function schemaFormat(schema: JsonSchema): Anthropic.JSONOutputFormat | undefined {
  const strict = schema.type === "object" ? strictSchema(schema) : undefined;
  if (!strict || strict.mayRecurse) return undefined;
  const fits = strict.optionalProperties <= MAX_OPTIONAL_PROPERTIES && strict.unions <= MAX_UNIONS;
  return fits ? { type: "json_schema", schema: strict.schema } : undefined;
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
