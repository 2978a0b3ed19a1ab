import type { RunEvent } from "@nonoka/core";
import type { Runner, RunStream } from "@nonoka/runtime";

/**
 * Passes on the events of a run that has just been started, each the moment that it happens. A stream's reader wakes
 * only after a tool has begun, so a tool that blocks, as `execSync` does, would not be shown until it had ended.
 */
export async function observe<Result>(
  runner: Runner,
  stream: RunStream<Result>,
  show: (event: RunEvent) => void,
): Promise<Result> {
  const stop = runner.hooks.on("onEvent", (event, { sessionId }) => {
    if (sessionId === stream.sessionId) show(event);
  });
  try {
    for await (const _ of stream); // Read, so that its events do not pile up.
    return await stream.result;
  } finally {
    stop();
  }
}
