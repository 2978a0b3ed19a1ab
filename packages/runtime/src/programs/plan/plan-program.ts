import { type Session, stepStatesOf } from "@nonoka/core/internal";
import { decodeOutput } from "../../calls/encoding.js";
import type { Program } from "../contract/program.js";
import { runPlanSteps } from "./scheduler.js";

export const planProgram: Program = {
  usesModel: false,
  run: runPlanSteps,

  toolsNeeded: ({ plan }) => plan?.steps.map(({ tool }) => tool),

  toolsStillNeeded(session) {
    const states = stepStatesOf(session);
    return session.root.run.plan?.json.steps.flatMap(({ id, tool }) => (states[id] ? [] : tool)) ?? [];
  },

  async resultFields(_, session) {
    const { status } = session.root.run;
    const { results, skipped } = outcomeOf(session);
    return {
      skipped,
      ...(status === "completed" && { data: results }),
      ...(status === "failed" && { partial: results }),
    };
  },
};

/** The results so far and the steps that were skipped, in the plan's order. */
function outcomeOf(session: Session): { results: Record<string, unknown>; skipped: Record<string, string> } {
  const states = stepStatesOf(session);
  const results: Record<string, unknown> = {};
  const skipped: Record<string, string> = {};
  for (const { id, onError } of session.root.run.plan?.json.steps ?? []) {
    const state = states[id];
    if (state?.status === "ok") results[id] = decodeOutput(state.output);
    if (state?.status === "skipped" || (state?.status === "failed" && onError === "skip")) skipped[id] = state.reason;
  }
  return { results, skipped };
}
