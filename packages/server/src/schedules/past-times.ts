import type { Schedule } from "@nonoka/core";
import type { SessionInfo } from "@nonoka/runtime";
import type { Api } from "../options.js";
import { recordsOf } from "../sessions/records.js";

interface PastTime {
  time: number;
  session: SessionInfo;
  skipped?: string | undefined;
  missedSince?: number | undefined;
}

/** The workflow may also be started by hand or by other schedules. This many of its sessions are looked through at once. */
const MAX_LOOKED_AT = 1000;

export async function pastTimes(
  api: Api,
  { name, workflow, tenant }: Schedule,
  { limit, cursor }: { limit: number; cursor?: string | undefined },
): Promise<{ times: PastTime[]; cursor: string | undefined }> {
  const query = { agent: workflow.name, tenant: tenant ?? null, cursor };
  const timeOf = ({ id }: SessionInfo): number =>
    id.startsWith(`${name}@`) ? Date.parse(id.slice(name.length + 1)) : Number.NaN;
  const isOwn = (session: SessionInfo): boolean => Number.isFinite(timeOf(session));

  let page = await api.runner.listSessions({ ...query, limit });
  if (!page.sessions.every(isOwn)) {
    page = await api.runner.listSessions({ ...query, limit: MAX_LOOKED_AT });
    const firstLeftOut = page.sessions.filter(isOwn)[limit];
    // Only a page's end has a cursor.
    if (firstLeftOut) page = await api.runner.listSessions({ ...query, limit: page.sessions.indexOf(firstLeftOut) });
  }
  const times = page.sessions.filter(isOwn).map((session) => describe(api, session, timeOf(session)));
  return { times: await Promise.all(times), cursor: page.cursor };
}

/** The worker says all of it in the session's first commit. */
async function describe(api: Api, session: SessionInfo, time: number): Promise<PastTime> {
  const past: PastTime = { time, session };
  for await (const record of recordsOf(api, session, 1, 3)) {
    if (record.type === "run_started" && typeof record.metadata?.missedSince === "string")
      past.missedSince = Date.parse(record.metadata.missedSince);
    if (record.type === "run_ended" && record.termination?.reason === "skipped")
      past.skipped = record.termination.message;
  }
  return past;
}
