import { NonokaError, type RunEvent } from "@nonoka/core";
import type { RunResult, RunStream } from "@nonoka/runtime";
import type { Caller } from "../access/auth.js";
import { HttpError } from "../http/errors.js";
import { serverClosed } from "../http/mount.js";
import type { Api, SessionRef } from "../options.js";

type Result = RunResult<unknown>;

/** Makes a request of the Runner. It must be safe to make twice: `isRepeat` is true from the second time. */
export type Enter = (
  options: { deps: unknown; owner: string | undefined; suspend: AbortSignal | undefined },
  isRepeat: boolean,
) => RunStream<Result>;

export interface Started {
  /** The seq of the last record from before this request. */
  after: number;
  /** What follows, if the run is in this process. Read it or cancel it: cancelling only detaches. */
  events: ReadableStream<RunEvent> | undefined;
  /** Rejects once `ended` aborts, and the run goes on. */
  result(ended: AbortSignal): Promise<Result>;
}

/**
 * Resolves once the request is in the journal, or with its result if it has been dealt with before. With a queue, it
 * is still this Runner that admits the request, and then suspends the run for a worker. So a refusal always reaches
 * the caller, a queued run can be watched and cancelled, and a lost job loses nothing.
 */
export async function launch(api: Api, caller: Caller, ref: SessionRef, enter: Enter): Promise<Started | Result> {
  const { sessionId } = ref;
  const deps = caller.deps ?? (await api.deps?.(ref));
  const options = { deps, owner: caller.owner, suspend: api.queue && AbortSignal.abort() };
  const stream = enter(options, false);
  const iterator = stream[Symbol.asyncIterator]();
  const first = await iterator.next().catch((error: unknown) => {
    // Whoever repeats a request because its answer was lost does not know the session's id yet.
    throw error instanceof NonokaError ? new HttpError(error.code, error.message, { sessionId }) : error;
  });
  if (first.done) return stream.result;
  const after = ("seq" in first.value ? first.value.seq : 0) - 1;

  if (!api.queue) {
    const events = detach(api, sessionId, first, iterator);
    return { after, events, result: (ended) => Promise.race([stream.result, rejectOnAbort(ended)]) };
  }
  await handOver(api, stream);
  async function result(ended: AbortSignal): Promise<Result> {
    while (true) {
      for await (const _ of api.runner.watch(sessionId, { after, signal: ended }));
      if (ended.aborted) throw serverClosed();
      const found = await handOver(api, enter(options, true));
      if (found) return found;
    }
  }
  return { after, events: undefined, result };
}

/** Returns the result if the run is at rest. Otherwise sees that a worker has it. */
async function handOver(api: Api, { sessionId, result }: RunStream<Result>): Promise<Result | undefined> {
  try {
    return await result;
  } catch (error) {
    if (!(error instanceof NonokaError && ["run_suspended", "session_busy"].includes(error.code))) throw error;
  }
  try {
    const session = await api.runner.describeSession(sessionId);
    if (session?.interrupted) await api.queue?.wake(session);
  } catch (error) {
    // Not the caller's failure: the run is saved, and a retry might start a second one.
    api.report("A run could not be queued. Workers will find it when they next look.", error, sessionId);
  }
  return undefined;
}

/** Leaving a run's own stream would cancel the run, so it is read to its end whether or not anyone listens. */
function detach(
  api: Api,
  sessionId: string,
  first: IteratorResult<RunEvent>,
  rest: AsyncIterator<RunEvent>,
): ReadableStream<RunEvent> {
  let listener: ReadableStreamDefaultController<RunEvent> | undefined;
  async function pump(): Promise<void> {
    try {
      for (let next = first; !next.done; next = await rest.next()) listener?.enqueue(next.value);
      listener?.close();
    } catch (error) {
      if (!(error instanceof NonokaError && error.code === "runner_closed"))
        api.report("A run was interrupted.", error, sessionId);
      listener?.error(error);
    }
  }
  return new ReadableStream({
    start(controller) {
      listener = controller;
      void pump();
    },
    cancel() {
      listener = undefined;
    },
  });
}

function rejectOnAbort(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    if (signal.aborted) reject(serverClosed());
    signal.addEventListener("abort", () => reject(serverClosed()));
  });
}
