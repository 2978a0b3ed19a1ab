import type { Awaitable } from "@nonoka/core";
import { fitsPattern, messageOf, OWNER } from "@nonoka/core/internal";
import { warn } from "../observe/emit.js";
import { lineage } from "../observe/scope.js";
import { type PreparedCall, runContext } from "./prepared-call.js";
import type { CallScope } from "./scope.js";

/** An approval that a call needs. */
export interface Demand {
  by?: string | undefined;
  reason?: string | undefined;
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
  const isMet = ({ by }: Gate): boolean => (by ? approvedBy.includes(by) : approvedBy.some((each) => each !== OWNER));
  for (const gate of gates.filter((each) => !isMet(each)).sort((a, b) => turnOf(a) - turnOf(b))) {
    const demand = await check(scope, gate);
    // A role's approval also meets the hook's demand, so the role is told of it.
    if (demand?.by && demand.by !== OWNER) demand.reason = [hookReason, demand.reason].filter(Boolean).join("\n");
    if (demand) return demand;
  }
  return undefined;
}

/** The customer confirms before the staff are troubled. A role's approval then also meets a demand that names nobody. */
function turnOf({ by }: Gate): number {
  return by === OWNER ? 0 : by ? 1 : 2;
}

/** Each is asked about the parsed arguments, so that a default or a coercion cannot slip a value past it. */
function gatesOf(scope: CallScope, { call, tool, args }: PreparedCall): Gate[] {
  const gates = lineage(scope)
    .flatMap(({ agent }) => agent.approval)
    .filter((rule) => fitsPattern(rule.tool, call.tool))
    .map(({ by, reason, when }): Gate => ({ by, reason, applies: when && (() => when(args as never)) }));
  const own = tool.needsApproval;
  if (!own) return gates;
  const { by, reason, when } = own === true ? {} : typeof own === "function" ? { when: own.bind(tool) } : own;
  return [...gates, { by, reason, applies: when && (() => when(args, runContext(scope, call))) }];
}

/** It fails closed. Only a plain no is a no: a check that forgets to return must not open the gate. */
async function check(scope: CallScope, { by, reason, applies }: Gate): Promise<Demand | undefined> {
  try {
    return applies && (await scope.control.until(applies())) === false ? undefined : { by, reason };
  } catch (error) {
    scope.control.check();
    const fault = `The check of whether it needs approval threw: ${messageOf(error)}`;
    if (by !== OWNER) return { by, reason: fault };
    // The customer reads the reason, and an error may hold anything.
    warn(scope, fault);
    return { by, reason };
  }
}
