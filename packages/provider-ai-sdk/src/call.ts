import type {
  JSONSchema7,
  LanguageModelV3CallOptions,
  LanguageModelV3FunctionTool,
  LanguageModelV3ToolChoice,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type {
  JsonObject,
  JsonSchema,
  ModelCapabilities,
  ModelRequest,
  ReasoningEffort,
  ToolChoice,
  ToolDefinition,
} from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import { outputFormat, strictSchema, toolParameters, withEveryPropertyRequired } from "@nonoka/core/provider";
import type { OptionalParts } from "./optional-parameters.js";
import { promptOf } from "./prompt.js";
import { reasoningFor } from "./reasoning.js";
import type { SupportedModel } from "./specification.js";
import type { Vendor } from "./vendor.js";
import { vendorToolsOf } from "./vendor-tools.js";

export type Call = LanguageModelV3CallOptions & { reasoning?: ReasoningEffort | undefined };

/** What one request is built from, and what building it has to report. */
export interface CallContext {
  model: SupportedModel;
  vendor: Vendor;
  capabilities: ModelCapabilities;
  /** The options that were given to `aiSdk()`. */
  providerOptions: Readonly<Record<string, JsonObject>> | undefined;
  optional: OptionalParts;
  warnings: string[];
}

export async function callOf(request: ModelRequest, context: CallContext): Promise<Call> {
  const { model, vendor, capabilities, optional } = context;
  const { system, format } = outputFormat(request, capabilities, (schema) => {
    const enforceable = enforceableEverywhere(schema);
    return enforceable && optional.admit("responseFormat") ? enforceable : undefined;
  });
  const tools = [...request.tools.map((tool) => functionTool(tool, context)), ...vendorToolsOf(request, model)];
  const prompt = await promptOf(request.messages, model, vendor);
  return {
    prompt: system ? [{ role: "system", content: system.toWellFormed() }, ...prompt] : prompt,
    ...(tools.length > 0 && { tools, toolChoice: choiceOf(request.toolChoice, optional) }),
    responseFormat: format && { type: "json", schema: format },
    temperature: request.temperature,
    maxOutputTokens: request.maxTokens,
    ...optionsOf(request, context),
  };
}

/** Some packages ask for strict mode without checking, so they get only a schema that every vendor can enforce. */
function enforceableEverywhere(schema: JsonSchema): JSONSchema7 | undefined {
  const strict = schema.type === "object" ? strictSchema(schema) : undefined;
  return strict?.optionalProperties === 0 && !strict.mayRecurse ? strict.schema : undefined;
}

function functionTool(
  { name, description, inputSchema, strict }: ToolDefinition,
  context: CallContext,
): LanguageModelV3FunctionTool {
  const { model, vendor, optional, warnings } = context;
  const parameters = toolParameters(inputSchema);
  const plain = { type: "function", name, description, inputSchema: parameters } as const;
  const canAsk = model.specificationVersion !== "v2";
  const enforced = strict && canAsk ? strictParameters(parameters, vendor) : undefined;
  if (enforced && optional.admit("strict")) return { ...plain, inputSchema: enforced, strict: true };
  if (strict && !enforced) {
    const reason = canAsk ? "its schema cannot be enforced" : "specification v2 has no such setting";
    warnings.push(`The tool "${name}" is sent without strict, since ${reason}.`);
  }
  // Unless told not to, OpenAI's Responses API makes a tool strict, and with that every argument required.
  return model.provider.endsWith(".responses") && vendor.package === "openai" ? { ...plain, strict: false } : plain;
}

function strictParameters(parameters: JsonSchema, vendor: Vendor): JsonSchema | undefined {
  const strict = strictSchema(parameters);
  if (!strict || (strict.mayRecurse && vendor.package !== "openai")) return undefined;
  const takesOptional = vendor.package === "anthropic" || vendor.package === "google" || vendor.package === "bedrock";
  return takesOptional ? strict.schema : withEveryPropertyRequired(strict.schema);
}

function choiceOf(choice: ToolChoice, optional: OptionalParts): LanguageModelV3ToolChoice {
  if (choice === "auto" || choice === "none") return { type: choice };
  if (!optional.admit("toolChoice")) return { type: "auto" };
  return choice === "required" ? { type: choice } : { type: "tool", toolName: choice.tool };
}

/** The agent's options win over the provider's, and both win over what `reasoningEffort` would set. */
function optionsOf(request: ModelRequest, context: CallContext): Pick<Call, "providerOptions" | "reasoning"> {
  const { model, vendor, providerOptions, optional, warnings } = context;
  const { reasoningEffort } = request;
  const { reasoning, options, warning } = reasoningEffort ? reasoningFor(reasoningEffort, model, vendor) : {};
  if (warning) warnings.push(warning);
  const given = merged(providerOptions?.[vendor.key] ?? {}, request.providerOptions ?? {});
  const own = optional.admitOptions(merged(withoutConflicts(options ?? {}, given), given));
  const isSet = Object.keys(own).length > 0 || providerOptions?.[vendor.key];
  return {
    reasoning: reasoning && optional.admit("reasoning") ? reasoning : undefined,
    providerOptions: (isSet ? { ...providerOptions, [vendor.key]: own } : providerOptions) as
      | SharedV3ProviderOptions
      | undefined,
  };
}

/** Two ways of setting how much to think cannot be merged: servers refuse a level beside a budget. */
function withoutConflicts(ours: JsonObject, given: JsonObject): JsonObject {
  const setsAmount = (value: unknown): boolean =>
    isObject(value) && ["type", "thinkingLevel", "thinkingBudget"].some((field) => field in value);
  return Object.fromEntries(Object.entries(ours).filter(([key]) => !setsAmount(given[key])));
}

/** Objects merge one level deep, and null removes an option that was there. */
function merged(base: JsonObject, over: JsonObject): JsonObject {
  const all = { ...base };
  for (const [key, value] of Object.entries(over)) {
    const under = base[key];
    if (value === null && under !== undefined) delete all[key];
    else if (value !== undefined) all[key] = isObject(under) && isObject(value) ? { ...under, ...value } : value;
  }
  return all;
}
