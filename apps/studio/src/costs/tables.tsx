import type { JSX } from "preact";
import { cost, count, tokens } from "../text/figures.js";
import { plain } from "../text/plain.js";
import type { Day } from "./days.js";
import { type Series, spent } from "./series.js";

interface TableProps {
  series: Series[];
  all: Series;
}

export function Totals({ noun, series, all }: TableProps & { noun: string }): JSX.Element {
  return (
    <table class="rows" aria-label={`Totals by ${noun.toLowerCase()}`}>
      <thead>
        <tr>
          <th>{noun}</th>
          <th class="figure">Calls</th>
          <th class="figure wide">Tokens</th>
          <th class="figure wide">Share</th>
          <th class="figure">Cost</th>
        </tr>
      </thead>
      <tbody>
        {series.map(({ name, colour, total }) => (
          <tr key={name}>
            <th scope="row" class={`swatch ${colour}`}>
              {plain(name)}
            </th>
            <td class="figure dim">{count(total.modelCalls)}</td>
            <td class="figure dim wide">{tokens(total)}</td>
            <td class="figure dim wide">
              {total.costUsd ? `${((100 * total.costUsd) / spent(all.total)).toFixed(1)}%` : "–"}
            </td>
            <td class="figure">{cost(total)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The chart's figures, newest first. A day with no model call has no row. */
export function DayByDay({ days, series, all }: TableProps & { days: Day[] }): JSX.Element {
  return (
    <table class="rows" aria-label="Day by day">
      <thead>
        <tr>
          <th>Day</th>
          {[all, ...series].map(({ name }, column) => (
            <th key={column} class="figure">
              {plain(name)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {days
          .filter(({ key }) => all.byDay.has(key))
          .reverse()
          .map(({ key, label }) => (
            <tr key={key}>
              <th scope="row">{label}</th>
              {[all, ...series].map(({ byDay }, column) => {
                const usage = byDay.get(key);
                return (
                  <td key={column} class={column === 0 ? "figure" : "figure dim"}>
                    {usage ? cost(usage) : "–"}
                  </td>
                );
              })}
            </tr>
          ))}
      </tbody>
    </table>
  );
}
