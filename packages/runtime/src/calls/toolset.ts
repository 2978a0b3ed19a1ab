import type { Agent, Capability, JsonSchema, ToolDefinition } from "@nonoka/core";
import { canonicalJson, isLive, mapSchema, toolsOf } from "@nonoka/core/internal";
import { digest } from "../journal/digest.js";
import { estimateText } from "../models/token-meter.js";

/** An agent's tools at one moment. It stays the same object for as long as they do not change. */
export interface Toolset {
  readonly byName: ReadonlyMap<string, Capability>;
  readonly definitions: readonly ToolDefinition[];
  readonly tokens: number;
  readonly digest: string;
  /** What each registry listed. */
  readonly lists: readonly (readonly Capability[])[];
}

const toolsets = new WeakMap<Agent, Toolset>();

export function toolsetOf(agent: Agent): Toolset {
  const known = toolsets.get(agent);
  if (known?.lists.length === 0) return known;
  const lists = agent.tools.filter(isLive).map((registry) => registry.list());
  if (known?.lists.every((list, index) => list === lists[index])) return known;

  const byName = toolsOf(agent);
  const definitions = [...byName.values()].map(({ name, description, inputSchema, strict }) => ({
    name,
    description,
    inputSchema,
    ...(strict && { strict }),
  }));
  const json = JSON.stringify(definitions);
  const toolset = { byName, definitions, tokens: estimateText(json), digest: digest(json), lists };
  toolsets.set(agent, toolset);
  return toolset;
}

/** An approval holds only while this stays the same. Defaults are left out: a computed one differs in each process. */
export function fingerprintOf({ inputSchema }: Capability): string {
  const fingerprint = fingerprints.get(inputSchema) ?? digest(canonicalJson(withoutDefaults(inputSchema))).slice(0, 12);
  fingerprints.set(inputSchema, fingerprint);
  return fingerprint;
}

const fingerprints = new WeakMap<object, string>();

function withoutDefaults(schema: JsonSchema): JsonSchema {
  return mapSchema(schema, ({ default: _, ...rest }) => rest);
}
