import type { Plan, StepState } from "@nonoka/core";
import { type Call, callOf, messageOf } from "@nonoka/core/internal";
import { dispatch } from "../dispatch/dispatch.js";
import { finishCalls, told } from "../dispatch/finish.js";
import { notify } from "../run/emit.js";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";

/** Opens a step's call, or finds the one that is open, and hands it to the dispatcher. */
export async function runStep(
  scope: Scope,
  plan: Plan,
  id: string,
  state: StepState | undefined,
  resultOf: (step: string) => unknown,
): Promise<void> {
  const { journal, toolset } = scope;
  const { tool: name, args, retry, timeoutMs } = plan.node(id).step;
  const open = (text: string): Call => {
    const callId = `c${journal.session.length}`;
    journal.stage({ type: "tool_requested", callId, tool: name, arguments: text, step: id });
    return callOf(journal.session, callId);
  };

  await notify(scope, "onPlanStepStart", () => ({ step: id, tool: name }));
  let call = state?.status === "open" ? callOf(journal.session, state.callId) : undefined;
  if (!call) {
    const resolved = resolve(plan, id, resultOf);
    call = open("text" in resolved ? resolved.text : JSON.stringify(args));
    if ("fault" in resolved) await finishCalls(scope, [[call, told("error", resolved.fault)]]);
  }
  const tool = toolset.byName.get(name);
  const announceEnd = (status: "ok" | "failed"): Promise<void> | undefined =>
    notify(scope, "onPlanStepEnd", () => ({ step: id, tool: name, status }));
  try {
    if (!call.result)
      await dispatch(
        scope,
        call,
        tool && { ...tool, retry: retry ?? tool.retry, timeoutMs: timeoutMs ?? tool.timeoutMs },
      );
  } catch (error) {
    if (error instanceof Stop && error.reason === "step_failed") await announceEnd("failed");
    throw error;
  }
  if (call.result) await announceEnd(scope.thread.run.plan?.steps[id]?.status === "ok" ? "ok" : "failed");
}

function resolve(plan: Plan, id: string, resultOf: (step: string) => unknown): { text: string } | { fault: string } {
  try {
    return { text: JSON.stringify(plan.argumentsFor(id, resultOf)) };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}
