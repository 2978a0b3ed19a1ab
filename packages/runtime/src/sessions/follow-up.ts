import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { SessionRow } from "@nonoka/core/store";
import { isHeld } from "../journal/lease.js";
import { logWarning } from "../observe/log.js";
import { enter } from "./enter.js";
import type { Entry } from "./entry.js";
import type { Environment, FollowUp } from "./environment.js";

const POLL_MS = 100;
const MAX_PARKED = 1000;
/** Somebody else goes on with the session, or nobody is to. */
const HARMLESS = ["session_not_found", "lease_lost", "runner_closed", "run_suspended"];

/**
 * Sees to it that a run takes the messages that this Runner has sent, with no worker needed. It waits for whoever holds
 * the session, and then starts the runs that the messages are owed. If this process ends first, the session stays due.
 */
export function followUp(env: Environment, entry: Entry): Promise<void> {
  const { sessionId } = entry;
  const known = env.followUps.get(sessionId);
  if (known) {
    known.next = entry;
    return known.done;
  }
  const state: FollowUp = { next: entry, done: Promise.resolve() };
  env.followUps.set(sessionId, state);
  state.done = follow(env, state, entry);
  state.done.catch((error) => {
    if (error instanceof NonokaError && HARMLESS.includes(error.code)) return;
    const message = `A message is kept, but its run could not be started: ${messageOf(error)}`;
    logWarning({ env, info: { sessionId, agent: entry.agent.name } }, message);
  });
  return state.done;
}

async function follow(env: Environment, state: FollowUp, first: Entry): Promise<void> {
  const { sessionId } = first;
  let entry = first;
  /** The journal's length when a run was last tried. With no more records, another try would change nothing either. */
  let triedAt = -1;
  try {
    // Not at once, so that a caller who goes on to resume or stream the session gets it first.
    await sleep(0);
    while (!env.closed) {
      if (state.next) [entry, triedAt, state.next] = [state.next, -1, undefined];
      const row = await env.reads.describe(sessionId);
      const isOwed = row !== undefined && (await owesRun(env, row));
      if (isOwed && isHeld(env.store, row)) {
        await untilFree(env, sessionId);
      } else if (isOwed && row.length > triedAt) {
        state.run = enter(env, entry);
        if (await state.run.then(() => true, unlessBusy)) triedAt = row.length;
        state.run = undefined;
      } else if (!state.next) {
        if (row?.keptMessages) park(env, entry);
        return;
      }
    }
  } finally {
    env.followUps.delete(sessionId);
  }
}

/** The run waits for someone. If this Runner is the one to end it, the messages are followed up again. */
function park(env: Environment, entry: Entry): void {
  const { parked } = env;
  parked.set(entry.sessionId, () => void followUp(env, entry));
  if (parked.size > MAX_PARKED) parked.delete(parked.keys().next().value as string);
}

async function owesRun({ reads }: Environment, row: SessionRow): Promise<boolean> {
  const { id, status, keptMessages, wakeAt = Infinity, updatedAt, lease } = row;
  if (status === "running" || lease || (keptMessages && wakeAt <= updatedAt)) return true;
  // The inbox may have been emptied just after the row was read.
  return (
    (await reads.readInbox(id, { count: 1, bytes: 0 })).length > 0 || (await reads.describe(id))?.length !== row.length
  );
}

/** Waiting for another process does not keep this one alive. */
function untilFree({ active }: Environment, sessionId: string): Promise<unknown> {
  const here = [...active].find((run) => run.sessionId === sessionId && run.journal);
  return here?.done ?? sleep(POLL_MS, undefined, { ref: false });
}

function unlessBusy(error: unknown): false {
  if (error instanceof NonokaError && error.code === "session_busy") return false;
  throw error;
}
