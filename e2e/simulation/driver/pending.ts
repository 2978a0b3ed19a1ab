import type { PendingCall } from "@nonoka/core";
import type { Args, Pending } from "../events.js";
import { EPOCH } from "../world/globals.js";
import type { World } from "../world/world.js";

/** A pending call, as simulated people and the oracle see it. */
export function shown(world: World, session: string, call: PendingCall): Pending {
  const args = call.tool === "w.step" ? argumentsOfStep(world, session, call) : call.args;
  return {
    ...call,
    kind: call.isQuestion ? "question" : call.kind,
    args,
    expiresAt: call.expiresAt && call.expiresAt - EPOCH,
  };
}

/** The idempotency keys that a pending call may show: its own, and any word of its reason. */
export function keysIn({ idempotencyKey, reason = "" }: Pending | PendingCall): string[] {
  return [idempotencyKey, ...(reason.match(/[\w.-]*\w/g) ?? [])];
}

/** A closure has no arguments to show, so people go by its key, or else by the code, to learn what work it does. */
function argumentsOfStep({ history }: World, session: string, call: PendingCall): Args {
  const { agent, step } = call;
  const keys = keysIn(call);
  let asked = "";
  for (const event of history) {
    if (event.type === "attemptBegan" && keys.includes(event.attempt.key)) return event.attempt.args;
    if (event.type !== "noted" || event.entry.type !== "asked") continue;
    const { instance } = event.pass;
    // A rename only adds a letter to the key.
    const isIt = event.entry.key === step || event.entry.key === `${step}b`;
    if (isIt && instance.session === session && instance.workflow === agent) asked = event.entry.ref;
  }
  return { ref: asked, cents: 100 };
}
