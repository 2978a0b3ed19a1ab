import { isObject, messageOf } from "@nonoka/core/internal";
import { translateEntry } from "./editor-entry.js";
import { readEditorFile } from "./editor-file.js";
import { isSwitchedOff } from "./editor-restrictions.js";
import { type EditorVariables, fillVariables } from "./editor-variables.js";
import { checkServerConfig, type McpServerConfig } from "./server-config.js";

/** Why an entry of an editor's file is missing from the result, or is not there as it was written. */
export interface McpEntryProblem {
  server: string;
  /** An entry that is `unusable` or `disabled` is left out. One with `ignored_settings` is kept. */
  kind: "unusable" | "disabled" | "ignored_settings";
  message: string;
}

export interface ParseMcpServersOptions extends EditorVariables {
  /** Throw from it to refuse the whole file. Without it, each problem but `disabled` is a process warning. */
  onProblem?: (problem: McpEntryProblem) => void;
}

type Outcome = { config?: McpServerConfig; problem?: Omit<McpEntryProblem, "server"> };

/**
 * Reads an editor's `mcpServers` JSON, VS Code's `servers` or a plugin's file, from its text or its parsed value.
 * An entry that cannot be used is reported and left out. Only a fault in the file as a whole is thrown.
 *
 * @example
 * ```ts
 * import { readFile } from "node:fs/promises";
 * import { McpManager, parseMcpServers } from "@nonoka/mcp";
 *
 * const mcp = new McpManager({ servers: parseMcpServers(await readFile(".mcp.json", "utf8")) });
 * ```
 */
export function parseMcpServers(json: unknown, options: ParseMcpServersOptions = {}): Record<string, McpServerConfig> {
  const { onProblem = warn } = options;
  const file = readEditorFile(json);
  const servers = file.entries.flatMap(([server, entry]): [string, McpServerConfig][] => {
    const isOff = file.excludes(server) || (isObject(entry) && isSwitchedOff(entry));
    const { config, problem } = isOff ? disabled(server) : readEntry(server, entry, options);
    if (problem) onProblem({ server, ...problem });
    return config ? [[server, config]] : [];
  });
  return Object.fromEntries(servers);
}

function readEntry(server: string, entry: unknown, variables: EditorVariables): Outcome {
  try {
    const { settings, ignored } = translateEntry(server, isObject(entry) ? entry : {});
    const config = checkServerConfig(server, fillVariables(server, settings, variables));
    if (ignored.length === 0) return { config };
    const message = `MCP server "${server}" has unknown settings, which are ignored: ${ignored.join(", ")}.`;
    return { config, problem: { kind: "ignored_settings", message } };
  } catch (error) {
    return { problem: { kind: "unusable", message: messageOf(error) } };
  }
}

function disabled(server: string): Outcome {
  return { problem: { kind: "disabled", message: `MCP server "${server}" is disabled in its file. Enable it there.` } };
}

function warn({ kind, message }: McpEntryProblem): void {
  if (kind === "disabled") return;
  process.emitWarning(kind === "unusable" ? `${message} The server is left out.` : message, "McpWarning");
}
