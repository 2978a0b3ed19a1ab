import { NonokaError } from "@nonoka/core";
import type { Run } from "@nonoka/core/internal";
import { Stop } from "../control/stop.js";
import { lineage, type RunScope } from "../observe/scope.js";
import type { ModelEnvironment, ModelScope } from "./scope.js";

const RAISE = "Raise it and resume the session to go on.";

/** The limits that are checked before a turn. A root's wall time also has a timer. */
export function checkBudgets(scope: ModelScope): void {
  const { maxTurns, runtimeLimits } = scope.agent;
  const { turns, turnsBeforeAnswer = 0 } = scope.thread.run;
  if (maxTurns !== null && turns - turnsBeforeAnswer >= maxTurns) {
    throw Stop.fail("max_turns", `The run has used its ${maxTurns} turns (maxTurns). ${RAISE}`);
  }
  if (wallTimeLeft(scope) <= 0) throw wallTimeout(runtimeLimits.wallTimeoutMs);
}

export function wallTimeLeft({ env, agent, journal, thread, parent }: ModelScope): number {
  const { wallTimeoutMs } = agent.runtimeLimits;
  if (wallTimeoutMs === undefined) return Infinity;
  const { root, updatedAt } = journal.session;
  return wallTimeoutMs - (root.run.activeMs + env.clock.now() - updatedAt - (parent ? thread.run.activeMs : 0));
}

export function wallTimeout(limitMs: number | undefined): Stop {
  return Stop.fail("wall_timeout", `The run has used its ${limitMs} ms (wallTimeoutMs). ${RAISE}`);
}

export function hasSpendLimit({ agent, parent }: RunScope): boolean {
  const { maxTotalTokens, maxCostUsd } = agent.runtimeLimits;
  return maxTotalTokens !== undefined || maxCostUsd !== undefined || (parent !== undefined && hasSpendLimit(parent));
}

/** Before each model call. A root's limits cover its whole session, and a sub-agent's its own run. */
export function checkSpend(scope: ModelScope, model: string): void {
  if (!hasSpendLimit(scope)) return;
  for (const bound of lineage(scope)) {
    const { maxTotalTokens, maxCostUsd } = bound.agent.runtimeLimits;
    const { tokens, costUsd } = bound.parent ? totalsOf(bound.thread.run) : sessionSpend(scope);
    const isShared = !bound.parent;
    if (maxTotalTokens !== undefined && tokens >= maxTotalTokens) {
      throw Stop.fail(
        "max_total_tokens",
        `${tokens} tokens are spent, and maxTotalTokens is ${maxTotalTokens}. ${RAISE}`,
        isShared,
      );
    }
    if (maxCostUsd === undefined) continue;
    assertPriced(scope.env, model);
    if (costUsd >= maxCostUsd) {
      throw Stop.fail(
        "max_cost",
        `$${costUsd.toFixed(4)} is spent, and maxCostUsd is $${maxCostUsd}. ${RAISE}`,
        isShared,
      );
    }
  }
}

export function assertPriced({ catalog }: ModelEnvironment, model: string): void {
  if (catalog.costUsd(model, { inputTokens: 1, outputTokens: 1 }) !== undefined) return;
  throw new NonokaError(
    "unpriced_model",
    `maxCostUsd is set, but "${model}" has no price. Give the Runner prices: { "${model}": { input, output } }, in dollars per million tokens.`,
  );
}

/** Calls that reported no usage count at our estimate. */
function totalsOf({ usage, estimated }: Pick<Run, "usage" | "estimated">): { tokens: number; costUsd: number } {
  return {
    tokens: usage.inputTokens + usage.outputTokens + estimated.tokens,
    costUsd: (usage.costUsd ?? 0) + estimated.costUsd,
  };
}

/** Calls made before prices were known count at today's. */
function sessionSpend({ journal: { session }, env }: ModelScope): { tokens: number; costUsd: number } {
  const totals = totalsOf(session);
  for (const [model, used] of Object.entries(session.unpriced)) totals.costUsd += env.catalog.costUsd(model, used) ?? 0;
  return totals;
}
