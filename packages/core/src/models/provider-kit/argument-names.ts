import { isObject, type JsonSchema } from "../../json/json.js";
import { propertiesOf, requiredOf } from "../../json/json-schema.js";
import type { ModelReply, ModelRequest, ToolDefinition } from "../model-provider.js";
import { withNote } from "./portable-schema.js";
import { parseArguments } from "./sendable-history.js";
import { toolParameters } from "./tool-parameters.js";

type Names = ReadonlyMap<string, string>;

const MAX_LENGTH = 64;
/** Anthropic's rule. It refuses a whole request for one name such as `page[size]` or `$top`. */
const SENDABLE = /^[\w.-]{1,64}$/;

/**
 * The request with each tool's arguments under names that servers take, and the way to name them back in its reply.
 *
 * @example
 * ```ts
 * async function generate(original: ModelRequest, send: ModelProvider["generate"]) {
 *   const { request, restore } = withSendableArgumentNames(original);
 *   return restore(await send(request));
 * }
 * ```
 */
export function withSendableArgumentNames(request: ModelRequest): {
  request: ModelRequest;
  restore(reply: ModelReply): ModelReply;
} {
  const toSent = new Map<string, Names>();
  const toOwn = new Map<string, Names>();
  const tools = request.tools.map((tool): ToolDefinition => {
    const schema = toolParameters(tool.inputSchema);
    const names = substitutesFor(Object.keys(propertiesOf(schema)));
    if (names.size === 0) return tool;
    toSent.set(tool.name, names);
    toOwn.set(tool.name, new Map([...names].map(([own, sent]) => [sent, own])));
    const required = requiredOf(schema).map((name) => names.get(name) ?? name);
    return {
      ...tool,
      inputSchema: { ...schema, properties: renamed(withOwnNames(propertiesOf(schema), names), names), required },
    };
  });
  if (toSent.size === 0) return { request, restore: (reply) => reply };

  const messages = request.messages.map((message) =>
    message.role === "assistant"
      ? { ...message, content: message.content.map((part) => renamedCall(part, toSent)) }
      : message,
  );
  return {
    request: { ...request, tools, messages },
    restore: (reply) => ({ ...reply, content: reply.content.map((part) => renamedCall(part, toOwn)) }),
  };
}

function substitutesFor(all: readonly string[]): Names {
  const taken = new Set(all);
  const names = new Map<string, string>();
  for (const name of all.filter((each) => !SENDABLE.test(each))) {
    const stem = name.replace(/[^\w.-]+/g, "_").slice(0, MAX_LENGTH - 4) || "_";
    let substitute = stem;
    for (let count = 2; taken.has(substitute); count++) substitute = `${stem}${count}`;
    taken.add(substitute);
    names.set(name, substitute);
  }
  return names;
}

/** A name such as 名前 leaves nothing of its meaning in its substitute. */
function withOwnNames(properties: JsonSchema, names: Names): JsonSchema {
  const entries = Object.entries(properties).map(([name, property]) => [
    name,
    names.has(name) && /[^ -~]/.test(name) && isObject(property)
      ? withNote(property, `Also called ${JSON.stringify(name)}.`)
      : property,
  ]);
  return Object.fromEntries(entries);
}

function renamedCall<Part extends ModelReply["content"][number]>(part: Part, byTool: ReadonlyMap<string, Names>): Part {
  const names = part.type === "tool_call" ? byTool.get(part.name) : undefined;
  const args = names && part.type === "tool_call" && parseArguments(part.arguments);
  return names && args ? { ...part, arguments: JSON.stringify(renamed(args, names)) } : part;
}

function renamed(object: JsonSchema, names: Names): JsonSchema {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [names.get(key) ?? key, value]));
}
