import type { Scorer, ScorerEntry } from "@nonoka/evals";
import type { Place } from "../file/place.js";
import { aFunction, importValue } from "../modules/import-value.js";
import type { Modules } from "../modules/modules.js";
import { need } from "../modules/packages.js";
import type { ScorerSpec } from "../schema/eval.js";

/** It compares the answer with the case's `expected`. */
export function needsExpected(spec: ScorerSpec): boolean {
  return ("exact" in spec && spec.exact === undefined) || ("contains" in spec && spec.contains === undefined);
}

export function buildScorers(modules: Modules, specs: readonly ScorerSpec[], owner: Place): Promise<ScorerEntry[]> {
  return Promise.all(specs.map((spec, index) => buildScorer(modules, spec, owner.at("scorers", index))));
}

async function buildScorer(modules: Modules, spec: ScorerSpec, place: Place): Promise<ScorerEntry> {
  const evals = await need("@nonoka/evals", place);
  if ("import" in spec) {
    // Paths are relative to the file that holds them, and the modules know only the config's folder.
    const reference = spec.import.startsWith(".") ? place.resolve(spec.import) : spec.import;
    const scorer = await importValue(modules, { import: reference, options: spec.options }, aFunction<Scorer>(), place);
    return { scorer, atLeast: spec.atLeast ?? 1 };
  }
  if ("calls" in spec) return evals.callsMatch(spec.calls, spec.match);
  if ("effects" in spec) return evals.effectCounts(spec.effects);
  if ("maxCostUsd" in spec) return evals.costAtMost(spec.maxCostUsd);
  if ("judge" in spec) return evals.judge({ rubric: spec.judge, model: spec.model, name: spec.name });
  return "contains" in spec
    ? evals.answerContains(spec.contains)
    : evals.exactAnswer("exact" in spec ? spec.exact : undefined);
}
