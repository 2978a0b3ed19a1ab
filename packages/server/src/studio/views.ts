import { NonokaError, Plan, type StepState } from "@nonoka/core";
import { own } from "@nonoka/core/internal";
import type { SessionView } from "@nonoka/runtime";

/** The parts of a session that the page asks for one at a time, since a plan's results may be large. */
export const VIEWS: Record<string, (session: SessionView, query: Record<string, string>) => object> = {
  standing: ({ pending, termination, final, events }) => ({ pending, termination, final, events }),

  plan(session) {
    const plan = Plan.fromJSON(planOf(session).json);
    const waiting = new Set(session.pending.map(({ callId, path }) => path[0] ?? callId));
    function statusOf(state: StepState | undefined): string {
      if (state?.status !== "open") return state?.status ?? "not_started";
      if (waiting.has(state.callId)) return "waiting";
      return session.status === "running" && !session.interrupted ? "running" : "stopped";
    }
    function describe(id: string): object {
      const { step, dependencies } = plan.node(id);
      return { id, tool: step.tool, needs: dependencies, status: statusOf(stateOf(session, id)) };
    }
    return { layers: plan.layers.map((layer) => layer.map(describe)) };
  },

  step(session, { id = "" }) {
    return { args: planOf(session).json.steps.find((step) => step.id === id)?.args, ...stateOf(session, id) };
  },
};

/** A step whose sub-agent has failed stays open, so that a resume goes on with it. Only the run's ending names it. */
function stateOf(session: SessionView, id: string): StepState | undefined {
  const state = own(planOf(session).steps, id);
  const { step, message = "" } = session.termination ?? {};
  const hasFailed = state?.status === "open" && step === id;
  return hasFailed ? { status: "failed", reason: message } : state;
}

function planOf({ id, plan }: SessionView): NonNullable<SessionView["plan"]> {
  if (plan) return plan;
  throw new NonokaError("invalid_argument", `The latest run of session "${id}" is not a plan.`);
}
