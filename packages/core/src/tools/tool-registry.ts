import { NonokaError } from "../errors/nonoka-error.js";
import type { Capability } from "./capability.js";

/** A set of tools that may change. An agent looks at it before each turn. */
export interface LiveTools<Deps = unknown> {
  /** Returns the same array until the set changes. */
  list(): readonly Capability<Deps>[];
}

export type ToolSource<Deps = unknown> = Capability<Deps> | LiveTools<Deps>;

/**
 * Tools that can be added and removed while agents run. An agent sees the change at its next turn.
 *
 * @example
 * ```ts
 * const registry = new ToolRegistry();
 * defineAgent({ name: "support", model: "openai/gpt-5", tools: [registry] });
 * registry.add(refund);
 * ```
 */
export class ToolRegistry<Deps = unknown> implements LiveTools<Deps> {
  readonly #tools = new Map<string, Capability<Deps>>();
  #listed: readonly Capability<Deps>[] | undefined;

  constructor(tools: Iterable<Capability<Deps>> = []) {
    this.add(...tools);
  }

  /** Adds all of the tools or, if a name is taken, none. */
  add(...tools: Capability<Deps>[]): this {
    const names = new Set<string>();
    for (const { name } of tools) {
      if (this.#tools.has(name) || names.has(name)) {
        throw new NonokaError(
          "duplicate_tool",
          `The registry already has a tool named "${name}". Rename one, or use set().`,
        );
      }
      names.add(name);
    }
    for (const tool of tools) this.set(tool);
    return this;
  }

  /** Adds a tool, or replaces the one with its name. */
  set(tool: Capability<Deps>): this {
    this.#tools.set(tool.name, tool);
    this.#listed = undefined;
    return this;
  }

  remove(name: string): boolean {
    this.#listed = undefined;
    return this.#tools.delete(name);
  }

  get(name: string): Capability<Deps> | undefined {
    return this.#tools.get(name);
  }

  list(): readonly Capability<Deps>[] {
    this.#listed ??= Object.freeze([...this.#tools.values()]);
    return this.#listed;
  }
}

export function isLive<Deps>(source: ToolSource<Deps>): source is LiveTools<Deps> {
  return !("invoke" in source);
}

/** The tools that an agent has right now, by name. */
export function toolsOf<Deps>(agent: {
  name: string;
  tools: readonly ToolSource<Deps>[];
}): Map<string, Capability<Deps>> {
  const tools = new Map<string, Capability<Deps>>();
  for (const tool of agent.tools.flatMap((source) => (isLive(source) ? source.list() : source))) {
    if ((tools.get(tool.name) ?? tool) !== tool) {
      throw new NonokaError("duplicate_tool", `Agent "${agent.name}" has two tools named "${tool.name}". Rename one.`);
    }
    tools.set(tool.name, tool);
  }
  return tools;
}
