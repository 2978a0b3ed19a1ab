import type { Config } from "@nonoka/config";
import { inMemoryBackend, memoryStore, type Runner, type RunnerOptions } from "@nonoka/runtime";

/** The name that the config's hooks and middleware see. */
export const AGENT_NAME = "nonoka-check";

const ignore = (): void => {};

/** The config's Runner, with stores that vanish. Its log is silent, since the report has the warnings. */
export function scratchRunner(config: Config, overrides: Partial<RunnerOptions>): Promise<Runner> {
  return config.runner.build({
    checkpoint: memoryStore(),
    memory: inMemoryBackend(),
    circuitBreaker: false,
    observability: { logger: { debug: ignore, info: ignore, warn: ignore, error: ignore } },
    ...overrides,
  });
}
