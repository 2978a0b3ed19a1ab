import type { Capability } from "@nonoka/core";
import { fitsPattern, isObject, own } from "@nonoka/core/internal";
import type { Place } from "../file/place.js";
import { suggest } from "../file/suggest.js";
import type { ApprovalSpec, CompletionRuleSpec } from "../schema/agent.js";
import type { Condition } from "../schema/conditions.js";

export function toolsNamedBy({ tool: pattern }: ApprovalSpec, tools: readonly Capability[]): Capability[] {
  return tools.filter(({ name }) => fitsPattern(pattern, name));
}

/** A rule with a misspelt tool, argument or value would silently guard nothing. */
export function assertApprovalApplies(
  rule: ApprovalSpec,
  tools: readonly Capability[],
  place: Place,
  hasWorkflows: boolean,
): void {
  const named = toolsNamedBy(rule, tools);
  if (named.length === 0) {
    const fix =
      suggestTool(rule.tool, tools) +
      (hasWorkflows ? " If a workflow calls it, list it in that workflow's tools." : "");
    throw place.error(`No tool matches "${rule.tool}", so this rule guards nothing. ${fix}`);
  }
  if (typeof rule.when !== "object") return;
  for (const [path, condition] of Object.entries(rule.when)) {
    const keys = path.split(".");
    assertArgumentExists(keys[0] ?? "", rule.tool, named, place.at("when", path));
    const schemas = named.map(({ inputSchema }) => keys.reduce<unknown>(propertyOf, inputSchema));
    assertCanEqual(condition, schemas, place.at("when", path));
  }
}

/** A rule with a misspelt tool or argument would send every answer back. */
export function assertCanBeMet(rule: CompletionRuleSpec, tools: readonly Capability[], place: Place): void {
  if (!("toolSucceeded" in rule || "commandPassed" in rule)) return;
  const tool = "toolSucceeded" in rule ? rule.toolSucceeded : rule.commandPassed;
  const named = tools.filter(({ name }) => name === tool);
  if (named.length === 0) throw place.error(`There is no tool "${tool}". ${suggestTool(tool, tools)}`);
  for (const argument of Object.keys(rule.args ?? {}))
    assertArgumentExists(argument, tool, named, place.at("args", argument));
}

export function suggestTool(wanted: string, tools: readonly Capability[]): string {
  return suggest(wanted, [...new Set(tools.map(({ name }) => name))], "Tools");
}

function assertArgumentExists(argument: string, tool: string, named: readonly Capability[], place: Place): void {
  const declared = named.map(({ inputSchema }) => inputSchema.properties);
  if (!declared.every(isObject)) return;
  const known = declared.flatMap((properties) => Object.keys(properties));
  if (!known.includes(argument))
    throw place.error(`"${tool}" has no argument "${argument}". ${suggest(argument, known, "Arguments")}`);
}

function assertCanEqual({ eq, in: among = [] }: Condition, schemas: readonly unknown[], place: Place): void {
  const options = schemas.flatMap((schema) =>
    isObject(schema) && Array.isArray(schema.anyOf) ? schema.anyOf : schema,
  );
  for (const text of (eq === undefined ? among : [eq, ...among]).map(String)) {
    if (options.some((schema) => admits(schema, text))) continue;
    const values = options.flatMap((schema) => valuesOf(schema) ?? []);
    const fix = values.length > 0 ? suggest(text, values, "Values") : "It is a number, such as 5000.";
    throw place.error(`This argument is never "${text}", so the rule would let calls through. ${fix}`);
  }
}

/** True unless the schema rules the value out. */
function admits(schema: unknown, text: string): boolean {
  const isNumeric = isObject(schema) && (schema.type === "number" || schema.type === "integer");
  return valuesOf(schema)?.includes(text) ?? (!isNumeric || String(Number(text)) === text);
}

/** All that it can be, if the schema lists that. */
function valuesOf(schema: unknown): string[] | undefined {
  if (!isObject(schema)) return undefined;
  if (Array.isArray(schema.enum)) return schema.enum.map(String);
  if ("const" in schema) return [String(schema.const)];
  return schema.type === "boolean" ? ["true", "false"] : schema.type === "null" ? [] : undefined;
}

function propertyOf(schema: unknown, key: string): unknown {
  return isObject(schema) && isObject(schema.properties) ? own(schema.properties, key) : undefined;
}
