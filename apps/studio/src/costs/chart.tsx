import type { JSX } from "preact";
import { cost } from "../text/figures.js";
import { plain } from "../text/plain.js";
import type { Day } from "./days.js";
import { type Series, spent } from "./series.js";

interface ChartProps {
  title: string;
  days: Day[];
  series: Series[];
  all: Series;
}

const LABELS = 7;

/** A column for each day. To a screen reader it is one picture, and the table below has its figures. */
export function Chart({ title, days, series, all }: ChartProps): JSX.Element {
  const dearest = days.reduce((a, b) => (spent(all.byDay.get(b.key)) > spent(all.byDay.get(a.key)) ? b : a));
  const peak = all.byDay.get(dearest.key);
  const ticks = ticksUpTo(spent(peak));
  const percent = (dollars: number): string => `${(100 * dollars) / (ticks.at(-1)?.value ?? 1)}%`;
  const every = Math.ceil(days.length / LABELS);
  const highest = peak?.costUsd ? ` The highest is ${cost(peak)}, on ${dearest.label}.` : "";
  return (
    <div class="chart" role="img" aria-label={`${title}.${highest} The table “Day by day” has the same figures.`}>
      {ticks.map(({ value, label }) => (
        <div key={label} class="tick" style={{ bottom: percent(value) }}>
          <span>{label}</span>
        </div>
      ))}
      {days.map(({ key, label }, index) => {
        const total = all.byDay.get(key);
        const parts = series.flatMap(({ byDay, ...each }) => {
          const usage = byDay.get(key);
          return usage ? { ...each, usage } : [];
        });
        return (
          <div key={key} class={`day ${index < days.length / 2 ? "early" : "late"}`} tabIndex={-1}>
            {parts.map(({ name, colour, usage }) => (
              <div key={name} class={`part ${colour}`} style={{ height: percent(spent(usage)) }} />
            ))}
            {(days.length - 1 - index) % every === 0 && <span class="date">{label}</span>}
            {total && (
              <div class="tip card">
                <strong>{label}</strong>
                <strong class="figure">{cost(total)}</strong>
                {parts.map(({ name, colour, usage }) => [
                  <span key={name} class={`swatch ${colour}`}>
                    {plain(name)}
                  </span>,
                  <span key={`${name} cost`} class="figure">
                    {cost(usage)}
                  </span>,
                ])}
              </div>
            )}
          </div>
        );
      })}
    </div>
  );
}

/** From 0, in steps of 1, 2 or 5 times a power of ten. */
function ticksUpTo(most: number): { value: number; label: string }[] {
  const rough = (most || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const digits = step >= 1 ? 0 : Math.max(2, -Math.floor(Math.log10(step)));
  return Array.from({ length: Math.ceil((most || 1) / step) + 1 }, (_, index) => ({
    value: index * step,
    label: `$${(index * step).toLocaleString("en", { minimumFractionDigits: digits })}`,
  }));
}
