import type { Spend, Usage } from "@nonoka/core";
import { addSpend, emptyUsage } from "@nonoka/core/internal";

export interface CostRow {
  /** Such as 2031-03-04. */
  day: string;
  agent: string;
  model: string;
  usage: Usage;
}

/** Sums model calls by day, agent and model. */
export class Tally {
  readonly #rows = new Map<string, CostRow>();
  readonly #days: Intl.DateTimeFormat;

  constructor(timeZone: string) {
    this.#days = new Intl.DateTimeFormat("en", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" });
  }

  get rows(): CostRow[] {
    return [...this.#rows.values()];
  }

  add(agent: string, at: number, spend: Spend): void {
    const day = this.#days.format(at).replace(/(\d+)\/(\d+)\/(\d+)/, "$3-$1-$2");
    const key = JSON.stringify([day, agent, spend.model]);
    const row = this.#rows.get(key) ?? { day, agent, model: spend.model, usage: emptyUsage() };
    this.#rows.set(key, row);
    addSpend(row.usage, spend);
  }
}

export function isTimeZone(name: string): boolean {
  try {
    new Tally(name);
    return true;
  } catch {
    return false;
  }
}
