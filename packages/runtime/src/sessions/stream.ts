import type { RunEvent } from "@nonoka/core";
import { Control } from "../control/control.js";
import { Mailbox } from "../control/mailbox.js";
import { Stop } from "../control/stop.js";

/** A run's events as they happen. The run goes on whether or not they are read, and leaving the loop early cancels it. */
export interface RunStream<Result> extends AsyncIterable<RunEvent> {
  readonly sessionId: string;
  readonly result: Promise<Result>;
}

export function streamRun<Result>(
  sessionId: string,
  run: (listener: (event: RunEvent) => void, control: Control) => Promise<Result>,
): RunStream<Result> {
  const control = new Control();
  const mailbox = new Mailbox<RunEvent>();
  let isOver = false;
  const result = run((event) => mailbox.put(event), control);
  const ended = result.then(finish, finish);

  function finish(): void {
    isOver = true;
    mailbox.wake();
  }

  async function* events(): AsyncGenerator<RunEvent> {
    while (!isOver || mailbox.size > 0) yield* await mailbox.takeAll();
    await result;
  }

  const generator = events();
  const iterator: AsyncIterator<RunEvent> = {
    next: () => generator.next(),
    // Not the generator's own, which would wait behind a pending `next`, and does nothing before the first.
    async return() {
      if (!isOver) control.abort(new Stop({ kind: "cancel" }));
      await ended;
      return { done: true, value: undefined };
    },
  };
  return { sessionId, result, [Symbol.asyncIterator]: () => iterator };
}
