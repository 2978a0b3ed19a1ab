import type { Capability, LiveTools, RunContext } from "@nonoka/core";
import { isObject, messageOf, own } from "@nonoka/core/internal";
import type { OAuthOptions } from "./auth/oauth-context.js";
import type { McpServerConfig } from "./config/server-config.js";
import { START_TIMEOUT_MS } from "./connection/connect.js";
import type { Connection } from "./connection/connection.js";
import { waitAtMost } from "./connection/deadline.js";
import type { Diagnostics } from "./connection/diagnostics.js";
import { type Endpoint, endpointOf } from "./connection/endpoint.js";
import { type ServerState, Supervisor } from "./connection/supervisor.js";
import { callTool } from "./tools/call-tool.js";
import { Catalog } from "./tools/catalog.js";
import { listTools } from "./tools/list-tools.js";

const CALL_TIMEOUT_MS = 300_000;
/** How long a result waits for a new list of tools. */
const RELIST_WAIT_MS = 2000;

/**
 * How one server is doing.
 *
 * @example
 * ```ts
 * import type { McpManager } from "@nonoka/mcp";
 *
 * declare const mcp: McpManager;
 *
 * for (const { state, error } of await mcp.start()) if (state !== "ready") console.error(error);
 * ```
 */
export interface McpServerStatus {
  name: string;
  state: ServerState;
  /** The names that a model sees. */
  tools: string[];
  /** Why it is `failed`, `restarting` or `unauthorized`, with its last output. */
  error: string | undefined;
  /** What is wrong though the server works: a tool that was left out, or a setting that names no tool. */
  problems: string[];
}

/**
 * One server's tools, as a live registry. They stay listed while the server restarts.
 *
 * @example
 * ```ts
 * import type { McpManager } from "@nonoka/mcp";
 *
 * declare const mcp: McpManager;
 *
 * const agent = defineAgent({ name: "support", model: "openai/gpt-5", tools: [mcp.server("shop")] });
 * ```
 */
export interface McpServer extends LiveTools {
  status(): McpServerStatus;
}

export class ManagedServer implements McpServer {
  readonly supervisor: Supervisor;
  readonly endpoint: Endpoint;
  readonly #name: string;
  readonly #config: McpServerConfig;
  readonly #onStatus: (status: McpServerStatus) => void;
  readonly #diagnostics: Diagnostics;
  readonly #catalog: Catalog;
  #relisting: Promise<void> | undefined;
  #relistFaults: string[] = [];
  #reported = "";

  constructor(name: string, config: McpServerConfig, oauth: OAuthOptions, onStatus: (status: McpServerStatus) => void) {
    this.#name = name;
    this.#config = config;
    this.#onStatus = onStatus;
    this.endpoint = endpointOf(name, config, oauth);
    this.#diagnostics = this.endpoint.diagnostics;
    this.#catalog = new Catalog(name, config, (tool, args, ctx) => this.#call(tool, args, ctx));
    this.supervisor = new Supervisor(this.endpoint, {
      prepare: (connection) => this.#follow(connection),
      onChange: () => this.#report(),
    });
  }

  list(): readonly Capability[] {
    return this.#catalog.tools;
  }

  status(): McpServerStatus {
    const { state, error } = this.supervisor;
    const problems = [...this.#catalog.problems, ...this.#relistFaults].map((text) => this.#diagnostics.sentence(text));
    return { name: this.#name, state, tools: this.list().map(({ name }) => name), error, problems };
  }

  async #call(tool: string, args: Record<string, unknown>, ctx: RunContext): Promise<unknown> {
    const connection = await this.supervisor.connection(ctx.signal);
    const timeoutMs = own(this.#config.tools ?? {}, tool)?.timeoutMs ?? this.#config.timeoutMs ?? CALL_TIMEOUT_MS;
    const result = await callTool(connection, { tool, args, timeoutMs, ctx }, this.#diagnostics);
    // A call that unlocks other tools should have them in the very next turn.
    if (this.#relisting) await waitAtMost(RELIST_WAIT_MS, this.#relisting);
    return result;
  }

  /** Lists the tools now and at each change. Listings never overlap, and a burst of changes costs one more. */
  async #follow(connection: Connection): Promise<void> {
    let latest = this.#load(connection);
    let isQueued = false;
    connection.onToolsChanged = () => {
      if (isQueued) return;
      isQueued = true;
      const relist = (): Promise<void> => {
        isQueued = false;
        return this.#reload(connection);
      };
      latest = latest.then(relist, () => {});
      this.#relisting = latest;
    };
    await latest;
    // Some servers add tools just after the handshake.
    await latest;
  }

  async #load(connection: Connection): Promise<void> {
    const listed = await listTools(connection, this.#config.startTimeoutMs ?? START_TIMEOUT_MS);
    // Only the description, since a name or a schema that was changed would no longer be the server's.
    const concealed = (tool: unknown): unknown =>
      isObject(tool) ? { ...tool, description: this.#diagnostics.withoutTokens(tool.description) } : tool;
    this.#catalog.update(listed.map(concealed));
    this.#relistFaults = [];
  }

  async #reload(connection: Connection): Promise<void> {
    await this.#load(connection).catch((error) => {
      if (!connection.lost.aborted)
        this.#relistFaults = [`could not list its new tools, so the old ones stay: ${messageOf(error)}`];
    });
    if (this.supervisor.state === "ready") this.#report();
  }

  #report(): void {
    const status = this.status();
    const text = JSON.stringify(status);
    if (text === this.#reported) return;
    this.#reported = text;
    this.#onStatus(status);
  }
}
