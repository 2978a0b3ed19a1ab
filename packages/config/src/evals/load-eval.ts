import { basename, resolve } from "node:path";
import type { Agent } from "@nonoka/core";
import { isObject, own } from "@nonoka/core/internal";
import type { EvalCase, EvalOptions } from "@nonoka/evals";
import { type Config, projectOf } from "../config.js";
import { asInvalidConfig, type Place } from "../file/place.js";
import { suggest } from "../file/suggest.js";
import { importValue, kind } from "../modules/import-value.js";
import type { Modules } from "../modules/modules.js";
import { type EvalFile, placeAt, readEvalFile } from "./read-cases.js";
import { buildScorers, needsExpected } from "./scorers.js";

/** All that `evaluate` takes but the Runner. */
export type LoadedEval = Omit<EvalOptions, "runner">;

export interface LoadEvalOptions {
  /** In place of the one that the file names, or of the config's only one. */
  agent?: string | undefined;
  /** The agent is not going to be run, and needs no API key. */
  offline?: boolean | undefined;
}

type Declared = Omit<LoadedEval, "name" | "agent"> & { name?: string | undefined; agent?: string | Agent | undefined };

const DECLARED = kind<Declared>(`an eval's options, with "cases"`, (value) => isObject(value) && "cases" in value);

/**
 * Reads an eval from YAML, from JSON Lines, or from a module whose default export is its options. The agent and the deps
 * are the config's. A mistake throws `invalid_config`, with its file and line.
 *
 * @example
 * ```ts
 * import { loadConfig } from "@nonoka/config";
 * import { loadEval } from "@nonoka/config/evals";
 * import { evaluate } from "@nonoka/evals";
 *
 * const config = await loadConfig();
 * await evaluate({ runner: await config.runner.build(), ...(await loadEval(config, "evals/refunds.eval.yaml")) });
 * ```
 */
export async function loadEval(config: Config, path: string, options: LoadEvalOptions = {}): Promise<LoadedEval> {
  const { modules } = projectOf(config);
  const file = resolve(path);
  const { declared, place } = await declare(modules, file).catch((error) => {
    throw asInvalidConfig(error);
  });
  const wanted = options.agent ?? declared.agent;
  const agent = typeof wanted === "object" ? wanted : await buildAgent(config, wanted, place, options);
  const hasDeps = "deps" in declared || declared.depsFor !== undefined;
  const name = declared.name ?? basename(file).replace(/(\.eval)?\.\w+$/i, "");
  return { ...declared, name, agent, ...(!hasDeps && { deps: await config.deps() }) };
}

async function declare(modules: Modules, file: string): Promise<{ declared: Declared; place: Place }> {
  if (/\.[cm]?[jt]s$/i.test(file))
    return { declared: await importValue(modules, { import: file }, DECLARED, placeAt(file)), place: placeAt(file) };
  const read = await readEvalFile(file);
  checkCases(read);
  const { settings, place } = read;
  const cases: EvalCase[] = [];
  for (const { spec, place: at } of read.cases)
    cases.push({ ...spec, scorers: await buildScorers(modules, spec.scorers, at) });
  return { declared: { ...settings, cases, scorers: await buildScorers(modules, settings.scorers, place) }, place };
}

/** `evaluate` refuses these too, but cannot tell their lines. */
export function checkCases({ settings, cases }: EvalFile): void {
  const ids = new Set<string>();
  for (const { spec, place } of cases) {
    const { id, prompt, user, followUps, expected } = spec;
    const scorers = [...settings.scorers, ...spec.scorers];
    if (ids.has(id)) throw place.at("id").error(`An earlier case also has the id "${id}". Rename one.`);
    if (prompt === undefined && (!user || followUps))
      throw place.error(`It needs a "prompt", or else only a simulated "user".`);
    if (expected === undefined && scorers.length === 0)
      throw place.error(`Nothing would check it. Add "scorers" or "expected".`);
    if (expected === undefined && scorers.some(needsExpected))
      throw place.error(`A scorer compares the answer with "expected", which this case lacks. Add it.`);
    ids.add(id);
  }
}

function buildAgent(
  { agents }: Config,
  name: string | undefined,
  place: Place,
  { offline = false }: LoadEvalOptions,
): Promise<Agent> {
  const names = Object.keys(agents);
  if (name === undefined && names.length !== 1)
    throw place.error(`Say which agent this is for, with "agent" or --agent. Agents: ${names.join(", ") || "none"}.`);
  const entry = own(agents, name ?? (names[0] as string));
  if (!entry) throw place.at("agent").error(`There is no agent "${name}". ${suggest(name ?? "", names, "Agents")}`);
  return entry.build({ offline });
}
