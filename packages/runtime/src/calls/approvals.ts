import type { ApprovalRule, Awaitable, Duration, ToolApproval } from "@nonoka/core";
import { fitsPattern, type InheritedRule, messageOf, OWNER, parseDuration } from "@nonoka/core/internal";
import { warn } from "../observe/emit.js";
import { lineage } from "../observe/scope.js";
import { type PreparedCall, runContext } from "./prepared-call.js";
import type { CallScope } from "./scope.js";

/** An approval that a call needs. */
export interface Demand {
  by?: string | undefined;
  reason?: string | undefined;
  expiresIn?: Duration | undefined;
}

interface Gate extends Demand {
  applies?: (() => Awaitable<boolean>) | undefined;
}

/**
 * The next approval that the call needs, beyond those in `approvedBy`. Each rule that applies needs its own `by` to
 * approve, so a loose rule never opens a strict one. `hookReason` is present if an intercepting hook demands approval.
 */
export async function nextDemand(
  scope: CallScope,
  prepared: PreparedCall,
  approvedBy: readonly string[],
  hookReason: string | undefined,
): Promise<Demand | undefined> {
  const gates = [...(hookReason === undefined ? [] : [{ reason: hookReason }]), ...gatesOf(scope, prepared)];
  const unmet = gates.filter((gate) => !isMet(gate, approvedBy)).sort((a, b) => turnOf(a) - turnOf(b));
  for (const [at, gate] of unmet.entries()) {
    const demand = await check(scope, gate);
    if (!demand) continue;
    // A role's approval also meets the hook's demand, so the role is told of it.
    if (demand.by && demand.by !== OWNER) demand.reason = [hookReason, demand.reason].filter(Boolean).join("\n");
    // One approval may meet several rules, and must come in time for each.
    for (const other of unmet.slice(at + 1)) {
      const isSooner = msOf(other) < msOf(demand) && isMet(other, [demand.by ?? ""]);
      if (isSooner && (await check(scope, other))) demand.expiresIn = other.expiresIn;
    }
    return demand;
  }
  return undefined;
}

function isMet({ by }: Gate, approvedBy: readonly string[]): boolean {
  return by ? approvedBy.includes(by) : approvedBy.some((each) => each !== OWNER);
}

function msOf({ expiresIn }: Demand): number {
  return parseDuration(expiresIn) ?? Infinity;
}

/** The customer confirms before the staff are troubled. A role's approval then also meets a demand that names nobody. */
function turnOf({ by }: Gate): number {
  return by === OWNER ? 0 : by ? 1 : 2;
}

/** Each is asked about the parsed arguments, so that a default or a coercion cannot slip a value past it. */
function gatesOf(scope: CallScope, { call, tool, args }: PreparedCall): Gate[] {
  const gates = approvalRulesOf(scope)
    .filter((rule) => fitsPattern(rule.tool, call.tool))
    .map(({ when, ...rule }): Gate => ({ ...rule, applies: when && (() => when(args as never)) }));
  const own = tool.needsApproval;
  if (!own) return gates;
  const { when, ...demand }: ToolApproval =
    own === true ? {} : typeof own === "function" ? { when: own.bind(tool) } : own;
  return [...gates, { ...demand, applies: when && (() => when(args, runContext(scope, call))) }];
}

/** The rules that bind a scope's calls: its agent's, those of the agents above it, and those that its run has inherited. */
export function approvalRulesOf(scope: CallScope): (ApprovalRule & InheritedRule)[] {
  const own = lineage(scope).flatMap(({ agent }) => agent.approval);
  // An inherited rule has lost its `when`. A rule here for the same tool and approver can say it again.
  const isRestated = ({ tool, by, hadCondition }: InheritedRule): boolean =>
    hadCondition === true && own.some((rule) => rule.tool === tool && rule.by === by);
  return [...own, ...(scope.journal.session.root.run.approval ?? []).filter((rule) => !isRestated(rule))];
}

/** It fails closed. Only a plain no is a no: a check that forgets to return must not open the gate. */
async function check(scope: CallScope, { by, reason, expiresIn, applies }: Gate): Promise<Demand | undefined> {
  try {
    return applies && (await scope.control.until(applies())) === false ? undefined : { by, reason, expiresIn };
  } catch (error) {
    scope.control.check();
    const fault = `The check of whether it needs approval threw: ${messageOf(error)}`;
    if (by !== OWNER) return { by, reason: fault, expiresIn };
    // The customer reads the reason, and an error may hold anything.
    warn(scope, fault);
    return { by, reason, expiresIn };
  }
}
