import { evaluate, parse, type ValueNode } from "@humanwhocodes/momoa";
import { NonokaError } from "@nonoka/core";
import { isObject, messageOf } from "@nonoka/core/internal";
import { ADDRESS_KEYS, PROCESS_ALIASES } from "./editor-entry.js";

const HOLDS_TEXT = ["args", "env", "headers", ...Object.keys(PROCESS_ALIASES)];

export interface EditorFile {
  entries: [name: string, entry: unknown][];
  /** Whether a list of servers elsewhere in the file turns this one off. */
  excludes(name: string): boolean;
}

/** Finds the servers in an editor's file, given as text or as its parsed value. */
export function readEditorFile(json: unknown): EditorFile {
  const parsed = typeof json === "string" ? parseText(json) : json;
  const file = isObject(parsed) ? parsed : {};
  const mcp = isObject(file.mcp) ? file.mcp : {};
  const onlyLists = [mcp.allowed, file.allowMCPServers].filter(Array.isArray);
  const neverLists = [mcp.excluded, file.excludeMCPServers, file.disabledMcpServers].filter(Array.isArray);
  return {
    entries: entriesOf(file, [mcp.servers, file.servers, file.mcpServers].filter(isObject)),
    excludes: (name) =>
      onlyLists.some((names) => !names.includes(name)) || neverLists.some((names) => names.includes(name)),
  };
}

function entriesOf(file: Record<string, unknown>, sections: readonly object[]): EditorFile["entries"] {
  if (sections.length > 0) return Object.entries(Object.fromEntries(sections.flatMap(Object.entries)));
  // A plugin's file has its servers at the top.
  const maps = Object.entries(file).filter((pair): pair is [string, Record<string, unknown>] => isObject(pair[1]));
  if (maps.some(([, map]) => ADDRESS_KEYS.some((key) => typeof map[key] === "string"))) return maps;
  throw new NonokaError(
    "invalid_config",
    `The MCP JSON needs an "mcpServers" or a "servers" object, or servers by name, each with a "command" or a "url".`,
  );
}

function parseText(raw: string): unknown {
  const text = raw.replace(/^\uFEFF/, "");
  try {
    return dataOf(parse(text, { mode: "jsonc", allowTrailingCommas: true }).body, text);
  } catch (error) {
    throw new NonokaError("invalid_config", `The MCP JSON is not valid${whereIs(error)}.`);
  }
}

/** The parser's message is not shown, since it quotes the file, which may hold a key. */
function whereIs(error: unknown): string {
  // For this one it may give the first line.
  if (messageOf(error).includes("end of input")) return ", since it ends too soon";
  return isObject(error) && error.line ? ` at line ${error.line}, column ${error.column}` : "";
}

/** A number that a server gets as text stays as it was written, be it a 64-bit id or the version `3.10`. */
function dataOf(node: ValueNode, text: string, key = "", parentKey = ""): unknown {
  if (node.type === "Array") return node.elements.map(({ value }) => dataOf(value, text, "", key));
  if (node.type === "Object") {
    const pairs = node.members.map(({ name, value }) => [String(evaluate(name)), value] as const);
    return Object.fromEntries(pairs.map(([name, value]) => [name, dataOf(value, text, name, key)]));
  }
  const value = evaluate(node);
  const written = text.slice(node.loc.start.offset, node.loc.end.offset);
  return node.type === "Number" && HOLDS_TEXT.includes(parentKey) && written !== String(value) ? written : value;
}
