import type { Entry, Instance } from "./events.js";
import { type Block, blocksOf, type Statement, type WorkflowSpec } from "./program/workflow.js";

export function describeWorkflow({ name, role, rounds, maxConcurrency, body }: WorkflowSpec): string[] {
  return [`${name}: ${role}, ${rounds} rounds, maxConcurrency ${maxConcurrency}`, ...describeBlock(body, "  ")];
}

export function describeEntry(entry: Entry, { session, id }: Instance): string {
  switch (entry.type) {
    case "began":
      return `begins ${id} in ${session}`;
    case "asked":
      return `asks for ${[entry.ref, ...Object.values(entry.wait ?? {})].join(" ").trim()}`;
    case "ended":
      return entry.hasThrown ? "throws" : "returns";
    default:
      return `sees ${entry.ref}: ${entry.value}`;
  }
}

function describeBlock(block: Block, indent: string): string[] {
  return block.flatMap((statement) => [
    `${indent}${describeStatement(statement)}`,
    ...blocksOf(statement).flatMap((inner, at) =>
      inner.length > 0 ? [`${indent}  ${labelOf(statement, at)}:`, ...describeBlock(inner, `${indent}    `)] : [],
    ),
  ]);
}

function describeStatement({ id, type, ...fields }: Statement): string {
  const traits = Object.entries(fields).filter(
    ([, value]) => value !== undefined && value !== false && !Array.isArray(value),
  );
  return `${id} ${type} ${traits.map((trait) => trait.join(" ")).join(", ")}`.trim();
}

function labelOf(statement: Statement, at: number): string {
  if (statement.type === "wait") return at === 0 ? "if it comes" : "at the deadline";
  if (statement.type === "try") return at === 0 ? "try" : "catch";
  if (statement.type === "map") return "each item";
  const isSequel = statement.type === "race" && at >= statement.branches.length;
  return isSequel ? `if branch ${at - statement.branches.length} wins` : `branch ${at}`;
}
