import {
  type Capability,
  type JsonSchema,
  type ModelProvider,
  type ModelReply,
  type ModelRequest,
  type ToolDefinition,
  textOf,
} from "@nonoka/core";
import { isFromPerson, isObject } from "@nonoka/core/internal";

const NOTICE =
  `This is a scripted model, not a real one: it cannot understand you. ` +
  `To switch, set "model: openai/gpt-5" in nonoka.yaml and set OPENAI_API_KEY.`;
const MAX_RESULT_SHOWN = 200;

/** Lets a new project show a whole turn, tool call included, before it has a key. */
export class DemoModel implements ModelProvider {
  readonly name = "scripted";
  /** A request does not say which tools are read-only, so they are known by their schemas. */
  readonly #readOnly = new WeakSet<JsonSchema>();

  offer(tools: Iterable<Capability>): void {
    for (const { execution, inputSchema, external } of tools)
      if (execution.readOnly && !external) this.#readOnly.add(inputSchema);
  }

  async generate(request: ModelRequest): Promise<ModelReply> {
    const tools = request.tools.filter(({ inputSchema }) => this.#readOnly.has(inputSchema));
    const reply = firstCall({ ...request, tools }) ?? answer(request);
    for (const part of reply.content) if (part.type === "text") request.onDelta?.(part);
    return { ...reply, usage: { inputTokens: 0, outputTokens: 0 } };
  }
}

function firstCall({ messages, tools, toolChoice }: ModelRequest): ModelReply | undefined {
  const asked = messages.findLastIndex(isFromPerson);
  if (toolChoice === "none" || messages.slice(asked).some(({ role }) => role === "assistant")) return undefined;
  const prompt = textOf(messages[asked] ?? { content: "" });
  for (const tool of tools) {
    const args = argumentsFor(tool, prompt);
    if (args)
      return {
        content: [{ type: "tool_call", name: tool.name, arguments: JSON.stringify(args) }],
        finish: "tool_calls",
      };
  }
  return undefined;
}

function answer({ messages }: ModelRequest): ModelReply {
  const last = messages.findLast((message) => message.role !== "user" || isFromPerson(message));
  const result =
    last?.role === "tool" ? `I called ${last.name}, which gave: ${textOf(last).slice(0, MAX_RESULT_SHOWN)}\n\n` : "";
  return { content: [{ type: "text", text: result + NOTICE }], finish: "stop" };
}

function argumentsFor({ inputSchema: { properties, required } }: ToolDefinition, prompt: string): object | undefined {
  const names: string[] = Array.isArray(required) ? required : [];
  const entries = names.map((name) => [name, valueFor(isObject(properties) && properties[name], prompt)]);
  return entries.every(([, value]) => value !== undefined) ? Object.fromEntries(entries) : undefined;
}

function valueFor(schema: unknown, prompt: string): unknown {
  if (!isObject(schema)) return undefined;
  const offered = schema.default ?? schema.const ?? [schema.examples ?? schema.enum].flat()[0];
  if (offered !== undefined) return offered;
  if (schema.type === "string") return schema.pattern || schema.format ? undefined : prompt;
  if (schema.type === "number" || schema.type === "integer") return Number(/\d+/.exec(prompt)?.[0] ?? 1);
  return schema.type === "boolean" ? false : undefined;
}
