import type { ToolOutput } from "@nonoka/core";
import { type Session, stepStatesOf } from "@nonoka/core/internal";
import { decodeOutput } from "../../calls/encoding.js";
import { withOutputData } from "../../journal/stored-media.js";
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

  async resultFields({ session, reads }) {
    const { status } = session.root.run;
    const { outputs, skipped } = outcomeOf(session);
    if (status !== "completed" && status !== "failed") return { skipped };
    const whole = await withOutputData(reads, session.id, [...outputs.values()]);
    const results = Object.fromEntries(
      [...outputs.keys()].map((id, at) => [id, decodeOutput(whole[at] as ToolOutput)]),
    );
    return status === "completed" ? { skipped, data: results } : { skipped, partial: results };
  },
};

/** The results so far and the steps that were skipped, in the plan's order. */
function outcomeOf(session: Session): { outputs: Map<string, ToolOutput>; skipped: Record<string, string> } {
  const states = stepStatesOf(session);
  const outputs = new Map<string, ToolOutput>();
  const skipped: Record<string, string> = {};
  for (const { id, onError } of session.root.run.plan?.json.steps ?? []) {
    const state = states[id];
    if (state?.status === "ok") outputs.set(id, state.output);
    if (state?.status === "skipped" || (state?.status === "failed" && onError === "skip")) skipped[id] = state.reason;
  }
  return { outputs, skipped };
}
