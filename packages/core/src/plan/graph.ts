import { type PlanStep, planError } from "./plan-json.js";
import { mapRefs, parsePath } from "./ref.js";

export interface PlanNode {
  readonly step: PlanStep;
  /** From refs and `dependsOn` together. */
  readonly dependencies: readonly string[];
  /** Those of them whose results its arguments use. */
  readonly sources: readonly string[];
  readonly dependants: readonly string[];
}

const MAX_CYCLE_SHOWN = 20;

/** Links steps into a graph. Throws at a duplicate id or an unknown step. */
export function linkSteps(steps: readonly PlanStep[]): Map<string, PlanNode> {
  const nodes = new Map<string, PlanNode & { dependants: string[] }>();
  for (const step of steps) {
    if (nodes.has(step.id)) throw planError(step.id, "appears twice. Give each step an id of its own");
    const sources = new Set<string>();
    mapRefs(step.id, step.args ?? {}, (found) => {
      parsePath(step.id, found.path);
      sources.add(found.$step);
    });
    const dependencies = [...new Set([...(step.dependsOn ?? []), ...sources])];
    nodes.set(step.id, { step, dependencies, sources: [...sources], dependants: [] });
  }
  for (const [id, { dependencies }] of nodes) {
    for (const dependency of dependencies) {
      const node = nodes.get(dependency);
      if (!node) throw planError(id, `depends on "${dependency}", and the plan has no such step`);
      node.dependants.push(id);
    }
  }
  return nodes;
}

/** Groups steps so that each depends only on earlier groups. Throws at a cycle, and names it. */
export function layerSteps(nodes: ReadonlyMap<string, PlanNode>): string[][] {
  const waiting = new Map([...nodes].map(([id, { dependencies }]) => [id, dependencies.length]));
  const layers: string[][] = [];
  for (let layer = [...waiting.keys()].filter((id) => waiting.get(id) === 0); layer.length > 0; ) {
    layers.push(layer);
    layer = layer.flatMap((id) => {
      waiting.delete(id);
      return (nodes.get(id) as PlanNode).dependants.filter(
        (next) => waiting.set(next, Number(waiting.get(next)) - 1).get(next) === 0,
      );
    });
  }
  if (waiting.size === 0) return layers;

  // Each step that is left waits for another that is left, so following those must come round.
  const trail = new Set<string>();
  let [id = ""] = waiting.keys();
  for (; !trail.has(id); id = nodes.get(id)?.dependencies.find((next) => waiting.has(next)) ?? "") trail.add(id);
  const cycle = [...trail].slice([...trail].indexOf(id));
  const shown = cycle.length > MAX_CYCLE_SHOWN ? [...cycle.slice(0, MAX_CYCLE_SHOWN), "…"] : cycle;
  throw planError(id, `depends on itself, through the cycle ${[...shown, id].join(" → ")}`);
}
