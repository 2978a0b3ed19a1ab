import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { statusOf } from "../api/types.js";
import { POLL_MS, useResource } from "../api/use-resource.js";
import { cursorParameter, Pager } from "../sessions/pager.js";
import { sessionLink } from "../shell/route.js";
import { Failure, Unloaded } from "../shell/states.js";
import { Status } from "../shell/status.js";
import { cost, words } from "../text/figures.js";
import { plain } from "../text/plain.js";
import type { PastTime } from "./types.js";

interface Props {
  name: string;
  format(at: number): string;
}

export function PastTimes({ name, format }: Props): JSX.Element {
  const [trail, setTrail] = useState<string[]>([]);
  const path = `/schedules/${name}/times?limit=20${cursorParameter(trail.at(-1))}`;
  const { data, error } = useResource<{ times: PastTime[]; cursor?: string }>(path, { everyMs: POLL_MS });
  return (
    <>
      <section class="card" aria-label="Past times">
        <h2 class="card-title">Past times</h2>
        {data ? <Failure error={error} /> : <Unloaded error={error} />}
        <ol class="times">
          {data?.times.map((past) => (
            <Rows key={past.time} past={past} format={format} />
          ))}
          {data?.times.length === 0 && (
            <li class="dim">
              {data.cursor ? "None among its workflow's latest sessions. Look at older ones." : "None yet."}
            </li>
          )}
        </ol>
      </section>
      <Pager trail={trail} next={data?.cursor} onTurn={setTrail} />
    </>
  );
}

function Rows({ past, format }: { past: PastTime } & Pick<Props, "format">): JSX.Element {
  const { time, session, skipped, missedSince } = past;
  const why = skipped === undefined ? session.reason && words(session.reason) : "The run before had not finished.";
  return (
    <>
      <li>
        <a href={sessionLink(session.id)} data-item>
          {format(time)}
        </a>
        <Status status={skipped === undefined ? statusOf(session) : "skipped"} />
        {why && <span class="dim why">{plain(why)}</span>}
        {session.usage.modelCalls > 0 && <span class="figure">{cost(session.usage)}</span>}
      </li>
      {missedSince !== undefined && (
        <li>
          <span>{format(missedSince)}</span>
          <Status status="missed" />
          <span class="dim why">No worker ran it, or any later time before {format(time)}.</span>
        </li>
      )}
    </>
  );
}
