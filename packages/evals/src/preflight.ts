import { distance } from "fastest-levenshtein";
import { type EvalOptions, invalid } from "./options.js";
import { modelOf } from "./scorers/scorer.js";
import { compare } from "./statistics/compare.js";
import { historyOf } from "./trials/history.js";
import { toolNamesWithin, unknownTools } from "./trials/tool-names.js";

/** Finds the mistakes that would otherwise show only once the trials had been paid for, or never. */
export function preflight(options: EvalOptions): void {
  for (const each of options.cases) historyOf(each);
  assertToolsKnown(options);
  assertModelsKnown(options);
  if (!options.rescore) assertBaselineCanFail(options);
}

/** A misspelt tool that a case rejects would be approved. A name that is like no tool's may be a step's key. */
function assertToolsKnown({ agent, cases, live }: EvalOptions): void {
  const known = toolNamesWithin(agent);
  for (const name of unknownTools({ cases, live }, known)) {
    const meant = [...known].find(
      (tool) => distance(tool.toLowerCase(), name.toLowerCase()) <= Math.min(name.length / 3, 2),
    );
    if (meant) throw invalid(`The agent has no tool "${name}". Write "${meant}"`);
  }
}

function assertModelsKnown({ runner, cases, scorers = [] }: EvalOptions): void {
  const providers = runner.options.providers?.map(({ name }) => name) ?? [];
  const models = [
    ...scorers.map(modelOf),
    ...cases.flatMap(({ user, scorers = [] }) => [user?.model, ...scorers.map(modelOf)]),
  ];
  const unknown = models.find(
    (model) => model !== undefined && !providers.some((name) => model.startsWith(`${name}/`)),
  );
  if (unknown) throw invalid(`No provider has the model "${unknown}". Providers: ${providers.join(", ")}`);
}

function assertBaselineCanFail({ baseline, cases, trials = 1, minPassRate = 0 }: EvalOptions): void {
  const before = new Map(baseline?.cases.map((each) => [each.id, each]));
  if (minPassRate > 0 || !cases.every(({ id }) => before.has(id))) return;
  const allFailing = new Map(cases.map(({ id }) => [id, { passed: 0, failed: trials }]));
  if (compare(before, allFailing).verdict === "worse") return;
  throw invalid(
    "Even if every trial failed, noise could explain that against this baseline. Run both with 4 trials or more, or set a least pass rate",
  );
}
