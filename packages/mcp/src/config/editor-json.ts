import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve, sep } from "node:path";
import { parseEnv } from "node:util";
import { NonokaError } from "@nonoka/core";
import { isObject, messageOf, own } from "@nonoka/core/internal";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { mapText } from "../map-text.js";
import { checkServerConfig, type McpServerConfig } from "./server-config.js";

/** What the variables in an editor's file stand for. */
export interface EditorVariables {
  /** For `${NAME}`, `${NAME:-default}` and `${env:NAME}`. `process.env` by default. */
  env?: Readonly<Record<string, string | undefined>>;
  /** For `${input:id}`. */
  inputs?: Readonly<Record<string, string>>;
  /** For `${workspaceFolder}`. The working directory by default. */
  workspaceFolder?: string;
}

const OUR_KEYS = {
  serverUrl: "url",
  httpUrl: "url",
  transport: "type",
  transportType: "type",
  includeTools: "allow",
  excludeTools: "deny",
  disabledTools: "deny",
};
const OUR_TYPES = { local: "stdio", streamablehttp: "http" };
/** These steer only the editor. `timeout` is seconds in some and milliseconds in others. */
const IGNORED_KEYS = ["description", "disabled", "dev", "gallery", "version", "timeout", "trust"];
/** An editor asks before it runs any tool but these. */
const UNGATED_KEYS = ["autoApprove", "alwaysAllow"];

/** Reads an editor's `mcpServers` JSON, or VS Code's `servers`, from a file's text or its parsed value. */
export function parseMcpServers(json: unknown, variables: EditorVariables = {}): Record<string, McpServerConfig> {
  const file = typeof json === "string" ? parseText(json) : json;
  const servers = isObject(file) && (file.mcpServers ?? file.servers ?? (isObject(file.mcp) && file.mcp.servers));
  if (!isObject(servers)) throw invalid(`The MCP JSON needs an "mcpServers" or a "servers" object.`);

  const enabled = Object.entries(servers).filter(([, entry]) => !(isObject(entry) && entry.disabled === true));
  return Object.fromEntries(
    enabled.map(([name, entry]) => {
      const expanded = mapText(entry, (text) => expand(name, text, variables));
      const config = isObject(expanded) ? translate(withEnvFile(name, expanded, variables)) : expanded;
      return [name, checkServerConfig(name, config)];
    }),
  );
}

function parseText(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text.replace(/^\uFEFF/, ""), errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset + 1).split("\n").length;
  throw invalid(`The MCP JSON is not valid: ${printParseErrorCode(first.error)} at line ${line}.`);
}

function withEnvFile(
  server: string,
  entry: Record<string, unknown>,
  { workspaceFolder = "." }: EditorVariables,
): Record<string, unknown> {
  const { envFile, ...rest } = entry;
  if (typeof envFile !== "string") return entry;
  try {
    const fromFile = parseEnv(new TextDecoder().decode(readFileSync(resolve(workspaceFolder, envFile))));
    return { ...rest, env: Object.assign(fromFile, rest.env) };
  } catch (error) {
    throw invalid(`MCP server "${server}" has an envFile that cannot be read: ${messageOf(error)}.`);
  }
}

function translate(entry: Record<string, unknown>): Record<string, unknown> {
  const kept = Object.entries(entry).filter(([key]) => !IGNORED_KEYS.includes(key) && !UNGATED_KEYS.includes(key));
  const config = Object.fromEntries(kept.map(([key, value]) => [own(OUR_KEYS, key) ?? key, value]));
  const denied = kept.filter(([key]) => (own(OUR_KEYS, key) ?? key) === "deny").flatMap(([, names]) => names);
  if ("deny" in config) config.deny = denied;
  if (typeof config.type === "string") {
    const type = config.type.toLowerCase().replace(/[-_ ]/g, "");
    config.type = own(OUR_TYPES, type) ?? type;
  }
  // Editors write an empty `env` for remote servers too.
  if ("url" in config && isObject(config.env) && Object.keys(config.env).length === 0) delete config.env;

  const ungated = UNGATED_KEYS.map((key) => entry[key]).find(Array.isArray);
  if (!ungated) return config;
  const tools = Object.fromEntries(ungated.map((tool) => [tool, { needsApproval: false }]));
  return { needsApproval: true, tools, ...config };
}

function expand(server: string, text: string, variables: EditorVariables): string {
  const { env = process.env, inputs = {}, workspaceFolder = process.cwd() } = variables;
  const builtIn = { workspaceFolder, userHome: homedir(), pathSeparator: sep };
  return text.replace(/\$\{(env:|input:)?([\w.-]+)(?::-([^}]*))?\}/g, (whole, kind, name, fallback) => {
    const value = kind === "input:" ? own(inputs, name) : ((kind ? undefined : own(builtIn, name)) ?? own(env, name));
    const chosen: string | undefined = value || (fallback ?? value);
    if (chosen !== undefined) return chosen;
    const fix = kind === "input:" ? `Give "${name}" in inputs` : `Set ${name} in the environment`;
    throw invalid(`MCP server "${server}" uses ${whole}, which has no value. ${fix}.`);
  });
}

function invalid(message: string): NonokaError {
  return new NonokaError("invalid_config", message);
}
