import type { Plan } from "@nonoka/core";
import { type Call, isOpen, messageOf, resultOf } from "@nonoka/core/internal";
import { dispatch } from "../../calls/dispatch.js";
import { errorResult } from "../../calls/finish.js";
import type { Preparation } from "../../calls/prepare.js";
import { Stop } from "../../control/stop.js";
import type { Frame } from "../../frames/frame.js";
import { notify } from "../../observe/emit.js";

/** Hands a step's call to the dispatcher: the recorded one, or else a new one. */
export async function runStep(
  frame: Frame,
  plan: Plan,
  id: string,
  recorded: Call | undefined,
  resultOfStep: (step: string) => unknown,
): Promise<Call> {
  const { scope } = frame;
  const { step } = plan.node(id);
  const announceEnd = (status: "ok" | "failed"): Promise<void> | undefined =>
    notify(scope, "onPlanStepEnd", () => ({ step: id, tool: step.tool, status }));

  await notify(scope, "onPlanStepStart", () => ({ step: id, tool: step.tool }));
  const { text, refusal } = resolveArguments(plan, id, resultOfStep);
  const call = recorded ?? frame.request(step.tool, text, { type: "step", step: id });
  try {
    await dispatch(scope, call, scope.toolset.byName.get(step.tool), step, refusal);
  } catch (error) {
    if (error instanceof Stop && error.reason === "step_failed") await announceEnd("failed");
    throw error;
  }
  if (!isOpen(call)) await announceEnd(resultOf(call)?.status === "ok" ? "ok" : "failed");
  return call;
}

function resolveArguments(
  plan: Plan,
  id: string,
  resultOfStep: (step: string) => unknown,
): { text: string; refusal?: Preparation } {
  try {
    return { text: JSON.stringify(plan.argumentsFor(id, resultOfStep)) };
  } catch (error) {
    return {
      text: JSON.stringify(plan.node(id).step.args),
      refusal: { result: errorResult("error", messageOf(error)) },
    };
  }
}
