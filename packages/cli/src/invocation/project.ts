import type { Config } from "@nonoka/config";
import { type Agent, NonokaError, type Workflow } from "@nonoka/core";
import { own, withBackgroundAgents } from "@nonoka/core/internal";
import type { Ownership, Runner, SessionView } from "@nonoka/runtime";
import { commandLine } from "./command-line.js";
import { StoppedShort } from "./stopped-short.js";

/** The config and its Runner, each opened when a command first needs it. */
export class Project {
  readonly #path: string | undefined;
  readonly #onWarning: (message: string) => void;
  #config: Promise<Config> | undefined;
  #runner: Promise<Runner> | undefined;
  #isStopping = false;

  constructor(path: string | undefined, onWarning: (message: string) => void) {
    this.#path = path;
    this.#onWarning = onWarning;
  }

  async config(): Promise<Config> {
    // A signal may come while a command is still preparing, which must then not go on to start a run.
    if (this.#isStopping) throw new NonokaError("runner_closed", "The process was told to stop.");
    this.#config ??= import("@nonoka/config").then(({ loadConfig }) =>
      loadConfig(this.#path, {
        onWarning: this.#onWarning,
        mcpLoginCommand: (server) => this.commandLine("mcp login", server),
      }),
    );
    return this.#config;
  }

  runner(): Promise<Runner> {
    this.#runner ??= this.config().then((config) => config.runner.build());
    return this.#runner;
  }

  async deps(): Promise<unknown> {
    return (await this.config()).deps();
  }

  /** The one that was asked for, or else the session's, or else the config's only one. */
  async agentName(asked: string | undefined, sessionId: string | undefined): Promise<string> {
    if (asked !== undefined) return asked;
    const { agents, path } = await this.config();
    const names = Object.keys(agents);
    if (names.length > 1) {
      const session = sessionId === undefined ? undefined : await this.findSession(sessionId);
      if (session) return session.agent;
      throw new NonokaError("invalid_argument", `Choose an agent with --agent. Agents: ${names.join(", ")}.`);
    }
    if (names[0] !== undefined) return names[0];
    const workflows = Object.keys(await (await this.config()).workflows()).join(", ");
    const fix = workflows && ` To start a workflow, use "run --workflow NAME". Workflows: ${workflows}.`;
    throw new NonokaError("invalid_config", `${path} has no "agent" and no "agents".${fix}`);
  }

  /** With `offline`, it needs no API key. */
  async agent(name: string, options: { offline?: boolean } = {}): Promise<Agent> {
    const { agents, path } = await this.config();
    const entry = own(agents, name);
    if (entry) return entry.build(options);
    if (own(await (await this.config()).workflows(), name))
      throw new NonokaError("invalid_argument", `"${name}" is a workflow, and takes no prompt. Use "run --workflow".`);
    throw new NonokaError(
      "invalid_argument",
      `${path} has no agent "${name}". Agents: ${Object.keys(agents).join(", ") || "none"}.`,
    );
  }

  async workflow(name: string): Promise<Workflow> {
    const config = await this.config();
    const workflows = await config.workflows();
    const entry = own(workflows, name);
    if (entry) return entry.build();
    const names = Object.keys(workflows).join(", ") || "none";
    throw new NonokaError("invalid_argument", `${config.path} has no workflow "${name}". Workflows: ${names}.`);
  }

  /** The agent or the workflow of this name. */
  async findRunnable(name: string, options: { offline?: boolean } = {}): Promise<Agent | undefined> {
    const config = await this.config();
    const entry = own(config.agents, name) ?? own(await config.workflows(), name);
    if (entry) return entry.build(options);
    // A background workflow that comes with an imported tool is in no list of the config's.
    for (const agent of Object.values(config.agents)) {
      const found = [...withBackgroundAgents([await agent.build({ offline: true })])].find(
        (each) => each.name === name,
      );
      if (found) return found;
    }
    return undefined;
  }

  /** The agent or the workflow that a session is tied to. */
  async runnableOf(session: SessionView, options: { offline?: boolean } = {}): Promise<Agent> {
    const { isScheduleSession } = await import("@nonoka/runtime");
    if (isScheduleSession(session))
      throw new NonokaError(
        "invalid_argument",
        `Session "${session.id}" only holds a schedule's progress. A worker keeps it.`,
      );
    const found = await this.findRunnable(session.agent, options);
    // Either of the others says what the config does have.
    return found ?? (session.paradigm === "workflow" ? this.workflow(session.agent) : this.agent(session.agent));
  }

  async findSession(id: string, whose: Ownership = {}): Promise<SessionView | undefined> {
    return (await this.runner()).getSession(id, { ...whose, messages: false }).catch((error: unknown) => {
      const isHalf = error instanceof NonokaError && error.code === "fork_incomplete";
      throw isHalf
        ? new StoppedShort(error.code, error.message, id, this.commandLine("sessions delete", id), "delete it")
        : error;
    });
  }

  async session(id: string, whose: Ownership = {}): Promise<SessionView> {
    const session = await this.findSession(id, whose);
    if (!session) throw sessionNotFound(id);
    return session;
  }

  /** A session that was started through the server is stored under another id than the one that its client chose. */
  async storedId(id: string | undefined, whose: Ownership): Promise<string | undefined> {
    if (id === undefined || Object.keys(whose).length === 0) return id;
    return (await (await this.runner()).describeSession(id, whose))?.id ?? id;
  }

  /** A further command on this project. */
  commandLine(command: string, operand?: string | readonly string[], options: readonly string[] = []): string {
    return commandLine(this.#path, command, operand, options);
  }

  /** Runs under way stop at their next commit, and reject with `runner_closed`. `close` reports any failure. */
  drain(): void {
    this.#isStopping = true;
    this.#runner?.then((runner) => runner.close()).catch(() => {});
  }

  async close(): Promise<void> {
    this.#isStopping = true;
    const config = await this.#config?.catch(() => undefined);
    await config?.close();
  }
}

export function sessionNotFound(id: string): NonokaError {
  return new NonokaError(
    "session_not_found",
    `There is no session "${id}". "nonoka sessions list" shows those that there are.`,
  );
}
