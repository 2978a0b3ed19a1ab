import { hasEnded } from "@nonoka/core/internal";
import type { SessionInfo } from "@nonoka/runtime";
import type { Principal } from "../access/callers.js";
import { assertMaySteer } from "../access/permissions.js";
import { requireSession } from "../access/session-ids.js";
import { HttpError, statusOf } from "../http/errors.js";
import type { Api } from "../options.js";
import { findLast, recordsOf, startsRun } from "../sessions/records.js";
import { keyOf, tagsOfRun } from "./tags.js";

/** How many of the caller's running sessions are searched for a call that this process does not hold. */
const MAX_SEARCHED = 1000;

/**
 * A model may cancel only what its caller began over MCP, since a workflow's session id is easy to guess. A cancel closes
 * a run's open calls, so it may not cancel one with a call that is a person's to decide either.
 */
export async function cancelRun(api: Api, caller: Principal, givenId: string): Promise<void> {
  const session = await requireSession(api, caller, givenId);
  assertMaySteer(caller, session);
  if (hasEnded(session.status)) return;
  const refusal = (why: string): HttpError =>
    new HttpError("forbidden", `The run ${why}, so only a person may cancel it.`, { sessionId: session.id });
  if (!(await tagsOfRun(api, session)).some((tag) => tag.caller === keyOf(caller)))
    throw refusal("was not started by you over MCP");
  if (session.interrupted && (await hasCallInFlight(api, session)))
    throw refusal("was interrupted in a call that may have happened");
  const view = await api.runner.getSession(session.id, { ...caller.whose, messages: false });
  if (view?.pending.length) throw refusal("waits for a person");
  await api.runner.cancel(session.id, caller.whose);
}

/** For a notification, which has no answer in which to refuse. */
export async function cancelQuietly(api: Api, caller: Principal, sessionId: string): Promise<void> {
  await cancelRun(api, caller, sessionId).catch((error: unknown) => {
    if (statusOf(error) >= 500) api.report("A run could not be cancelled.", error, sessionId);
  });
}

/** Cancels the run of a call that another process holds, or whose connection has dropped. */
export async function cancelByKey(api: Api, caller: Principal, key: string, ended: AbortSignal): Promise<void> {
  const found = await api.limiter.inTurn(caller.key, async () => {
    if (ended.aborted) return undefined;
    const { sessions } = await api.runner.listSessions({ ...caller.whose, status: "running", limit: MAX_SEARCHED });
    for (const session of sessions) {
      if (ended.aborted) break;
      // One that cannot be read, or has just been deleted, must not hide the rest.
      const tags = await tagsOfRun(api, session).catch(() => []);
      if (tags.some(({ call }) => call === key)) return session;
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
