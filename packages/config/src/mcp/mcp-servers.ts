import { messageOf, own } from "@nonoka/core/internal";
import type { McpEntryProblem, McpManager, McpServer } from "@nonoka/mcp";
import type { Place } from "../file/place.js";
import { readText } from "../file/read.js";
import { suggest } from "../file/suggest.js";
import { need } from "../modules/packages.js";
import { Once } from "../once.js";
import type { Project } from "../project.js";
import type { McpLogin } from "./mcp-login.js";
import { type ServerSource, serverOptions } from "./server-options.js";

/** A server that cannot be used has no `source`. That is a mistake only once something starts it. */
type Declared = { source?: ServerSource | undefined; problem?: McpEntryProblem | undefined; place: Place };

/** Starts each server when an agent first needs it, and shares it among agents. */
export class McpServers {
  /** A server that had no tools at its start has them now. If this throws, the server is closed. */
  onLateTools: () => Promise<void> = async () => {};
  readonly #project: Project;
  readonly #declared = new Once<Map<string, Declared>>();
  readonly #started = new Once<McpServer>();
  readonly #managers: McpManager[] = [];
  readonly #managed = new Once<McpManager>();
  readonly #servers = new Map<object, McpServer>();
  readonly #loginCommand: (server: string) => string;
  #isClosed = false;

  constructor(project: Project, loginCommand = (server: string): string => `nonoka mcp login ${server}`) {
    this.#project = project;
    this.#loginCommand = loginCommand;
  }

  /** From `mcp` and from the editors' files. An entry under `mcp` wins, and then the later file's. */
  declared(): Promise<Map<string, Declared>> {
    return this.#declared.get("", async () => {
      const { spec, place, env } = this.#project;
      const servers = new Map<string, Declared>();
      for (const [index, path] of spec.mcpFiles.entries()) {
        const at = place.at("mcp_files", index);
        at.requireVariables();
        const { parseMcpServers } = await need("@nonoka/mcp", at);
        const problems = new Map<string, McpEntryProblem>();
        const onProblem = (problem: McpEntryProblem): void => void problems.set(problem.server, problem);
        const options = { env, workspaceFolder: at.resolve("."), onProblem };
        const found = await at.blame(async () => parseMcpServers(await readText(at.resolve(path)), options));
        for (const name of new Set([...Object.keys(found), ...problems.keys()])) {
          const problem = problems.get(name);
          // To be off in one editor says nothing of another's entry.
          if (problem?.kind === "disabled" && servers.has(name)) continue;
          // An unusable entry wins too: the earlier one may lack the very restriction that could not be kept.
          const config = own(found, name);
          servers.set(name, { source: config && { config }, problem, place: at });
        }
      }
      for (const [name, entry] of Object.entries(spec.mcp))
        servers.set(name, { source: entry && { spec: entry }, place: place.at("mcp", name) });
      return servers;
    });
  }

  /** A server that fails to start is reported and has no tools, so that the agent's others keep working. */
  start(name: string, usedAt: Place): Promise<McpServer> {
    return this.#started.get(name, async () => {
      const manager = await this.#manager(name, usedAt);
      await manager.start();
      const server = manager.server(name);
      this.#servers.set(server, server);
      return server;
    });
  }

  /** It does not start the server. */
  async login(name: string): Promise<McpLogin> {
    const manager = await this.#manager(name, this.#project.place);
    return {
      login: (options) => manager.login(name, options),
      finishLogin: (callbackUrl) => manager.finishLogin(name, callbackUrl),
      logout: () => manager.logout(name),
    };
  }

  /** Whether it is a server that has never listed its tools. */
  isDown(source: object): boolean {
    const status = this.#servers.get(source)?.status();
    return status !== undefined && status.state !== "ready" && status.tools.length === 0;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#managers.map((manager) => manager.close()));
  }

  #manager(name: string, usedAt: Place): Promise<McpManager> {
    return this.#managed.get(name, async () => {
      const servers = await this.declared();
      const declared = servers.get(name);
      if (declared) return this.#manage(name, declared);
      throw usedAt.error(`There is no MCP server "${name}". ${suggest(name, [...servers.keys()], "Servers")}`);
    });
  }

  async #manage(name: string, { source, problem, place }: Declared): Promise<McpManager> {
    place.requireVariables();
    if (!source) throw place.error(problem?.message ?? `A number or a switch here holds the text "\${". Correct it.`);
    if (problem) this.#project.warn(place.error(problem.message).message);
    const { McpManager } = await need("@nonoka/mcp", place);
    const { server, tokenStore } = await serverOptions(source, this.#project.modules, place);
    return place.blame(() => {
      if (this.#isClosed) throw new Error("The config is closed. Load it again.");
      let isLate = false;
      const manager: McpManager = new McpManager({
        servers: { [name]: server },
        tokenStore,
        loginHint: () => `Run "${this.#loginCommand(name)}"`,
        onStatus: async ({ state, tools, error, problems }) => {
          for (const fault of error ? [error, ...problems] : problems) this.#project.warn(place.error(fault).message);
          if (state === "unauthorized") isLate = tools.length === 0;
          if (state !== "ready" || !isLate) return;
          isLate = false;
          await this.#admitLate(name, manager);
        },
      });
      this.#managers.push(manager);
      return manager;
    });
  }

  /** A misspelt approval rule would have stopped the start. It must not now leave a tool without its gate. */
  async #admitLate(name: string, manager: McpManager): Promise<void> {
    try {
      await this.onLateTools();
    } catch (error) {
      this.#project.warn(`${messageOf(error)} MCP server "${name}" is closed. Correct the file, and start again.`);
      await manager.close();
    }
  }
}
