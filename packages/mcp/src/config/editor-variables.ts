import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve, sep } from "node:path";
import { parseEnv } from "node:util";
import { isObject, messageOf, own } from "@nonoka/core/internal";
import { mapText } from "../map-text.js";
import { serverError } from "./server-config.js";

/** What the variables in an editor's file stand for. */
export interface EditorVariables {
  /** For `${NAME}`, `${NAME:-default}` and `${env:NAME}`. `process.env` by default. */
  env?: Readonly<Record<string, string | undefined>>;
  /** For `${input:id}`. */
  inputs?: Readonly<Record<string, string>>;
  /** For `${workspaceFolder}`. The working directory by default. */
  workspaceFolder?: string;
}

/** A server's settings with their variables filled in, and their `envFile` read into `env`. */
export function fillVariables(server: string, settings: object, variables: EditorVariables): object {
  const filled = mapText(settings, (text) => expand(server, text, variables)) as Record<string, unknown>;
  const { envFile, env = {}, ...rest } = filled;
  if (!isObject(env) || (envFile === undefined && !("env" in filled))) return filled;
  const all = { ...(envFile ? readEnvFile(server, String(envFile), variables) : {}), ...env };
  // With null, VS Code leaves a variable unset.
  return { ...rest, env: Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null)) };
}

function readEnvFile(server: string, path: string, { workspaceFolder = "." }: EditorVariables): object {
  try {
    return parseEnv(new TextDecoder().decode(readFileSync(resolve(workspaceFolder, path))));
  } catch (error) {
    throw serverError(server, `has an envFile that cannot be read: ${messageOf(error)}`);
  }
}

function expand(server: string, text: string, variables: EditorVariables): string {
  const { env = process.env, inputs = {}, workspaceFolder = process.cwd() } = variables;
  const builtIn = { workspaceFolder, userHome: homedir(), pathSeparator: sep };
  return text.replace(/\$\{(env:|input:)?([\w.-]+)(?::-([^}]*))?\}/g, (whole, kind, name, fallback) => {
    const value = kind === "input:" ? own(inputs, name) : ((kind ? undefined : own(builtIn, name)) ?? own(env, name));
    const chosen: string | undefined = value || (fallback ?? value);
    if (chosen !== undefined) return chosen;
    const fix =
      kind === "input:"
        ? `Write \${env:NAME} in its place, or give "${name}" in the inputs of parseMcpServers()`
        : `Set ${name} in the environment`;
    throw serverError(server, `uses ${whole}, which has no value. ${fix}`);
  });
}
