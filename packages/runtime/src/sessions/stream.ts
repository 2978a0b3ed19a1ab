import type { RunEvent } from "@nonoka/core";
import { Control } from "../control/control.js";
import { Stop } from "../control/stop.js";
import { JournalReader } from "../journal/reader.js";
import type { Listener } from "../observe/scope.js";
import { Backlog, type Gap } from "./backlog.js";
import { enter } from "./enter.js";
import type { Entry } from "./entry.js";
import type { Environment } from "./environment.js";
import type { RunResult } from "./result.js";
import { pinnedReads, type SessionIdentity } from "./visit.js";

/** A run's events as they happen. The run goes on whether or not they are read, and leaving the loop early cancels it. */
export interface RunStream<Result> extends AsyncIterable<RunEvent> {
  readonly sessionId: string;
  readonly result: Promise<Result>;
}

/** A reader who is this many characters behind gets further records from the store. */
const MAX_BACKLOG = 2 * 1024 * 1024;

export function streamRun(env: Environment, entry: Entry): RunStream<RunResult<unknown>> {
  const control = new Control();
  const backlog = new Backlog(MAX_BACKLOG);
  let identity: SessionIdentity | undefined;
  let isOver = false;
  const listener: Listener = (event, size, { id, createdAt, owner, tenant }) => {
    identity ??= { id, createdAt, owner, tenant };
    backlog.put(event, size);
  };
  const result = enter(env, { ...entry, listener }, control);
  const ended = result.then(finish, finish);

  function finish(): void {
    isOver = true;
    backlog.wake();
  }

  async function* events(): AsyncGenerator<RunEvent> {
    while (!isOver || !backlog.isEmpty) {
      for (const item of await backlog.take()) {
        if (item.type === "gap") yield* recordsIn(env, identity as SessionIdentity, item);
        else yield item;
      }
    }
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
  return { sessionId: entry.sessionId, result, [Symbol.asyncIterator]: () => iterator };
}

async function* recordsIn(env: Environment, session: SessionIdentity, { from, to }: Gap): AsyncGenerator<RunEvent> {
  for await (const page of new JournalReader(pinnedReads(env, session), session.id).pages(from)) {
    yield* page.filter(({ seq }) => seq < to);
    if ((page.at(-1)?.seq ?? to) >= to - 1) return;
  }
}
