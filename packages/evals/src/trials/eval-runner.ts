import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, type CheckpointStore, NonokaError } from "@nonoka/core";
import type { SessionSummary } from "@nonoka/core/store";
import type { ReactResult, Runner, RunnerOptions } from "@nonoka/runtime";

const MARK = "eval:";
const BUSY_RETRY_MS = 250;

/**
 * The options of a Runner that behaves as this one does, but tells nobody: it has no `onPending`, instruments or hooks
 * that only observe. Such a Runner is never closed, since what it uses is the caller's.
 */
export function evalOptionsOf(runner: Runner): RunnerOptions {
  const { checkpoint, onPending: _, observability, ...options } = runner.options;
  const hooks = { onToolStartIntercept: runner.hooks.get("onToolStartIntercept") };
  return { ...options, hooks, observability: { logger: observability?.logger }, checkpoint: marking(checkpoint) };
}

/**
 * Lists an eval's sessions under the agent `eval:NAME`, and never as due. Otherwise a worker or an approver on the same
 * store could take up a trial that was killed, and run its tools for real. A customer does not see them either.
 */
function marking(store: CheckpointStore): CheckpointStore {
  const rename = <Row extends SessionSummary>(row: Row, change: (name: string) => string): Row => ({
    ...row,
    agent: change(row.agent),
    owner: row.owner && change(row.owner),
  });
  return {
    local: store.local,
    append(id, { summary, ...write }) {
      const marked = summary && { ...rename(summary, (name) => MARK + name), wakeAt: undefined };
      return store.append(id, { ...write, summary: marked });
    },
    async describe(id) {
      const row = await store.describe(id);
      return row?.agent.startsWith(MARK) ? rename(row, (name) => name.slice(MARK.length)) : row;
    },
    acquire: store.acquire.bind(store),
    renew: store.renew.bind(store),
    release: store.release.bind(store),
    read: store.read.bind(store),
    readSnapshot: store.readSnapshot.bind(store),
    readBlob: store.readBlob.bind(store),
    post: store.post.bind(store),
    readInbox: store.readInbox.bind(store),
    list: store.list.bind(store),
    due: store.due.bind(store),
    delete: store.delete.bind(store),
    close: async () => {},
  };
}

/** On a shared store, the lease of a process that was killed has to expire first. */
export async function whenFree<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof NonokaError && error.code === "session_busy")) throw error;
      await sleep(BUSY_RETRY_MS, undefined, { signal });
    }
  }
}

/** Runs the judge and the simulated user. A question that has been answered before is not asked again. */
export function askOnce<Data>(
  runner: Runner,
  agent: Agent<unknown, Data>,
  prompt: string,
  options: { sessionId: string; requestId: string; suspend: AbortSignal },
): Promise<ReactResult<Data>> {
  const { sessionId, suspend } = options;
  return whenFree(async () => {
    // It failed in an earlier run of the eval, and its model may be back.
    if ((await runner.describeSession(sessionId))?.status === "failed")
      await runner.resume(agent, sessionId, { suspend });
    return runner.runReact(agent, prompt, options);
  }, suspend);
}
