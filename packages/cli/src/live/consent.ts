import { confirm } from "../chat/confirm.js";
import type { Invocation } from "../invocation/execute.js";
import { count, tokens } from "../terminal/figures.js";
import { type Limits, USUAL_REQUESTS } from "./budget.js";
import type { Target } from "./targets.js";

export interface Quote {
  readonly target: Target;
  /** `costUsd` is null for a model with no price. */
  readonly limits: Limits & { costUsd: number | null };
}

export function titleOf({ model, agents }: Target): string {
  return `${model} (${agents.join(", ")})`;
}

/** Says what the check may spend, and throws unless someone agrees to it. */
export async function getConsent(cli: Invocation, quotes: readonly Quote[], isGiven: boolean): Promise<void> {
  const { terminal } = cli;
  terminal.note(`A live check sends ${USUAL_REQUESTS} short requests to each model if all goes well, and at most:`);
  for (const { target, limits } of quotes) {
    const cost = limits.costUsd === null ? "price unknown" : roundedUp(limits.costUsd);
    terminal.note(`  ${titleOf(target)}: ${count(limits.requests, "request")} · tokens ${tokens(limits)} · ${cost}`);
    if (target.unpricedFields.length > 0)
      terminal.note(`    These fields are sent too, and can make it cost more: ${target.unpricedFields.join(", ")}`);
    if (target.isImported) terminal.note("    Its provider is imported. What that adds to a request can cost more.");
  }
  const prices = quotes.flatMap(({ limits }) => limits.costUsd ?? []);
  if (quotes.length > 1 && prices.length > 0) {
    const rest = prices.length < quotes.length ? ", and whatever those with no price cost" : "";
    terminal.note(`  In all: ${roundedUp(prices.reduce((sum, price) => sum + price))}${rest}`);
  }
  if (!isGiven) await confirm(cli, "Send them?", "Nothing was sent");
}

/** To the cent, since an upper bound must not be rounded down. The small term undoes a float's own error. */
function roundedUp(amount: number): string {
  return amount > 0 ? `$${Math.max(Math.ceil(amount * 100 - 1e-9) / 100, 0.01).toFixed(2)}` : "$0";
}
