import { OutcomeUnknownError, RefusedError, TransientError } from "@nonoka/core";
import type { Attempt, Effect } from "../events.js";
import type { NewEffect } from "../oracle/ledger.js";
import { never, type Process } from "./process.js";
import type { World } from "./world.js";

/** Longer than a tool's timeout. The first is within its grace, and the second outlasts a lease too. */
const LATE_MS = [1500, 9000];

export type Served = { status: "done"; effect: Effect | undefined } | { status: "declined" };

/** The other system, as one attempt at a tool meets it. A read has no `change`. */
export async function serve(
  process: Process,
  attempt: Attempt,
  change: NewEffect | undefined,
  signal: AbortSignal,
): Promise<Served> {
  if (process.isDead) return never();
  const { world } = process;
  process.hasWorked = true;
  world.record({ type: "attemptBegan", attempt });
  let hasEnded = false;
  const end = (): void => {
    if (!hasEnded) world.record({ type: "attemptEnded", attempt });
    hasEnded = true;
  };
  // An attempt that has been told to stop no longer counts against any limit.
  if (signal.aborted) end();
  signal.addEventListener("abort", end);
  try {
    return await suffer(process, change, signal);
  } finally {
    signal.removeEventListener("abort", end);
    end();
  }
}

export function send(world: World, change: NewEffect, delayMs = 0): Effect {
  const earlier = world.ledger.duplicateOf(change);
  if (earlier) return earlier;
  const effect = world.ledger.add(change, world.clock.now + delayMs);
  world.record({ type: "effect", effect });
  return effect;
}

/** The receipt, for telling Nonoka that the effect has happened. */
export function confirm(world: World, effect: Effect): string {
  world.record({ type: "confirmed", effect });
  return effect.receipt;
}

async function suffer(process: Process, change: NewEffect | undefined, signal: AbortSignal): Promise<Served> {
  const { world } = process;
  const fault = process.fault("tool");
  const act = (delayMs = 0): Effect | undefined => change && send(world, change, delayMs);
  switch (fault) {
    case "crash before the effect":
      return process.crash();
    case "crash after the effect":
      // A holder that only seems dead may still have its request on the way.
      act(process.isRemote ? world.dice.pick([0, ...LATE_MS]) : 0);
      return process.crash();
    case "TransientError":
      throw new TransientError("Try again.");
    case "RefusedError":
      throw new RefusedError("Not allowed.");
    case "error before the effect":
      throw new Error("Connection reset.");
    case "error after the effect":
      act();
      throw new Error("Connection reset.");
    case "OutcomeUnknownError before the effect":
      throw new OutcomeUnknownError("No reply.");
    case "OutcomeUnknownError after the effect":
      act();
      throw new OutcomeUnknownError("No reply.");
    case "no answer, and no effect":
      await stall(process, world.dice.pick(LATE_MS), signal);
      throw new Error("Connection reset.");
    case "no answer, and a late effect": {
      const delayMs = world.dice.pick(LATE_MS);
      const effect = act(delayMs);
      // The guarantees exclude a request that lands after its process is known to be dead.
      if (effect && !process.isRemote) process.onDeath.push(() => world.ledger.land(effect, world.clock.now));
      await stall(process, delayMs, signal);
      return { status: "done", effect };
    }
    default: {
      // A service that honours keys gives the first answer again, and cannot decline what it has done.
      if (fault === "failure returned" && !(change && world.ledger.duplicateOf(change))) return { status: "declined" };
      const effect = act();
      const interlude = process.reach("in a tool");
      if (interlude) await interlude;
      if (world.dice.chance(0.6)) await process.sleep(world.dice.between(1, 20));
      return { status: "done", effect };
    }
  }
}

/** Half of all stalled tools heed their signal. */
function stall(process: Process, ms: number, signal: AbortSignal): Promise<void> {
  const heedsSignal = process.world.dice.chance(0.5);
  return new Promise((resolve, reject) => {
    process.sleep(ms).then(resolve);
    if (heedsSignal) signal.addEventListener("abort", () => reject(new Error("Aborted.")), { once: true });
  });
}
