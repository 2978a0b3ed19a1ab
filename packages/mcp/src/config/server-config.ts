import {
  type Capability,
  type Duration,
  type Execution,
  NonokaError,
  type RunContext,
  type ToolApproval,
} from "@nonoka/core";
import { isObject, MAX_TIMEOUT_MS, parseDuration } from "@nonoka/core/internal";
import { z } from "zod";
import { type McpOAuthConfig, oauthSchema } from "./oauth-config.js";

type ApprovalCheck = (args: Record<string, unknown>, ctx: RunContext) => boolean | Promise<boolean>;

/**
 * What you state about one tool. It overrides the server's settings and annotations.
 *
 * @example
 * ```ts
 * import type { McpToolSettings } from "@nonoka/mcp";
 *
 * const refund: McpToolSettings = { needsApproval: { by: "manager", when: ({ cents }) => Number(cents) > 5000 } };
 * ```
 */
export interface McpToolSettings {
  needsApproval?: boolean | ApprovalCheck | ToolApproval<Record<string, unknown>>;
  execution?: Execution;
  onInDoubt?: Capability["onInDoubt"];
  timeoutMs?: number;
}

interface CommonConfig {
  /** Believe the server's `readOnlyHint` and `idempotentHint`. Such tools run again when their outcome is unknown. */
  trusted?: boolean;
  /** Offer only these tools, by the server's own names. */
  allow?: readonly string[];
  /** Never offer these. */
  deny?: readonly string[];
  /** `"writes"` gates every tool that is not known to be `readOnly`, and `{ except }` every tool but those. */
  needsApproval?: boolean | "writes" | { except: readonly string[] };
  /** By the server's own names. */
  tools?: Readonly<Record<string, McpToolSettings>>;
  /** How long a call may go without an answer or a progress report. 300,000 by default. */
  timeoutMs?: number;
  /** For the handshake and the list of tools. 60,000 by default. */
  startTimeoutMs?: number;
  /** 30,000 by default. */
  pingIntervalMs?: number;
  /** 10,000 by default. */
  pingTimeoutMs?: number;
}

/**
 * A server that Nonoka starts as a child process.
 *
 * @example
 * ```ts
 * import type { StdioServerConfig } from "@nonoka/mcp";
 *
 * const files: StdioServerConfig = { command: "npx", args: ["-y", "@modelcontextprotocol/server-filesystem", "."] };
 * ```
 */
export interface StdioServerConfig extends CommonConfig {
  type?: "stdio";
  /** A program, which is run without a shell. */
  command: string;
  args?: readonly string[];
  /** All that the server gets, besides `HOME`, `LOGNAME`, `PATH`, `SHELL`, `TERM` and `USER`. */
  env?: Readonly<Record<string, string>>;
  cwd?: string;
}

/**
 * Gives the headers for one request. It is asked for every request, so it should cache what is slow to get.
 *
 * @example
 * ```ts
 * import { readFile } from "node:fs/promises";
 * import type { McpHeaders } from "@nonoka/mcp";
 *
 * const headers: McpHeaders = async () => ({ Authorization: `Bearer ${await readFile("/run/token", "utf8")}` });
 * ```
 */
export type McpHeaders = () => Readonly<Record<string, string>> | Promise<Readonly<Record<string, string>>>;

/**
 * A server that Nonoka reaches over HTTP.
 *
 * @example
 * ```ts
 * import type { RemoteServerConfig } from "@nonoka/mcp";
 *
 * const shop: RemoteServerConfig = { url: "https://shop.example/mcp", allow: ["find_order"] };
 * ```
 */
export interface RemoteServerConfig extends CommonConfig {
  /** Without it, Streamable HTTP is tried first and then SSE. */
  type?: "http" | "sse";
  url: string;
  /** For a token that changes, give a function. With an `Authorization` header, OAuth is not used. */
  headers?: Readonly<Record<string, string>> | McpHeaders;
  /** Most servers that use OAuth need no setting. `false` turns it off. */
  oauth?: McpOAuthConfig | false;
}

export type McpServerConfig = StdioServerConfig | RemoteServerConfig;

