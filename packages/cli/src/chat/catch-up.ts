import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError, type RunEvent } from "@nonoka/core";
import type { RunResult, RunStream } from "@nonoka/runtime";

const POLL_MS = 200;

interface Sources {
  /** The stored records that have not been shown. */
  missed: () => AsyncIterable<RunEvent>;
  resume: () => Promise<RunStream<RunResult<unknown>>>;
}

export function isBusy(error: unknown): boolean {
  return error instanceof NonokaError && error.code === "session_busy";
}

/** A resume that follows another process, such as a worker, for as long as that has the session. It runs as it is read. */
export function resumeWhenFree(
  sessionId: string,
  { missed, resume }: Sources,
  signal: AbortSignal,
): RunStream<RunResult<unknown>> {
  let stream: RunStream<RunResult<unknown>>;
  async function* events(): AsyncGenerator<RunEvent> {
    for (let isDone = false; !isDone; ) {
      yield* missed();
      stream = await resume();
      try {
        yield* stream;
        isDone = true;
      } catch (error) {
        if (!isBusy(error)) throw error;
        await sleep(POLL_MS);
        if (signal.aborted)
          throw new NonokaError("cancelled", `Another process has the run, and goes on. "nonoka cancel" stops it.`);
      }
    }
    yield* missed();
  }
  return {
    sessionId,
    get result() {
      return stream.result;
    },
    [Symbol.asyncIterator]: events,
  };
}
