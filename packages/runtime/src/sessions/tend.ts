import type { Control } from "../control/control.js";
import type { Journal } from "../journal/writer.js";
import { announce, callsToAnnounce, stageOffer } from "./announce.js";
import { emptyInbox } from "./cancel.js";
import type { Entry } from "./entry.js";
import type { Environment } from "./environment.js";
import { type RunResult, runResult } from "./result.js";
import { rootScope } from "./root-scope.js";

/**
 * Sees to what a session owes when its run is not to go on: its inbox, its result, and word of its pending calls.
 * Returns the run's result if that has changed, as it does for a cancel whose sender died.
 */
export async function tend(
  env: Environment,
  entry: Entry,
  journal: Journal,
  control: Control,
): Promise<RunResult<unknown> | undefined> {
  const { session } = journal;
  const { status, termination, replyTo } = session.root.run;
  // A run that a crash loop failed before it was loaded has yet to see its inbox.
  if (status === "running" || (termination?.reason === "crash_loop" && journal.hasUnread)) return undefined;
  // A worker writes the row in any case, so that whatever made it due cannot do so for ever.
  const isOwed = entry.isWake || journal.hasUnread || replyTo?.owedFor;
  if (!isOwed && callsToAnnounce(env, journal).length === 0) return undefined;

  await emptyInbox(env, journal);
  journal.takeNews();
  const pending = callsToAnnounce(env, journal);
  const deps = pending.length > 0 && entry.depsOf ? await entry.depsOf(session) : entry.options.deps;
  if (pending.length > 0) stageOffer(env, journal);
  await journal.commitAndRelease();
  if (pending.length > 0) await announce(env, rootScope(env, entry, journal, control, deps), pending);
  return session.root.run.status === status ? undefined : runResult(env, entry.agent, session);
}
