import type { Hooks, Middleware, ModelProvider } from "@nonoka/core";
import { Runner, type RunnerOptions } from "@nonoka/runtime";
import type { Declarations } from "../agents/declarations.js";
import { aFunction, importAll, importValue, withMethod } from "../modules/import-value.js";
import type { Project } from "../project.js";
import { observabilityOf } from "./observability.js";
import { createCatalog } from "./prices.js";
import { createCheckpoint, createMemory } from "./stores.js";

const HOOK_NAMES: Record<keyof Hooks, 0> = {
  onSessionStart: 0,
  onSessionEnd: 0,
  onLlmRequest: 0,
  onLlmResponse: 0,
  onLlmUsage: 0,
  onToolStart: 0,
  onToolStartIntercept: 0,
  onToolEnd: 0,
  onPlanStart: 0,
  onPlanStepStart: 0,
  onPlanStepEnd: 0,
  onEvent: 0,
};
const HOOKS = withMethod<Hooks>("hooks", ...Object.keys(HOOK_NAMES));
const MIDDLEWARE = withMethod<Middleware>("middleware", "turn", "model", "tool");
const ON_PENDING = aFunction<RunnerOptions["onPending"]>();

/** Hooks, middleware, instruments and providers in `overrides` join the file's. Any other option replaces it. */
export async function buildRunner(
  project: Project,
  agents: Declarations,
  providers: readonly ModelProvider[],
  overrides: Partial<RunnerOptions>,
): Promise<Runner> {
  const { runner: spec } = project.spec;
  const place = project.place.at("runner");
  const { providers: added = [], hooks = [], middleware = [] } = overrides;
  const remembering = [...agents.values()].find((agent) => agent.spec.memory);
  const options: RunnerOptions = {
    providers: [...providers.filter(({ name }) => !added.some((other) => other.name === name)), ...added],
    hooks: [...(await importAll(project.modules, spec.hooks, HOOKS, place.at("hooks"))), hooks].flat(),
    middleware: [
      ...(await importAll(project.modules, spec.middleware, MIDDLEWARE, place.at("middleware"))),
      middleware,
    ].flat(),
    onPending:
      overrides.onPending ??
      (spec.onPending && (await importValue(project.modules, spec.onPending, ON_PENDING, place.at("on_pending")))),
    clock: overrides.clock,
    observability: await observabilityOf(project, overrides.observability),
    prices: overrides.prices ?? (await createCatalog(project)),
    circuitBreaker: overrides.circuitBreaker ?? spec.circuitBreaker,
    leaseMs: overrides.leaseMs ?? spec.leaseMs,
    graceMs: overrides.graceMs ?? spec.graceMs,
    writeRetryMs: overrides.writeRetryMs ?? spec.writeRetryMs,
    checkpoint: overrides.checkpoint ?? (await createCheckpoint(project)),
  };
  try {
    options.memory = overrides.memory ?? (await createMemory(project, remembering?.placeOf("memory")));
    return await place.blame(() => new Runner(options));
  } catch (error) {
    if (!overrides.checkpoint) await options.checkpoint.close();
    if (!overrides.memory) await options.memory?.close();
    throw error;
  }
}
