import { own } from "@nonoka/core/internal";
import type { McpEntryProblem, McpManager, McpServer, McpServerConfig } from "@nonoka/mcp";
import type { Place } from "../file/place.js";
import { readText } from "../file/read.js";
import { suggest } from "../file/suggest.js";
import { need } from "../modules/packages.js";
import { Once } from "../once.js";
import type { Project } from "../project.js";

/** A server that cannot be used has no `config`. That is a mistake only once something starts it. */
type Declared = { config?: McpServerConfig | undefined; problem?: McpEntryProblem | undefined; place: Place };

/** Starts each server when an agent first needs it, and shares it among agents. */
export class McpServers {
  readonly #project: Project;
  readonly #declared = new Once<Map<string, Declared>>();
  readonly #started = new Once<McpServer>();
  readonly #managers: McpManager[] = [];
  readonly #failed = new Set<object>();
  #isClosed = false;

  constructor(project: Project) {
    this.#project = project;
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
          servers.set(name, { config: own(found, name), problem, place: at });
        }
      }
      for (const [name, config] of Object.entries(spec.mcp))
        servers.set(name, { config, place: place.at("mcp", name) });
      return servers;
    });
  }

  /** A server that fails to start is reported and has no tools, so that the agent's others keep working. */
  start(name: string, usedAt: Place): Promise<McpServer> {
    return this.#started.get(name, async () => {
      const servers = await this.declared();
      const declared = servers.get(name);
      if (!declared)
        throw usedAt.error(`There is no MCP server "${name}". ${suggest(name, [...servers.keys()], "Servers")}`);
      const manager = await this.#manage(name, declared);
      await manager.start();
      const server = manager.server(name);
      if (server.status().state === "failed") this.#failed.add(server);
      return server;
    });
  }

  isDown(source: object): boolean {
    return this.#failed.has(source);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#managers.map((manager) => manager.close()));
  }

  async #manage(name: string, { config, problem, place }: Declared): Promise<McpManager> {
    place.requireVariables();
    if (!config) throw place.error(problem?.message ?? `A number or a switch here holds the text "\${". Correct it.`);
    if (problem) this.#project.warn(place.error(problem.message).message);
    const { McpManager } = await need("@nonoka/mcp", place);
    const server = "command" in config ? { ...config, cwd: place.resolve(config.cwd ?? ".") } : config;
    return place.blame(() => {
      if (this.#isClosed) throw new Error("The config is closed. Load it again.");
      const manager = new McpManager({
        servers: { [name]: server },
        onStatus: ({ error, problems }) => {
          for (const fault of error ? [error, ...problems] : problems) this.#project.warn(place.error(fault).message);
        },
      });
      this.#managers.push(manager);
      return manager;
    });
  }
}
