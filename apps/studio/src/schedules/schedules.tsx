import type { JSX } from "preact";
import { POLL_MS, useResource } from "../api/use-resource.js";
import { now } from "../shell/clock.js";
import { Facts } from "../shell/facts.js";
import { Empty, Failure, Unloaded } from "../shell/states.js";
import { dateAndTime } from "../shell/time.js";
import { duration } from "../text/figures.js";
import { plain } from "../text/plain.js";
import { PastTimes } from "./past-times.js";
import type { ScheduleInfo } from "./types.js";

export function Schedules({ query }: { query: URLSearchParams }): JSX.Element {
  const { data, error } = useResource<{ schedules: ScheduleInfo[] }>("/schedules", { everyMs: POLL_MS });
  const chosen = data?.schedules.find(({ name }) => name === query.get("name")) ?? data?.schedules[0];
  return (
    <>
      <h1>Schedules</h1>
      {data ? <Failure error={error} /> : <Unloaded error={error} />}
      {data && !chosen && (
        <div class="card">
          <Empty icon="list" title="No schedules">
            A schedule starts a workflow at set times. Add one under <code>schedules</code> in <code>nonoka.yaml</code>.
          </Empty>
        </div>
      )}
      {chosen && (
        <div class="schedules">
          <nav class="card" aria-label="Schedules">
            {data?.schedules.map(({ name, cron, next: [next], hasBegun, overdueSince }) => (
              <a key={name} href={`#/schedules?name=${name}`} aria-current={name === chosen.name} data-item>
                <strong>{name}</strong>
                {hasBegun && overdueSince === undefined ? (
                  <span class="dim">{next !== undefined && <Countdown to={next} />}</span>
                ) : (
                  <span class="warning">{hasBegun ? "overdue" : "no worker"}</span>
                )}
                <code class="dim">{cron}</code>
              </a>
            ))}
          </nav>
          <Details key={chosen.name} schedule={chosen} />
        </div>
      )}
    </>
  );
}

function Details({ schedule }: { schedule: ScheduleInfo }): JSX.Element {
  const { name, cron, timezone, workflow, tenant, next, hasBegun, overdueSince } = schedule;
  // As its cron line has them. A line with six fields counts seconds.
  const second = cron.split(/\s+/).length > 5 ? "2-digit" : undefined;
  const format = (at: number): string => dateAndTime(at, { timeZone: timezone, weekday: "short", second });
  const facts = { Schedule: name, Workflow: workflow, "Cron line": cron, "Time zone": timezone, Tenant: tenant };
  return (
    <div class="schedule">
      <Facts facts={Object.fromEntries(Object.entries(facts).map(([label, text]) => [label, text && plain(text)]))} />
      {(!hasBegun || overdueSince !== undefined) && (
        <div class="notice warn">
          <strong>
            {overdueSince === undefined ? "No worker has had this schedule" : `Overdue since ${format(overdueSince)}`}
          </strong>
          The studio starts nothing. Its times run only while <code>nonoka worker</code> or <code>nonoka serve</code> is
          running.
        </div>
      )}
      <section class="card" aria-label="Next times">
        <h2 class="card-title">
          Next times <span class="dim">in {timezone}</span>
        </h2>
        <ol class="times">
          {next.map((time) => (
            <li key={time}>
              <time dateTime={new Date(time).toISOString()}>{format(time)}</time>
              <span class="dim">
                <Countdown to={time} />
              </span>
            </li>
          ))}
        </ol>
      </section>
      <PastTimes name={name} format={format} />
    </div>
  );
}

function Countdown({ to }: { to: number }): JSX.Element {
  const seconds = Math.ceil((to - now.value) / 1000);
  return <>{seconds > 0 ? `in ${duration(seconds * 1000)}` : "now"}</>;
}
