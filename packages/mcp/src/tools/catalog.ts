import type { Capability, Execution, RunContext } from "@nonoka/core";
import { canonicalJson, isObject, messageOf, OWNER, own } from "@nonoka/core/internal";
import type { McpServerConfig, McpToolSettings } from "../config/server-config.js";
import { withoutInexactNumbers } from "./inexact-numbers.js";
import { usableSchema } from "./input-schema.js";
import { mcpToolName } from "./names.js";

const MAX_NAMES_SHOWN = 30;

type Listed = Record<string, unknown> & { name: string };
type Gate = McpToolSettings["needsApproval"];
type Invoke = (tool: string, args: Record<string, unknown>, ctx: RunContext) => Promise<unknown>;

/** What a server lists, as capabilities. One stays the same object for as long as its definition does. */
export class Catalog {
  /** Sorted by name, so that a server's order cannot spoil a provider's prompt cache. */
  tools: readonly Capability[] = Object.freeze([]);
  /** Each goes on from the words `MCP server "name"`. */
  problems: readonly string[] = [];
  readonly #server: string;
  readonly #config: McpServerConfig;
  readonly #invoke: Invoke;
  #byDefinition = new Map<string, Capability>();

  constructor(server: string, config: McpServerConfig, invoke: Invoke) {
    this.#server = server;
    this.#config = config;
    this.#invoke = invoke;
  }

  update(entries: readonly unknown[]): void {
    const { allow, deny = [], tools: settings = {} } = this.#config;
    const named = entries.filter((entry): entry is Listed => isObject(entry) && typeof entry.name === "string");
    const listed = new Map(named.map((tool) => [tool.name, tool]));
    const missing = (names: readonly string[]): string[] => names.filter((name) => !listed.has(name));
    // A misspelt name must not leave the real tool unguarded.
    const gates = Object.keys(settings).filter((name) => settings[name]?.needsApproval);
    const gateAll =
      missing([...gates, ...deny]).length > 0 &&
      strictestOf(missing(gates).map((name) => settings[name]?.needsApproval));

    const problems = named.length < entries.length ? ["lists a tool with no name, which is left out"] : [];
    const unknown = missing([...new Set([...(allow ?? []), ...deny, ...Object.keys(settings)])]);
    if (unknown.length > 0) problems.push(unknownTools(unknown, [...listed.keys()], gateAll !== false));

    const byDefinition = new Map<string, Capability>();
    for (const tool of listed.values()) {
      if (deny.includes(tool.name) || (allow && !allow.includes(tool.name))) continue;
      try {
        const built = this.#build(tool, gateAll);
        const definition = canonicalJson(built);
        byDefinition.set(definition, this.#byDefinition.get(definition) ?? built);
      } catch (error) {
        problems.push(`has a tool "${tool.name}" that is left out: ${messageOf(error)}`);
      }
    }
    const tools = [...byDefinition.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    if (tools.length !== this.tools.length || tools.some((tool, index) => tool !== this.tools[index]))
      this.tools = Object.freeze(tools);
    this.#byDefinition = byDefinition;
    this.problems = problems;
  }

  #build(tool: Listed, gateAll: Gate): Capability {
    if (isObject(tool.execution) && tool.execution.taskSupport === "required")
      throw new Error("it runs only as an MCP task, and tasks are not supported");
    const { trusted, needsApproval: policy = false, tools = {} } = this.#config;
    const settings = own(tools, tool.name) ?? {};
    const execution = executionOf(trusted ? tool.annotations : undefined, settings);
    const gate = settings.needsApproval ?? (gateAll || isGated(policy, tool.name, execution));
    return Object.freeze({
      name: mcpToolName(this.#server, tool.name),
      description: [tool.description, tool.title].find((text) => typeof text === "string") ?? tool.name,
      inputSchema: schemaOf(tool),
      checksOwnFormats: true,
      execution,
      // The dispatcher has checked that the arguments are an object.
      needsApproval: gate as Capability["needsApproval"],
      onInDoubt: settings.onInDoubt,
      invoke: (args: unknown, ctx: RunContext) => this.#invoke(tool.name, args as Record<string, unknown>, ctx),
    });
  }
}

/** What stands in for gates whose tools were not found. One that was for a role must not fall to any of the staff. */
function strictestOf(gates: readonly Gate[]): Gate {
  const by = gates.map((gate) => (typeof gate === "object" ? gate.by : undefined)).find((by) => by && by !== OWNER);
  return by ? { by } : true;
}

function isGated(policy: NonNullable<McpServerConfig["needsApproval"]>, tool: string, execution: Execution): boolean {
  if (typeof policy === "object") return !policy.except.includes(tool);
  return policy === "writes" ? !execution.readOnly : policy;
}

function schemaOf({ inputSchema }: Listed): Capability["inputSchema"] {
  const schema = withoutInexactNumbers(inputSchema ?? undefined);
  try {
    return usableSchema(schema);
  } catch (error) {
    throw new Error(`its schema is broken, since ${messageOf(error)}`);
  }
}

function executionOf(annotations: unknown, { execution: stated = {} }: McpToolSettings): Execution {
  const hints = isObject(annotations) ? annotations : {};
  // Whoever says that a tool writes has overruled the server on what the tool is.
  if (hints.readOnlyHint === true) return stated.mutatesWorkspace ? stated : { readOnly: true, ...stated };
  return hints.idempotentHint === true ? { idempotent: true, ...stated } : stated;
}

function unknownTools(unknown: readonly string[], known: readonly string[], gateAll: boolean): string {
  const shown = known.slice(0, MAX_NAMES_SHOWN).join(", ") + (known.length > MAX_NAMES_SHOWN ? ", …" : "");
  const consequence = gateAll ? " Until that is put right, its other tools need approval." : "";
  return `has no tool named ${unknown.map((name) => `"${name}"`).join(" or ")}, which its settings name.${consequence} It has: ${shown || "none"}`;
}
