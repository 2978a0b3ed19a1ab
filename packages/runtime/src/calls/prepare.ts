import type { Awaitable, CallResult, Capability } from "@nonoka/core";
import {
  type Call,
  excerpt,
  hasBegun,
  OWNER,
  parentOf,
  type Validation,
  waitOf,
  withoutUnsetFields,
} from "@nonoka/core/internal";
import { isThenable } from "../control/control.js";
import { type Demand, nextDemand } from "./approvals.js";
import { errorResult } from "./finish.js";
import { intercept } from "./intercept.js";
import type { CallOptions, PreparedCall } from "./prepared-call.js";
import { describeIfRepeat } from "./repeats.js";
import type { CallScope } from "./scope.js";
import { approvalWait } from "./shown-arguments.js";
import { fingerprintOf } from "./toolset.js";
import { findDroppedFault, validateArguments } from "./validation.js";
import { deadlineAfter, type WaitRequest } from "./wait.js";

/** What is to become of a call. Working it out records nothing, so a call that is not yet due can be asked about. */
export type Preparation = { prepared: PreparedCall } | { wait: WaitRequest } | { result: CallResult };

/** The one place where a call is let through: validation, intercepting hooks and approval, in that order. */
export function prepareCall(
  scope: CallScope,
  call: Call,
  tool: Capability | undefined,
  options?: CallOptions,
): Awaitable<Preparation> {
  if (waitOf(call)?.kind === "external") return { wait: { call, tool, kind: "external" } };
  // An edit that was refused stays pending, with arguments that do not fit.
  if (
    tool &&
    waitOf(call)?.kind === "approval" &&
    call.edited &&
    waitOf(call)?.fingerprint === fingerprintOf(tool) &&
    call.origin.type === "code"
  )
    return { wait: { call, tool, kind: "approval" } };
  if (!tool) {
    const names = [...scope.toolset.byName.keys()].join(", ") || "none";
    return turnAway(scope, call, tool, `There is no tool named "${excerpt(call.tool, 100)}". Tools: ${names}.`);
  }

  // From code, a plan or a person, null is more likely a value that went missing, and must not become the default.
  const isUntouched = call.origin.type === "model" && call.arguments === call.proposed && call.attempts === 0;
  const text = isUntouched ? withoutUnsetFields(call.arguments, tool.inputSchema) : call.arguments;
  const asked = { call, tool, text, options };
  const parsed = scope.control.until(validateArguments(tool, text));
  return isThenable(parsed)
    ? parsed.then((later) => checkParsed(scope, asked, later))
    : checkParsed(scope, asked, parsed);
}

function checkParsed(
  scope: CallScope,
  { call, tool, text, options }: Omit<PreparedCall, "args">,
  parsed: Validation,
): Awaitable<Preparation> {
  const { session } = scope.journal;
  if ("fault" in parsed) return turnAway(scope, call, tool, invalid(tool, parsed.fault));
  const prepared = { call, tool, text, args: parsed.value, options };
  // It was let through once, and turning it away now would leave it half done.
  if (call.attempts > 0 && hasBegun(session, call)) return { prepared };

  const dropped = !tool.execution.readOnly && findDroppedFault(tool, text, parsed.value);
  if (dropped) return turnAway(scope, call, tool, invalid(tool, dropped));
  const parent = session.calls[parentOf(call) ?? ""];
  if (parent?.execution?.readOnly && !tool.execution.readOnly)
    return {
      result: errorResult("rejected", `${parent.tool} is readOnly, so it cannot call ${tool.name}, which is not.`),
    };
  return hasNoPolicy(scope, prepared) ? { prepared } : applyPolicy(scope, prepared);
}

function hasNoPolicy({ env, agent, parent, thread }: CallScope, { call, tool }: PreparedCall): boolean {
  return (
    !tool.needsApproval &&
    call.waits === 0 &&
    agent.approval.length === 0 &&
    !parent &&
    !thread.run.approval &&
    !env.hooks.has("onToolStartIntercept")
  );
}

async function applyPolicy(scope: CallScope, proposed: PreparedCall): Promise<Preparation> {
  const { call } = proposed;
  const interception = await intercept(scope, proposed);
  if ("result" in interception) return interception;

  // What has been shown or started already went through the hooks. Those may still deny it, but not rewrite it again.
  const isRewritten = call.attempts > 0 || call.repeats || (call.waits > 0 && !call.approval?.isEdit);
  const prepared = isRewritten ? proposed : interception.prepared;
  const demand = await approvalNeeded(scope, prepared, interception.reason);
  if (!demand) return { prepared };
  const repeat = await describeIfRepeat(scope, prepared);
  // The details of an earlier call are for the staff.
  const reason = [demand.reason, repeat && demand.by === OWNER ? "Such a call has been made before." : repeat]
    .filter(Boolean)
    .join("\n");
  return {
    wait: {
      ...(await approvalWait(scope, prepared, reason)),
      by: demand.by,
      until: deadlineAfter(scope, demand.expiresIn),
    },
  };
}

/** A call that has once needed approval needs it still, whatever its rules say by now. */
async function approvalNeeded(
  scope: CallScope,
  prepared: PreparedCall,
  hookReason: string | undefined,
): Promise<Demand | undefined> {
  const { call, tool, text } = prepared;
  const { approval, approvedBy = [] } = call;
  const wait = waitOf(call);
  const afresh = (): Promise<Demand | undefined> => nextDemand(scope, prepared, [], hookReason);

  if (wait?.kind === "approval") {
    const hasToolChanged = wait.fingerprint !== fingerprintOf(tool);
    return hasToolChanged ? ((await afresh()) ?? wait) : wait;
  }
  if (!approval) return afresh();
  const isAsApproved = approval.fingerprint === fingerprintOf(tool) && text === call.arguments;
  if (isAsApproved) return nextDemand(scope, prepared, approvedBy, hookReason);
  const lastApprover: Demand = { by: approvedBy.at(-1) || undefined };
  const { by, expiresIn } = (await afresh()) ?? lastApprover;
  return { by, expiresIn, reason: "The tool or its arguments changed after it was approved." };
}

function invalid({ name }: Capability, fault: string): string {
  return `Invalid arguments for ${name}: ${fault}. Nothing was run.`;
}

/** A call that may have taken effect must not be passed off as a mere mistake because its tool has since changed. */
function turnAway({ journal }: CallScope, call: Call, tool: Capability | undefined, fault: string): Preparation {
  // The tool of a call that code made is not always known when the call is edited. A slip must not fail that code.
  if (tool && call.origin.type === "code" && call.approval?.isEdit && call.attempts === 0) {
    const reason = `The edit was refused. ${fault}`;
    return { wait: { call, tool, kind: "approval", reason, by: call.approvedBy?.at(-1) || undefined } };
  }
  if (!hasBegun(journal.session, call)) return { result: errorResult("error", fault) };
  return { wait: { call, tool, kind: "in_doubt", reason: "It was interrupted, and its tool has changed since." } };
}
