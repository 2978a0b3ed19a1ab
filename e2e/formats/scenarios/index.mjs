// Stored sessions refer to these agents, tools and scripts, so add scenarios, but leave the existing ones as they are.

import { Runner } from "@nonoka/runtime";
import { deskFor } from "./desk.mjs";
import { doubts } from "./doubts.mjs";
import { lifecycle } from "./lifecycle.mjs";
import { nested } from "./nested.mjs";
import { pauses } from "./pauses.mjs";
import { plans } from "./plans.mjs";

/**
 * By session id. Each has these fields, of which only `stored` and `effects` are required.
 *
 * What runs:
 * - `script`, `clerk`: the replies of the agent's model and of its sub-agent's. Then each says "Done.".
 * - `plan(tools)`, `options(tools)`: a plan to run in place of a prompt, and more options for the agent.
 *
 * For the writer:
 * - `write(session)`: takes the session to where it is stored. By default it only starts it.
 * - `faults`: what goes wrong meanwhile.
 * - `stored`, `hasSnapshot`: the status that it must be left in, and whether it must have a snapshot.
 *
 * For the test:
 * - `goOn(session)`: the first thing done with the stored session. By default it is resumed.
 * - `laterFaults`: what goes wrong meanwhile.
 * - `asks`: the kind and the tool of each call that a person has to answer.
 * - `ends`: the last status, "completed" by default. With `runsNothing`, no model or tool is called on the way.
 * - `effects`: every effect from start to end, in order.
 * - `replays`: whether `replay` is checked.
 */
export const scenarios = { ...pauses, ...doubts, ...nested, ...plans, ...lifecycle };

export const OWNER = "ann";

/** A Runner for one scenario, with shorthands for its session. */
export function openSession(id, world, runnerOptions) {
  const scenario = scenarios[id];
  const { agent, model, tools } = deskFor(scenario, world);
  const runner = new Runner({ providers: [model], ...runnerOptions });
  const resume = (decisions) => runner.resume(agent, id, { owner: OWNER, decisions });
  function start(prompt = "Go.", more = {}) {
    const options = { sessionId: id, owner: OWNER, ...more };
    return scenario.plan
      ? runner.runPlan(agent, scenario.plan(tools), options)
      : runner.runReact(agent, prompt, options);
  }
  const answer = ({ pending }, decision) => resume({ [pending[0].id]: decision });
  return { id, world, runner, agent, model, start, resume, answer };
}
