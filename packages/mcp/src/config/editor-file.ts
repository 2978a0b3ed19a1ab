import { NonokaError } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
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
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return tree && dataOf(tree, text);
  const line = text.slice(0, first.offset + 1).split("\n").length;
  throw new NonokaError(
    "invalid_config",
    `The MCP JSON is not valid: ${printParseErrorCode(first.error)} at line ${line}.`,
  );
}

/** A number that a server gets as text stays as it was written, be it a 64-bit id or the version `3.10`. */
function dataOf(node: Node, text: string, key = "", parentKey = ""): unknown {
  const { type, value, offset, length, children = [] } = node;
  if (type === "array") return children.map((item) => dataOf(item, text, "", key));
  if (type === "object") {
    const pairs = children.map((property) => property.children as [Node, Node]);
    return Object.fromEntries(pairs.map(([name, item]) => [name.value, dataOf(item, text, name.value, key)]));
  }
  const written = text.slice(offset, offset + length);
  return type === "number" && HOLDS_TEXT.includes(parentKey) && written !== String(value) ? written : value;
}
