import type { RunEvent } from "@nonoka/core";
import type { Runner, RunStream } from "@nonoka/runtime";

/**
 * Passes on the events of a run that has just been started, each the moment that it happens. A stream's reader wakes
 * only after a tool has begun, so a tool that blocks, as `execSync` does, would not be shown until it had ended.
 * Only the stream has the records of another process, to which a decision goes if that one holds the session.
 */
export async function observe<Result>(
  runner: Runner,
  stream: RunStream<Result>,
  show: (event: RunEvent) => void,
): Promise<Result> {
  let last = -1;
  function showOnce(event: RunEvent): void {
    if ("seq" in event && event.seq <= last) return;
    if ("seq" in event) last = event.seq;
    show(event);
  }
  const stop = runner.hooks.on("onEvent", (event, { sessionId }) => {
    if (sessionId === stream.sessionId) showOnce(event);
  });
  try {
    for await (const event of stream) if ("seq" in event) showOnce(event);
    return await stream.result;
  } finally {
    stop();
  }
}
