import { messageOf } from "../errors/nonoka-error.js";
import { findInexactNumber } from "../json/exact-numbers.js";
import type { JsonObject } from "../json/json.js";
import { excerpt } from "../messages/shorten.js";
import { layerSteps, linkSteps, type PlanNode } from "./graph.js";
import { checkPlanJson, PLAN_LIMITS, type PlanJson, type PlanStep, planError } from "./plan-json.js";
import { followRef, mapRefs } from "./ref.js";

/**
 * An immutable graph of tool steps. It is data: it names its tools, and the agent that runs it has them.
 *
 * @example
 * ```ts
 * const steps = [{ id: "mail", tool: "send_email", args: { text: "Hello." } }];
 * console.log(Plan.fromJSON({ objective: "Greet", steps }).toMermaid());
 * ```
 */
export class Plan<Results = Record<string, unknown>> {
  /** For inference only: never present. */
  declare readonly types?: { results: Results };
  readonly objective: string;
  readonly steps: readonly PlanStep[];
  /** Step ids, grouped so that each depends only on earlier groups. A run does not wait for a group to end. */
  readonly layers: readonly (readonly string[])[];
  readonly #nodes: ReadonlyMap<string, PlanNode>;

  /** From what `toJSON` gives, as a value or as text. Throws `invalid_plan`, naming the step. */
  static fromJSON(json: unknown): Plan {
    return new Plan(typeof json === "string" ? parse(json) : json);
  }

  private constructor(json: unknown) {
    checkPlanJson(json);
    this.objective = json.objective;
    const steps = json.steps.map((step) => ({ ...step, args: mapRefs(step.id, step.args ?? {}, (found) => found) }));
    this.steps = parse(JSON.stringify(steps), (_, value) => Object.freeze(value)) as PlanStep[];
    this.#nodes = linkSteps(this.steps);
    this.layers = Object.freeze(layerSteps(this.#nodes).map((layer) => Object.freeze(layer)));
    Object.freeze(this);
  }

  /** A step, with the steps on either side of it. */
  node(id: string): PlanNode {
    const node = this.#nodes.get(id);
    if (!node) throw planError(id, "is not in the plan");
    return node;
  }

  /** A step's arguments, with its refs filled in from other steps' results. */
  argumentsFor(id: string, resultOf: (step: string) => unknown): JsonObject {
    return mapRefs(id, this.node(id).step.args, (found) => followRef(id, found, resultOf(found.$step))) as JsonObject;
  }

  toJSON(): PlanJson {
    return { objective: this.objective, steps: this.steps };
  }

  /** A Mermaid flowchart. */
  toMermaid(): string {
    const names = new Map(this.steps.map(({ id }, index) => [id, `s${index}`]));
    const asText = (label: string): string =>
      label.replace(/[^\p{L}\p{N} _.-]/gu, (character) => `#${character.codePointAt(0)};`);
    const boxes = this.steps.map(({ id, tool }) => `  ${names.get(id)}["${asText(id)}: ${asText(tool)}"]`);
    const arrows = this.steps.flatMap(({ id }) =>
      this.node(id).dependencies.map((from) => `  ${names.get(from)} --> ${names.get(id)}`),
    );
    return ["flowchart TD", ...boxes, ...arrows].join("\n");
  }
}

function parse(text: string, reviver?: (key: string, value: unknown) => unknown): unknown {
  if (text.length > PLAN_LIMITS.characters) throw planError(undefined, "is over the limit of 32 MB. Split it");
  const inexact = findInexactNumber(text);
  if (inexact)
    throw planError(undefined, `has the number ${excerpt(inexact, 40)}, which would be rounded. Write it as a string`);
  try {
    return JSON.parse(text.trim(), reviver);
  } catch (error) {
    throw planError(undefined, `is not valid JSON: ${messageOf(error)}`);
  }
}
