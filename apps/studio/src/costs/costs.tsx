import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Empty, Failure, Unloaded } from "../shell/states.js";
import { cost, count, tokens } from "../text/figures.js";
import { Chart } from "./chart.js";
import { lastDays } from "./days.js";
import { forChart, seriesOf, summarise } from "./series.js";
import { DayByDay, Totals } from "./tables.js";
import { type Costs, TIME_ZONE, useCosts } from "./use-costs.js";

const PERIODS = [7, 30, 90];
const NOUNS = { agent: "Agent", model: "Model" };

export function CostScreen({ query }: { query: URLSearchParams }): JSX.Element {
  const period = PERIODS.find((days) => String(days) === query.get("days")) ?? 30;
  const by = query.get("by") === "model" ? "model" : "agent";
  return (
    <>
      <h1>Cost</h1>
      <div class="choices">
        <nav class="tabs" aria-label="Period">
          {PERIODS.map((days) => (
            <a key={days} href={`#/cost?days=${days}&by=${by}`} aria-current={days === period}>
              {days} days
            </a>
          ))}
        </nav>
        <nav class="tabs" aria-label="Split">
          {Object.keys(NOUNS).map((each) => (
            <a key={each} href={`#/cost?days=${period}&by=${each}`} aria-current={each === by}>
              By {each}
            </a>
          ))}
        </nav>
      </div>
      <Report key={period} period={period} by={by} />
    </>
  );
}

function Report({ period, by }: { period: number; by: keyof typeof NOUNS }): JSX.Element {
  const days = useMemo(() => lastDays(period), [period]);
  const costs = useCosts(days[0]?.start ?? 0);
  if (costs.progress === "loading") return <Unloaded error={costs.error} />;

  const shown = new Set(days.map(({ key }) => key));
  const rows = costs.rows.filter(({ day }) => shown.has(day));
  const all = summarise("Total", rows);
  const series = seriesOf(rows, by);
  const drawn = forChart(series, rows, by);
  const today = all.byDay.get(days.at(-1)?.key ?? "");
  const uncosted = all.total.unpricedCalls + all.total.unknownCalls;
  const title = `Cost by day and ${by}`;
  const facts = {
    [`Last ${period} days`]: cost(all.total),
    Today: today ? cost(today) : "–",
    "Model calls": count(all.total.modelCalls),
    Tokens: tokens(all.total),
  };
  return (
    <>
      <Failure error={costs.error} />
      <Gaps costs={costs} />
      {rows.length === 0 && costs.progress === "done" && (
        <div class="card">
          <Empty icon="list" title={`No model calls in the last ${period} days`}>
            Each call's cost comes from the <code>prices</code> of the Runner that made it.
          </Empty>
        </div>
      )}
      {rows.length > 0 && (
        <>
          <dl class="card facts totals">
            {Object.entries(facts).map(([name, value]) => (
              <div key={name}>
                <dt class="label">{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
          <section class="card" aria-label={title}>
            <h2 class="card-title">
              {title} <span class="dim">in {TIME_ZONE}</span>
            </h2>
            {all.total.costUsd === null ? (
              <Empty icon="question" title="None of these calls has a cost">
                A call has one if its model reports its usage, and is in the <code>prices</code> of the Runner that
                makes it.
              </Empty>
            ) : (
              <Chart title={title} days={days} series={drawn} all={all} />
            )}
            <Totals noun={NOUNS[by]} series={series} all={all} />
          </section>
          {uncosted > 0 && all.total.costUsd !== null && (
            <p class="dim">
              A cost that starts with ≥ leaves out calls that have no price or reported no usage. This period has{" "}
              {count(uncosted)}.
            </p>
          )}
          <section class="card by-day">
            <h2 class="card-title">Day by day</h2>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls sideways, which the keyboard must reach */}
            <div tabIndex={0}>
              <DayByDay days={days} series={drawn} all={all} />
            </div>
          </section>
        </>
      )}
    </>
  );
}

/** What has not been read, and so is missing from the figures. */
function Gaps({ costs }: { costs: Costs }): JSX.Element {
  const { progress, sessions, unreadable, readMore } = costs;
  return (
    <>
      {progress !== "done" && (
        <output class="notice warn">
          <strong>{progress === "reading" ? "Still reading" : "These figures are incomplete"}</strong>
          They cover only the newest {count(sessions)} sessions.{" "}
          {progress === "paused" && (
            <button type="button" class="link" onClick={readMore}>
              Read more
            </button>
          )}
        </output>
      )}
      {unreadable > 0 && <p class="notice bad">Sessions that could not be read in full: {count(unreadable)}.</p>}
    </>
  );
}
