import { type Capability, type LiveTools, NonokaError } from "@nonoka/core";
import { isObject, messageOf } from "@nonoka/core/internal";
import { checkServerConfig, type McpServerConfig } from "./config/server-config.js";
import { ManagedServer, type McpServer, type McpServerStatus } from "./server.js";

export interface McpManagerOptions {
  /** By name, which is the prefix of each server's tools. */
  servers: Readonly<Record<string, McpServerConfig>>;
  /** Told whenever a server's status changes. Without it, errors and problems are process warnings. */
  onStatus?: (status: McpServerStatus) => void;
}

/** Runs MCP servers and keeps them connected. It is itself a live registry of all their tools. */
export class McpManager implements LiveTools {
  readonly #servers: ReadonlyMap<string, ManagedServer>;
  #lists: readonly (readonly Capability[])[] = [];
  #tools: readonly Capability[] = Object.freeze([]);
  #isClosed = false;

  /** Checks the settings, and starts nothing. */
  constructor({ servers, onStatus = warnOnce() }: McpManagerOptions) {
    if (!isObject(servers)) {
      throw new NonokaError(
        "invalid_config",
        `McpManager needs "servers". For an editor's JSON, use parseMcpServers().`,
      );
    }
    const report = async (status: McpServerStatus): Promise<void> => {
      try {
        await onStatus(status);
      } catch (error) {
        process.emitWarning(`The onStatus of McpManager threw: ${messageOf(error)}`);
      }
    };
    const names = Object.keys(servers).sort();
    this.#servers = new Map(
      names.map((name) => [name, new ManagedServer(name, checkServerConfig(name, servers[name]), report)]),
    );
  }

  /**
   * Starts the named servers, or all, together, and gives their statuses. One that fails is `failed` there, and the
   * rest work. Servers that are running are left alone, so it is safe to call again.
   */
  async start(names: readonly string[] = [...this.#servers.keys()]): Promise<McpServerStatus[]> {
    if (this.#isClosed) throw new NonokaError("mcp_closed", "This McpManager is closed. Make a new one.");
    const servers = names.map((name) => this.#find(name));
    await Promise.all(servers.map(({ supervisor }) => supervisor.start()));
    return servers.map((server) => server.status());
  }

  list(): readonly Capability[] {
    const lists = [...this.#servers.values()].map((server) => server.list());
    if (lists.some((list, index) => list !== this.#lists[index])) {
      this.#lists = lists;
      this.#tools = Object.freeze(lists.flat());
    }
    return this.#tools;
  }

  /** The live registry of one server. It is empty until the server has started. */
  server(name: string): McpServer {
    return this.#find(name);
  }

  status(): McpServerStatus[] {
    return [...this.#servers.values()].map((server) => server.status());
  }

  /** Resolves once every server process has ended. Close the Runner first, or its calls in flight are in doubt. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#servers.values()].map(({ supervisor }) => supervisor.close()));
  }

  #find(name: string): ManagedServer {
    const server = this.#servers.get(name);
    if (server) return server;
    const known = [...this.#servers.keys()].join(", ") || "none";
    throw new NonokaError("unknown_mcp_server", `There is no MCP server named "${name}". Servers: ${known}.`);
  }
}

/** So that an agent never silently goes without a server's tools. */
function warnOnce(): (status: McpServerStatus) => void {
  const previous = new Map<string, string[]>();
  return ({ name, error, problems }) => {
    const messages = error ? [error, ...problems] : problems;
    for (const message of messages)
      if (!previous.get(name)?.includes(message)) process.emitWarning(message, "McpWarning");
    previous.set(name, messages);
  };
}
