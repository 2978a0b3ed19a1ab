import { type Call, type CallResult, type Capability, excerpt, repeats } from "@nonoka/core";
import type { Scope } from "../run/scope.js";
import { told } from "./finish.js";
import { approvalReason, intercept } from "./policy.js";
import type { Ticket } from "./ticket.js";
import { fingerprintOf } from "./toolset.js";
import { validateArguments } from "./validation.js";
import type { Wait } from "./wait.js";

/** What is to become of a call. Reaching it records nothing, so a call that is not yet due can be asked about. */
export type Verdict = { ticket: Ticket } | { wait: Wait } | { result: CallResult };

/** The one place where a call is let through: validation, then hooks, then approval, all on the final arguments. */
export async function gate(scope: Scope, call: Call, tool: Capability | undefined): Promise<Verdict> {
  if (call.pending?.kind === "external") return { wait: { call, tool, kind: "external", text: call.arguments } };
  if (!tool)
    return turnAway(
      call,
      tool,
      `There is no tool named "${excerpt(call.tool, 100)}". Tools: ${[...scope.toolset.byName.keys()].join(", ") || "none"}.`,
    );

  const parsed = await validateArguments(tool, call.arguments);
  if ("fault" in parsed)
    return turnAway(call, tool, `Invalid arguments for ${tool.name}: ${parsed.fault}. Nothing was run.`);
  const ticket = { call, tool, text: call.arguments, args: parsed.value };
  // It was let through before its first attempt, and what is left is to finish it.
  if (call.attempts > 0) return { ticket };

  const verdict = isUnguarded(scope, ticket) ? { ticket } : await applyPolicy(scope, ticket);
  return "ticket" in verdict ? holdIfNeeded(scope, verdict.ticket) : verdict;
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

  // What a person has been shown already went through the hooks. Those may still deny it, but not rewrite it again.
  const wasShown = call.waits > 0 && !call.approval?.edited;
  const ticket = wasShown ? proposed : interception.ticket;
  if (call.approval?.fingerprint === fingerprintOf(tool) && ticket.text === call.arguments) return { ticket };

  const wasAsked = call.approval !== undefined || call.pending?.kind === "approval";
  const reason = interception.reason ?? (await approvalReason(scope, ticket));
  if (reason === undefined && !wasAsked) return { ticket };
  const changed = call.approval && "The tool or its arguments changed after it was approved.";
  return { wait: { call, tool, kind: "approval", text: ticket.text, reason: changed ?? reason } };
}

function holdIfNeeded({ journal }: Scope, ticket: Ticket): Verdict {
  const { call, tool, text } = ticket;
  const isRepeat = journal.session.unsettled.some((closed) => repeats({ tool: call.tool, arguments: text }, closed));
  if (call.pending?.kind === "in_doubt" || (isRepeat && !tool.execution.readOnly)) {
    const reason = "The same call was made before, and whether it took effect is unknown.";
    return { wait: { call, tool, kind: "in_doubt", text, reason } };
  }
  return tool.external ? { wait: { call, tool, kind: "external", text } } : { ticket };
}

/** A call that may have taken effect must not be passed off as a mere mistake because its tool has since changed. */
function turnAway(call: Call, tool: Capability | undefined, fault: string): Verdict {
  if (!mayHaveActed(call)) return { result: told("error", fault) };
  return {
    wait: {
      call,
      tool,
      kind: "in_doubt",
      text: call.arguments,
      reason: "It was interrupted, and its tool has changed since.",
    },
  };
}

export function mayHaveActed(call: Call): boolean {
  return (call.marker !== undefined || call.mayHaveLanded === true) && !call.execution?.readOnly;
}
