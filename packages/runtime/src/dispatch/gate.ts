import type { CallResult, Capability } from "@nonoka/core";
import { type Call, excerpt, hasBegunToAct } from "@nonoka/core/internal";
import type { Scope } from "../run/scope.js";
import { told } from "./finish.js";
import { approvalReason, intercept } from "./policy.js";
import { findRepeat, mayRepeat } from "./repeats.js";
import type { Ticket } from "./ticket.js";
import { fingerprintOf } from "./toolset.js";
import { validateArguments } from "./validation.js";
import type { Wait } from "./wait.js";

/** What is to become of a call. Reaching it records nothing, so a call that is not yet due can be asked about. */
export type Verdict = { ticket: Ticket } | { wait: Wait } | { result: CallResult };

/** The one place where a call is let through: validation, hooks, approval and the check for repeats, in that order. */
export async function gate(scope: Scope, call: Call, tool: Capability | undefined): Promise<Verdict> {
  if (call.pending?.kind === "external") return { wait: { call, tool, kind: "external", text: call.arguments } };
  if (!tool) {
    const names = [...scope.toolset.byName.keys()].join(", ") || "none";
    return turnAway(scope, call, tool, `There is no tool named "${excerpt(call.tool, 100)}". Tools: ${names}.`);
  }

  const parsed = await scope.control.until(validateArguments(tool, call.arguments));
  if ("fault" in parsed)
    return turnAway(scope, call, tool, `Invalid arguments for ${tool.name}: ${parsed.fault}. Nothing was run.`);
  const ticket = { call, tool, text: call.arguments, args: parsed.value };
  // It was let through once, and turning it away now would leave it half done.
  if (call.attempts > 0 && hasBegunToAct(scope.journal.session, call)) return { ticket };

  const verdict = isUnguarded(scope, ticket) ? { ticket } : await applyPolicy(scope, ticket);
  if (!("ticket" in verdict)) return verdict;
  const repeat = mayRepeat(scope, call) ? await findRepeat(scope, verdict.ticket) : undefined;
  if (repeat) return { wait: repeat };
  if (call.pending?.kind === "in_doubt") return { wait: { call, tool, kind: "in_doubt", text: call.arguments } };
  return tool.external ? { wait: { call, tool, kind: "external", text: verdict.ticket.text } } : verdict;
}

function isUnguarded({ env, agent, parent }: Scope, { call, tool }: Ticket): boolean {
  return (
    !tool.needsApproval &&
    call.waits === 0 &&
    agent.approval.length === 0 &&
    !parent &&
    !env.hooks.has("onToolStartIntercept")
  );
}

async function applyPolicy(scope: Scope, proposed: Ticket): Promise<Verdict> {
  const { call, tool } = proposed;
  const interception = await intercept(scope, proposed);
  if ("result" in interception) return interception;

  // What has been shown or started already went through the hooks. Those may still deny it, but not rewrite it again.
  const isRewritten = call.attempts > 0 || (call.waits > 0 && !call.approval?.edited);
  const ticket = isRewritten ? proposed : interception.ticket;
  if (call.approval?.fingerprint === fingerprintOf(tool) && ticket.text === call.arguments) return { ticket };

  const wasAsked = call.approval !== undefined || call.pending?.kind === "approval";
  const reason = interception.reason ?? (await approvalReason(scope, ticket));
  if (reason === undefined && !wasAsked) return { ticket };
  const changed = call.approval && "The tool or its arguments changed after it was approved.";
  return { wait: { call, tool, kind: "approval", text: ticket.text, reason: changed ?? reason } };
}

/** A call that may have taken effect must not be passed off as a mere mistake because its tool has since changed. */
function turnAway({ journal }: Scope, call: Call, tool: Capability | undefined, fault: string): Verdict {
  if (!hasBegunToAct(journal.session, call)) return { result: told("error", fault) };
  const reason = "It was interrupted, and its tool has changed since.";
  return { wait: { call, tool, kind: "in_doubt", text: call.arguments, reason } };
}
