import { type JournalRecord, NonokaError, type Termination } from "@nonoka/core";
import { JOURNAL_FORMAT } from "@nonoka/core/internal";
import type { JournalWrite, SessionRow, SessionSummary } from "@nonoka/core/store";
import { thisHolder } from "../journal/holder.js";
import { type HeldLease, sessionBusy } from "../journal/lease.js";
import { asStoreError, waitOutOutage, within } from "../journal/outages.js";
import type { Environment } from "./environment.js";

// A run that kills each process that takes it up has to be stopped. Its journal counts the takeovers since its last
// progress, and `drive` fails it once those are too many. But a process can also die before its first commit, say while
// it loads the journal. So the session's row has that count too, and each process raises it there before it loads.

export const MAX_TAKEOVERS = 3;

export const CRASH_LOOP: Termination = {
  reason: "crash_loop",
  message: `${MAX_TAKEOVERS} processes in a row took the run over and died, or lost their store, with no progress. Find the cause, then resume it.`,
};

/**
 * Raises the row's count, until the run's first commit puts the journal's own in its place. Returns a function that takes
 * it back, for a process that has lived and left the run as it was.
 */
export async function countTakeover(env: Environment, lease: HeldLease, row: SessionRow): Promise<() => Promise<void>> {
  const { id, length: _, lease: __, ...summary } = row;
  const { takeovers = 0 } = summary;
  // One takeover more than the limit gets to load the run, and ends it in the ordinary way, with its `afterRun`.
  if (takeovers > MAX_TAKEOVERS) {
    await failUnloaded(env, lease, summary);
    throw new NonokaError("crash_loop", `Session "${id}" has been failed without being loaded: ${CRASH_LOOP.message}`);
  }
  await write(env, lease, { summary: { ...summary, takeovers: takeovers + 1 } });
  // Not retried: a count that is one too high costs little.
  return () => env.store.append(id, writeOf(env, lease, { summary })).then(noop, noop);
}

function failUnloaded(env: Environment, lease: HeldLease, summary: SessionSummary): Promise<void> {
  const at = env.clock.now();
  const records: JournalRecord[] = [
    { type: "run_resumed", format: JOURNAL_FORMAT, holder: thisHolder(), takeover: true, seq: lease.length, at },
    { type: "run_ended", status: "failed", termination: CRASH_LOOP, seq: lease.length + 1, at },
  ];
  return write(env, lease, {
    records: records.map((record) => JSON.stringify(record)),
    summary: {
      ...summary,
      status: "failed",
      reason: "crash_loop",
      takeovers: undefined,
      wakeAt: undefined,
      pending: 0,
      updatedAt: at,
    },
    sync: true,
  });
}

async function write(env: Environment, lease: HeldLease, change: Partial<JournalWrite>): Promise<void> {
  const append = (): ReturnType<typeof env.store.append> =>
    env.store.append(lease.sessionId, writeOf(env, lease, change));
  const receipt = await append()
    .catch((failure) => waitOutOutage(failure, within(env.writeRetryMs), append))
    .catch((cause) => Promise.reject(asStoreError(cause, lease.sessionId, "saved")));
  if (receipt.status === "fenced") throw sessionBusy(lease.sessionId);
}

function writeOf({ leaseMs }: Environment, { token, length }: HeldLease, change: Partial<JournalWrite>): JournalWrite {
  return { token, ttlMs: leaseMs, seq: length, records: [], sync: false, ...change };
}

function noop(): void {}
