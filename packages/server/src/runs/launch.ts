import { once } from "node:events";
import { type Decided, DecisionConflictError, NonokaError, type RunEvent } from "@nonoka/core";
import type { Ownership, RunResult, RunStream, SessionInfo, SessionRef } from "@nonoka/runtime";
import type { Principal } from "../access/callers.js";
import { notFound } from "../access/session-ids.js";
import { HttpError } from "../http/errors.js";
import type { Api } from "../options.js";
import { watch } from "../sessions/records.js";

type Result = RunResult<unknown>;

/** Makes a request of the Runner. It must be safe to make twice: `isRepeat` is true from the second time. */
export type Enter = (
  options: Ownership & { deps: unknown; suspend: AbortSignal | undefined },
  isRepeat: boolean,
) => RunStream<Result>;

export interface Started {
  /** The seq of the last record from before this request. */
  after: number;
  /** What follows, if the run is in this process. Read it or cancel it: cancelling only detaches. */
  events: ReadableStream<RunEvent> | undefined;
  /** Undefined if `ended` aborts or a fault cuts the wait short. The run is saved, so neither fails the request. */
  result(ended: AbortSignal): Promise<Result | undefined>;
}

/**
 * Resolves once the request is in the journal, or with its result if it has been dealt with before. With a queue, it
 * is still this Runner that admits the request, and then suspends the run for a worker. So a refusal always reaches
 * the caller, a queued run can be watched and cancelled, and a lost job loses nothing.
 */
export async function launch(api: Api, caller: Principal, ref: SessionRef, enter: Enter): Promise<Started | Result> {
  const { sessionId } = ref;
  const deps = await depsFor(api, caller, ref);
  const options = { deps, ...caller.whose, suspend: api.queue && AbortSignal.abort() };
  const release = holdRun(api, caller);
  const stream = releasedAtEnd(() => enter(options, false), release);
  const iterator = stream[Symbol.asyncIterator]();
  const first = await iterator.next().catch((error: unknown) => {
    if (error instanceof DecisionConflictError) throw conflictFor(caller, error.decided, sessionId);
    // Whoever repeats a request because its answer was lost does not know the session's id yet.
    throw error instanceof NonokaError ? new HttpError(error.code, error.message, { sessionId }) : error;
  });
  if (first.done) return stream.result;
  const after = ("seq" in first.value ? first.value.seq : 0) - 1;

  if (!api.queue) {
    stream.result.catch((error) => {
      if (!(error instanceof NonokaError && error.code === "runner_closed"))
        api.report("A run was interrupted.", error, sessionId);
    });
    const events = detach(first.value, iterator);
    return { after, events, result: (ended) => unlessEnded(stream.result, ended) };
  }
  await resultAtRest(stream).catch((error) => api.report("A run could not be suspended.", error, sessionId));
  const queued = await wake(api, sessionId);
  const result: Started["result"] = async (ended) =>
    queued && awaitWorker(api, queued, () => enter(options, true), ended);
  return { after, events: undefined, result };
}

/** Counts a run against a customer's limit, until the function that this returns is called. Others have no limit. */
export function holdRun({ limiter }: Api, { kind, key }: Principal): () => void {
  return kind === "customer" ? limiter.holdRun(key) : () => {};
}

/**
 * The caller's own deps, or else the server's. Staff get the server's in a session that has an owner: with their own,
 * a customer's refund would be paid to whoever approved it.
 */
export function depsFor({ deps }: Api, caller: Principal, ref: SessionRef): unknown {
  const isAnothers = caller.kind === "staff" && ref.owner !== undefined;
  return deps && (isAnothers || caller.deps === undefined || caller.deps === null) ? deps(ref) : caller.deps;
}

/** A customer learns that the staff have decided, and not which of them or with what arguments. */
function conflictFor({ kind, name, whose }: Principal, given: Decided, sessionId: string): HttpError {
  const isOwn = given.by !== undefined && (given.by === name || given.by === whose.owner);
  const by = isOwn || given.decision === "expire" ? given.by : "the staff";
  const decided = kind === "customer" ? { ...given, by, args: undefined } : given;
  return new HttpError("decision_conflict", new DecisionConflictError(decided).message, { sessionId, decided });
}

function releasedAtEnd(start: () => RunStream<Result>, release: () => void): RunStream<Result> {
  try {
    const stream = start();
    stream.result.then(release, release);
    return stream;
  } catch (error) {
    release();
    throw error;
  }
}

/** Undefined if the run is still under way. */
async function resultAtRest({ result }: RunStream<Result>): Promise<Result | undefined> {
  try {
    return await result;
  } catch (error) {
    if (error instanceof NonokaError && ["run_suspended", "session_busy"].includes(error.code)) return undefined;
    throw error;
  }
}

/** Sees that a worker has the run. A failure is not the caller's: the run is saved, and a retry might start a second. */
async function wake(api: Api, sessionId: string): Promise<SessionInfo | undefined> {
  let session: SessionInfo | undefined;
  try {
    session = await api.runner.describeSession(sessionId);
    if (session?.interrupted) await api.queue?.wake(session);
  } catch (error) {
    api.report("A run could not be queued. Workers will find it when they next look.", error, sessionId);
  }
  return session;
}

/** Waits for the session to come to rest, and then repeats the request, which gives the result of its own run. */
async function awaitWorker(
  api: Api,
  session: SessionInfo,
  repeat: () => RunStream<Result>,
  ended: AbortSignal,
): Promise<Result | undefined> {
  const { id, createdAt, length } = session;
  try {
    while (true) {
      for await (const _ of watch(api, session, { after: length - 1, signal: ended }));
      if (ended.aborted) return undefined;
      // To a session that has been deleted, the repeat would be a new prompt.
      if ((await api.runner.describeSession(id))?.createdAt !== createdAt) break;
      const result = await resultAtRest(repeat());
      if (result) return result;
      await wake(api, id);
    }
  } catch (error) {
    if (!(error instanceof NonokaError && error.code === "session_not_found")) {
      api.report("A run could not be waited for.", error, id);
      return undefined;
    }
  }
  throw notFound(id);
}

/** Leaving a run's own stream would cancel the run, so once nobody listens it is read to its end all the same. */
function detach(first: RunEvent, rest: AsyncIterator<RunEvent>): ReadableStream<RunEvent> {
  async function discard(): Promise<void> {
    while (!(await rest.next()).done);
  }
  return new ReadableStream(
    {
      start: (controller) => controller.enqueue(first),
      async pull(controller) {
        const next = await rest.next();
        if (next.done) controller.close();
        else controller.enqueue(next.value);
      },
      cancel: () => void discard().catch(() => {}),
    },
    { highWaterMark: 0 },
  );
}

/** A run's failure is reported by `launch`. */
async function unlessEnded(result: Promise<Result>, ended: AbortSignal): Promise<Result | undefined> {
  if (ended.aborted) return undefined;
  return Promise.race([result.catch(() => undefined), once(ended, "abort").then(() => undefined)]);
}
