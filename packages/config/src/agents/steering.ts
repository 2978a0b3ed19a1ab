import type {
  Agent,
  CompletionContract,
  CompletionRule,
  ContextStrategy,
  Evaluator,
  LoopExtension,
  Reflection,
} from "@nonoka/core";
import { isAgent, isCapability } from "@nonoka/core/internal";
import type { Place } from "../file/place.js";
import { importAll, importValue, kind, withMethod } from "../modules/import-value.js";
import type { Modules } from "../modules/modules.js";
import { need } from "../modules/packages.js";
import type { CompletionRuleSpec, EvaluatorSpec } from "../schema/agent.js";
import type { Declaration } from "./declarations.js";

const EXTENSION = withMethod<LoopExtension>(
  "an extension",
  "beforeTurn",
  "afterToolBatch",
  "beforeFinalAnswer",
  "afterRun",
);
const STRATEGY = withMethod<ContextStrategy>("a context strategy", "compact");
const RULE = withMethod<CompletionRule>("a completion rule", "isMet");
const EVALUATOR = kind<Evaluator>(
  "a function, a tool or an agent",
  (value) => typeof value === "function" || isCapability(value) || isAgent(value),
);

export interface Steering {
  extensions: LoopExtension[];
  contextStrategy: ContextStrategy | undefined;
  completionContract: CompletionContract | undefined;
  reflection: Reflection | undefined;
}

/** The options that steer an agent's loop. */
export async function steeringOf(
  modules: Modules,
  agent: Declaration,
  agentNamed: (name: string) => Promise<Agent>,
): Promise<Steering> {
  const { spec, placeOf } = agent;
  const { reflection, verifier } = spec;
  const evaluatorOf = (source: EvaluatorSpec, place: Place): Promise<Evaluator> =>
    "agent" in source ? agentNamed(source.agent) : importValue(modules, source, EVALUATOR, place.at("evaluate"));

  const extensions = await importAll(modules, spec.extensions ?? [], EXTENSION, placeOf("extensions"));
  if (verifier) {
    const { verifierRepair } = await need("@nonoka/extensions", placeOf("verifier"));
    const evaluator = await evaluatorOf(verifier.evaluate, placeOf("verifier"));
    extensions.push(verifierRepair({ evaluator, maxRepairs: verifier.maxRepairs }));
  }
  return {
    extensions,
    contextStrategy: await contextStrategyOf(modules, agent),
    completionContract: await contractOf(modules, agent),
    reflection: reflection && {
      ...reflection,
      evaluate: await evaluatorOf(reflection.evaluate, placeOf("reflection")),
    },
  };
}

async function contextStrategyOf(
  modules: Modules,
  { spec, placeOf }: Declaration,
): Promise<ContextStrategy | undefined> {
  const [strategy, place] = [spec.contextStrategy, placeOf("contextStrategy")];
  if (!strategy) return undefined;
  if ("import" in strategy) return importValue(modules, strategy, STRATEGY, place);
  return (await need("@nonoka/extensions", place)).summarise(strategy.summarise);
}

async function contractOf(modules: Modules, { spec, placeOf }: Declaration): Promise<CompletionContract | undefined> {
  if (!spec.completionContract) return undefined;
  const place = placeOf("completionContract").at("rules");
  const rules = spec.completionContract.rules.map((rule, index) => ruleOf(modules, rule, place.at(index)));
  return { ...spec.completionContract, rules: await Promise.all(rules) };
}

async function ruleOf(modules: Modules, rule: CompletionRuleSpec, place: Place): Promise<CompletionRule> {
  if ("import" in rule) return importValue(modules, rule, RULE, place);
  const { toolSucceeded, commandPassed, pathsChanged } = await need("@nonoka/extensions", place);
  return place.blame(() => {
    if ("toolSucceeded" in rule) return toolSucceeded(rule.toolSucceeded, rule);
    if ("commandPassed" in rule)
      return commandPassed({ tool: rule.commandPassed, args: rule.args, description: rule.description });
    return pathsChanged(rule.pathsChanged, rule);
  });
}
