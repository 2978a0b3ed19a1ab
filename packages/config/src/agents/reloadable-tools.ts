import type { Capability, LiveTools, ToolSource } from "@nonoka/core";
import { isLive } from "@nonoka/core/internal";

/** An agent's tools as one live registry, so that a reload reaches an agent that has been handed out. */
export class ReloadableTools implements LiveTools {
  #sources: readonly ToolSource[];
  #seen: readonly unknown[] = [];
  #tools: readonly Capability[] = [];

  constructor(sources: readonly ToolSource[]) {
    this.#sources = sources;
  }

  replace(sources: readonly ToolSource[]): void {
    this.#sources = sources;
  }

  list(): readonly Capability[] {
    const parts = this.#sources.map((source) => (isLive(source) ? source.list() : source));
    if (parts.length !== this.#seen.length || parts.some((part, index) => part !== this.#seen[index])) {
      this.#seen = parts;
      this.#tools = Object.freeze(parts.flat());
    }
    return this.#tools;
  }
}
