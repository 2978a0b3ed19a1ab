import type { JsonSchema } from "../../json/json.js";
import type { ModelCapabilities, ModelRequest } from "../model-provider.js";
import { portableSchema } from "./portable-schema.js";

/**
 * Decides how a request's output schema reaches the model: as the protocol's `format`, or in the `system` prompt when
 * `toFormat` cannot express it. A server of unknown ability gets a format only when no tool may be called, because
 * some would hold the model to the schema instead of letting it call one.
 *
 * @example
 * ```ts
 * const formatOf = (request: ModelRequest) => outputFormat(request, {}, (schema) => ({ type: "json", schema }));
 * ```
 */
export function outputFormat<Format>(
  { output, system, tools, toolChoice }: ModelRequest,
  { structuredOutput }: ModelCapabilities,
  toFormat: (schema: JsonSchema) => Format | undefined,
): { system: string | undefined; format?: Format | undefined } {
  const prompt = system?.trim() ? system : undefined;
  if (!output || !(structuredOutput ?? (tools.length === 0 || toolChoice === "none"))) return { system: prompt };
  const format = toFormat(portableSchema(output));
  // Unless the capability is true, the runtime has spelt the schema out already.
  if (format || !structuredOutput) return { system: prompt, format };
  const rule = `Give your final answer as JSON alone, satisfying this JSON Schema:\n${JSON.stringify(output)}`;
  return { system: prompt ? `${prompt}\n\n${rule}` : rule };
}
