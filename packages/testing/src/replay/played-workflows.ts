import type { Agent, Capability, ToolSource, Workflow, WorkflowContext } from "@nonoka/core";
import { isCapability, isLive, isWorkflow, SUB_AGENT, subAgentOf } from "@nonoka/core/internal";
import { recordedContext } from "./recorded-context.js";
import { RecordedSteps } from "./recorded-steps.js";
import type { RecordedRun } from "./recording.js";
import { OWN_STEP, ResultOrder } from "./result-order.js";

/**
 * A step that the replay puts first in each workflow. The workflow's function cannot tell which recorded run it is
 * playing, but `StandIn`'s middleware can, and answers this step with the round to play.
 */
export const FIRST_STEP = `${OWN_STEP}begin`;

/** Copies of agents and tools in which each workflow's body is played from the recording. */
export class PlayedWorkflows {
  /** The rounds that have begun, in any thread. */
  readonly #rounds: RecordedSteps[] = [];
  /** The rests that have been asked for (see `ResultOrder`). A set, since a body asks again at each resume. */
  readonly #rested = new Set<string>();
  readonly #current = new Map<RecordedRun | undefined, { round: number; steps: RecordedSteps }>();
  readonly #copies = new WeakMap<object, unknown>();
  #restsTaken = 0;

  /** Answers a body's first step. */
  beginRound(run: RecordedRun | undefined): number {
    const round = (this.#current.get(run)?.round ?? 0) + 1;
    const steps = new RecordedSteps(run, round);
    this.#current.set(run, { round, steps });
    return this.#rounds.push(steps) - 1;
  }

  stepsOf(run: RecordedRun): RecordedSteps | undefined {
    return this.#current.get(run)?.steps;
  }

  /** True once for each time that a body has asked for a rest. */
  takeRest(): boolean {
    return this.#restsTaken < this.#rested.size && ++this.#restsTaken > 0;
  }

  readonly agent = (agent: Agent): Agent => {
    if (!Array.isArray(agent?.tools)) return agent;
    return this.#once(agent, () => ({
      ...agent,
      tools: agent.tools.map((source) => this.#source(source)),
      ...(isWorkflow(agent) && { run: (w: WorkflowContext, input: never) => this.#play(agent, w, input) }),
    }));
  };

  readonly tool = <Given>(tool: Given): Given => {
    const child = isCapability(tool) ? subAgentOf(tool) : undefined;
    return child ? this.#once(tool as Given & Capability, () => ({ ...tool, [SUB_AGENT]: this.agent(child) })) : tool;
  };

  #source(source: ToolSource): ToolSource {
    if (!isLive(source)) return this.tool(source);
    return {
      list: () => {
        const tools = source.list();
        return this.#once(tools, () => tools.map(this.tool));
      },
    };
  }

  #once<Copy>(original: object, copy: () => Copy): Copy {
    if (!this.#copies.has(original)) this.#copies.set(original, copy());
    return this.#copies.get(original) as Copy;
  }

  async #play(flow: Workflow, w: WorkflowContext, input: never): Promise<unknown> {
    const index = await w.step(FIRST_STEP, () => 0, { readOnly: true });
    const steps = this.#rounds[index] as RecordedSteps;
    const order = new ResultOrder(w, steps, (turn) => this.#rested.add(`${index} ${turn}`));
    return flow.run(recordedContext(w, { steps, order, tool: this.tool, agent: this.agent }), input);
  }
}
