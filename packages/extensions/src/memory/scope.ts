import { type Awaitable, type MemoryBackend, memoryScopeOf, NonokaError, type RunInfo } from "@nonoka/core";

/** Whose memories these are: a fixed name, or one worked out from the run, such as from its `deps`. */
export type MemoryScope<Deps = unknown> = string | ((run: RunInfo<Deps>) => Awaitable<string | undefined>);

/** The scope comes from the program alone. One that turns out empty is an error, so users never share by accident. */
export async function openMemory<Deps>(
  run: RunInfo<Deps>,
  given: MemoryScope<Deps> | undefined,
): Promise<{ memory: MemoryBackend; scope: string }> {
  const { memory, owner, tenant, agent } = run;
  if (!memory) {
    throw new NonokaError(
      "memory_missing",
      `Agent "${agent}" uses long-term memory, but its Runner has none. Give the Runner a "memory".`,
    );
  }
  const scope = typeof given === "function" ? await given(run) : (given ?? (owner && memoryScopeOf({ owner, tenant })));
  if (typeof scope === "string" && scope.trim()) return { memory, scope };
  const fix =
    given === undefined
      ? `Start the session with an "owner", or give recall() and memoryTools() a "scope".`
      : `Its "scope" must give text that is not empty.`;
  throw new NonokaError("memory_scope_missing", `Agent "${agent}" cannot tell whose memories to use. ${fix}`);
}
