import type { SessionInfo } from "@nonoka/runtime";
import type { Principal } from "../access/callers.js";
import { assertMaySteer } from "../access/permissions.js";
import { requireSession } from "../access/session-ids.js";
import { HttpError, statusOf } from "../http/errors.js";
import type { Api } from "../options.js";
import { findLast, recordsOf, startsRun } from "../sessions/records.js";
import { latestTag } from "./tags.js";

/** How many of the caller's running sessions are searched for a call that this process does not hold. */
const MAX_SEARCHED = 1000;

/** A cancel closes a run's open calls, so a model may not cancel one with a call that is a person's to decide. */
export async function cancelRun(api: Api, caller: Principal, givenId: string): Promise<void> {
  const session = await requireSession(api, caller, givenId);
  assertMaySteer(caller, session);
  const wasCutOff = session.interrupted && (await hasCallInFlight(api, session));
  const view = await api.runner.getSession(session.id, { ...caller.whose, messages: false });
  if (wasCutOff || view?.pending.length) {
    const why = wasCutOff ? "was interrupted in a call that may have happened" : "waits for a person";
    throw new HttpError("forbidden", `The run ${why}, so only a person may cancel it.`, { sessionId: session.id });
  }
  await api.runner.cancel(session.id, caller.whose);
}

/** For a notification, which has no answer in which to refuse. */
export async function cancelQuietly(api: Api, caller: Principal, sessionId: string): Promise<void> {
  await cancelRun(api, caller, sessionId).catch((error: unknown) => {
    if (statusOf(error) >= 500) api.report("A run could not be cancelled.", error, sessionId);
  });
}

/** Cancels the run of a call that another process holds, or whose connection has dropped. */
export async function cancelByKey(api: Api, caller: Principal, key: string): Promise<void> {
  const found = await api.limiter.inTurn(caller.key, async () => {
    const { sessions } = await api.runner.listSessions({ ...caller.whose, status: "running", limit: MAX_SEARCHED });
    for (const session of sessions) {
      // One that cannot be read, or has just been deleted, must not hide the rest.
      const tag = await latestTag(api, session).catch(() => undefined);
      if (tag?.call === key) return session;
    }
    return undefined;
  });
  if (found) await cancelQuietly(api, caller, found.id);
}

/** Such a call is in doubt as soon as a worker looks at it. A run that only waits in a queue has none. */
async function hasCallInFlight(api: Api, session: SessionInfo): Promise<boolean> {
  const from = await findLast(api, session, session.length, startsRun);
  const inFlight = new Set<string>();
  for await (const record of recordsOf(api, session, Math.max(from, 0), session.length)) {
    if (record.type === "tool_started") inFlight.add(record.callId);
    if (record.type === "tool_finished") inFlight.delete(record.callId);
  }
  return inFlight.size > 0;
}
