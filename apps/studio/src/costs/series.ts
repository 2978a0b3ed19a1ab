import type { Usage } from "@nonoka/core";
import { emptyUsage } from "@nonoka/core/internal";

export interface CostRow {
  day: string;
  agent: string;
  model: string;
  usage: Usage;
}

/** An agent, a model, or all those that have no colour of their own. */
export interface Series {
  name: string;
  colour: string;
  total: Usage;
  byDay: Map<string, Usage>;
}

const COLOURS = 6;

/** Every agent or model, dearest first. */
export function seriesOf(rows: readonly CostRow[], by: "agent" | "model"): Series[] {
  return [...groupBy(rows, (row) => row[by])]
    .map(([name, own]) => summarise(name, own))
    .sort((a, b) => spent(b.total) - spent(a.total) || a.name.localeCompare(b.name))
    .map((series, rank) => ({ ...series, colour: rank < COLOURS ? `series-${rank}` : "series-rest" }));
}

/** Those with a colour, and the rest as one. */
export function forChart(all: Series[], rows: readonly CostRow[], by: "agent" | "model"): Series[] {
  if (all.length <= COLOURS + 1) return all;
  const rest = new Set(all.slice(COLOURS).map(({ name }) => name));
  const theirs = rows.filter((row) => rest.has(row[by]));
  return [...all.slice(0, COLOURS), summarise(`${rest.size} others`, theirs)];
}

export function summarise(name: string, rows: readonly CostRow[]): Series {
  const byDay = new Map([...groupBy(rows, ({ day }) => day)].map(([day, own]) => [day, sum(own)]));
  return { name, colour: "series-rest", total: sum(rows), byDay };
}

export function spent(usage: Usage | undefined): number {
  return usage?.costUsd ?? 0;
}

function sum(rows: readonly CostRow[]): Usage {
  const total = emptyUsage();
  for (const { usage } of rows) {
    for (const key of Object.keys(total) as (keyof Usage)[]) {
      const value = usage[key];
      if (value !== null) total[key] = (total[key] ?? 0) + value;
    }
  }
  return total;
}

function groupBy(rows: readonly CostRow[], keyOf: (row: CostRow) => string): Map<string, CostRow[]> {
  const groups = new Map<string, CostRow[]>();
  for (const row of rows) if (!groups.get(keyOf(row))?.push(row)) groups.set(keyOf(row), [row]);
  return groups;
}