const duration = z.number().positive().max(MAX_TIMEOUT_MS).optional();
const flag = z.boolean().optional();
const names = z.array(z.string().trim()).optional();
/** JSON and YAML files often leave a port or a switch unquoted. */
const text = z
  .union([z.string(), z.number(), z.boolean()], "expected text")
  .transform(String)
  .refine((value) => !value.includes("\0"), "cannot hold a NUL character");

const check = z.custom<ApprovalCheck>((value) => typeof value === "function");
// A `by` that is there but undefined must not come to mean any of the staff.
const approval = z.strictObject({
  by: z.string().trim().min(1).exactOptional(),
  when: check.optional(),
  reason: z.string().optional(),
  expiresIn: z.custom<Duration>((value) => Boolean(parseDuration(value))).optional(),
});

const toolSettings = z.strictObject({
  needsApproval: z
    .union(
      [z.boolean(), check, approval],
      `expected true, false, a function or { by: "role", when?, reason?, expiresIn? }`,
    )
    .optional(),
  execution: z
    .strictObject({ readOnly: flag, idempotent: flag, exclusive: flag, mutatesWorkspace: flag, pagination: flag })
    .refine(
      ({ readOnly, mutatesWorkspace }) => !(readOnly && mutatesWorkspace),
      "cannot be both readOnly and mutatesWorkspace",
    )
    .optional(),
  onInDoubt: z.enum(["pause", "report"]).optional(),
  timeoutMs: duration,
});

const common = {
  trusted: flag,
  allow: names,
  deny: names,
  needsApproval: z
    .union(
      [z.literal([true, false, "writes"]), z.strictObject({ except: names.unwrap() })],
      `expected true, false, "writes" or { except: [names] }`,
    )
    .optional(),
  tools: z.record(z.string().trim(), toolSettings).optional(),
  timeoutMs: duration,
  startTimeoutMs: duration,
  pingIntervalMs: duration,
  pingTimeoutMs: duration,
};

const stdio = z.strictObject({
  type: z.literal("stdio").optional(),
  command: z.string().trim().min(1),
  args: z.array(text).optional(),
  env: z.record(z.string(), text).optional(),
  cwd: z.string().optional(),
  ...common,
});

/** Unlike a union, it explains a mistake against `schema` alone. */
function exceptWhen<Other, Value>(
  isOther: (value: unknown) => value is Other,
  schema: z.ZodType<Value>,
): z.ZodType<Other | Value> {
  return z.unknown().transform((value, ctx) => {
    if (isOther(value)) return value;
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    ctx.issues.push(...parsed.error.issues.map((issue) => ({ ...issue, input: value }) as z.core.$ZodRawIssue));
    return z.NEVER;
  });
}

export const headersSchema = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
  text.pipe(
    z
      .string()
      .trim()
      .regex(/^[\t -~]*$/, "expected one line of ASCII text"),
  ),
);

const remote = z.strictObject({
  type: z.enum(["http", "sse"]).optional(),
  url: z
    .url({ protocol: /^https?$/, error: "expected an http:// or https:// address" })
    .refine((url) => !/^[^/]*\/\/[^/?#]*@/.test(url), "credentials go in headers, not before the host"),
  headers: exceptWhen((value): value is McpHeaders => typeof value === "function", headersSchema).optional(),
  oauth: exceptWhen((value) => value === false, oauthSchema).optional(),
  ...common,
});

export const STDIO_SETTINGS: readonly string[] = Object.keys(stdio.shape);
export const REMOTE_SETTINGS: readonly string[] = Object.keys(remote.shape);

export function serverError(name: string, fault: string): NonokaError {
  return new NonokaError("invalid_config", `MCP server "${name}" ${fault}.`);
}

/** A checked copy. Unknown keys are refused, since a misspelt `needsApproval` would silently open a gate. */
export function checkServerConfig(name: string, config: unknown): McpServerConfig {
  if (!isObject(config) || "command" in config === "url" in config)
    throw serverError(name, `needs either a "command" or a "url"`);

  const schema = "command" in config ? stdio : remote;
  const { data, error } = schema.safeParse(config);
  if (data) return data;
  const faults = error.issues.map(({ code, path, message }) => {
    if (path.length > 0) return `${path.join(".")}: ${message}`;
    return code === "unrecognized_keys" ? `${message}. Settings: ${Object.keys(schema.shape).join(", ")}` : message;
  });
  throw serverError(name, `has bad settings: ${faults.join("; ")}`);
}
