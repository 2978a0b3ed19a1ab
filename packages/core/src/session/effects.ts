import { canonicalArguments } from "./arguments.js";
import { type Call, type EffectFacts, isOpen, resultOf, threadOf, waitOf } from "./call.js";
import { callsAbove } from "./call-tree.js";
import type { Session } from "./session.js";

/** Why whoever asks next cannot be sure of an effect, or cannot see it. */
export type GuardCause = "uncertain" | "caller_failed" | "forked" | "rewound" | "code_changed";

/** An effect that must not silently happen again. A call with the same tool and arguments is a repeat of it. */
export interface GuardedEffect extends EffectFacts {
  callId: string;
  tool: string;
  /** As canonical JSON. `proposed` is present if it ran with other arguments than it was asked for. */
  arguments: string;
  proposed?: string | undefined;
  key: string;
  /** The tool said so at the time. */
  idempotent?: boolean | undefined;
  /** Its result was not a success. */
  failed?: boolean | undefined;
  cause: GuardCause;
  /** The thread whose model has been told of it. */
  toldTo?: string | undefined;
  /** The keys of the calls that it was part of. */
  partOf?: readonly string[] | undefined;
  /** What the calls below it had done. */
  below?: readonly GuardedEffect[] | undefined;
}

export interface GuardedEffects {
  byCall: Record<string, GuardedEffect>;
  /** Every id that has been added, so that an index can keep up by reading on. */
  added: string[];
}

/** The result of a call that failed lists this many of the latest effects below it. */
export const MAX_EFFECTS_LISTED = 30;

export function idempotencyKeyOf({ nonce }: { nonce: string }, call: Call): string {
  return call.repeats?.key ?? `${call.nonce ?? nonce}-${call.id}`;
}

export function effectOf(
  session: { nonce: string },
  call: Call,
  above: readonly Call[],
  cause: GuardCause,
): GuardedEffect {
  const args = canonicalArguments(call.arguments);
  const proposed = call.proposed === call.arguments ? args : canonicalArguments(call.proposed);
  return {
    callId: call.id,
    tool: call.tool,
    arguments: args,
    proposed: proposed === args ? undefined : proposed,
    key: idempotencyKeyOf(session, call),
    effect: call.effect,
    inFlight: call.inFlight,
    idempotent: call.execution?.idempotent,
    failed: resultOf(call)?.status !== "ok" || undefined,
    cause,
    partOf: above.length > 0 ? above.map((caller) => idempotencyKeyOf(session, caller)) : undefined,
  };
}

function guard({ guarded }: Session, effect: GuardedEffect): void {
  if (!guarded.byCall[effect.callId]) guarded.added.push(effect.callId);
  guarded.byCall[effect.callId] = effect;
}

/** Keeps the session's guarded effects in step with a call, after each record that concerns it. */
export function trackEffect(session: Session, call: Call): void {
  const { byCall } = session.guarded;
  const result = resultOf(call);
  const toldTo = result && call.origin.type === "model" ? threadOf(call) : undefined;

  if (call.effect === "possible" && (result || waitOf(call)?.kind === "in_doubt"))
    guard(session, {
      ...effectOf(session, call, callsAbove(session, call), "uncertain"),
      toldTo,
      below: call.effectsBelow,
    });
  else if (call.waits > 0) delete byCall[call.id];

  if (!result) return;
  if (call.effect === "possible" && call.effectsBelow) guardDone(session, call.effectsBelow, "caller_failed", toldTo);
  const undone = session.calls[undoneBy(call) ?? ""];
  if (undone) forgetUndone(session, [undone, call]);
  else if (call.effect !== "none" && call.subAgent === undefined) tellCallers(session, call);
}

/** The id of the call that this one has taken back. */
export function undoneBy(call: Call): string | undefined {
  return "undoes" in call.origin && resultOf(call)?.status === "ok" ? call.origin.undoes : undefined;
}

/** To ask again for an effect that has been taken back is no repeat. Under its old key, it would even be ignored. */
function forgetUndone(session: Session, pair: readonly [Call, Call]): void {
  const keys = pair.map((call) => idempotencyKeyOf(session, call));
  // If a person took an earlier call's effect as this one's result, the undo has taken back that earlier effect.
  const [{ repeats, effect }] = pair;
  const earlier = effect === "none" && repeats && session.guarded.byCall[repeats.callId];
  if (earlier) {
    keys.push(earlier.key);
    delete session.guarded.byCall[earlier.callId];
  }
  for (const caller of callsAbove(session, pair[0])) {
    const left = caller.effectsBelow?.filter((effect) => !isAtOrBelow(effect, keys));
    caller.effectsBelow = left?.length ? left : undefined;
  }
}

export function isAtOrBelow({ key, partOf = [] }: GuardedEffect, keys: readonly string[]): boolean {
  return keys.some((each) => each === key || partOf.includes(each));
}

/** The code that made a finished call no longer asks for it, so it has not seen the result. */
export function guardAbandoned(session: Session, call: Call): void {
  const own = call.subAgent === undefined ? [effectOf(session, call, callsAbove(session, call), "code_changed")] : [];
  guardDone(session, [...own, ...(call.effectsBelow ?? [])], "code_changed", undefined);
}

/**
 * A person who lets a repeat run has also settled the earlier call, if its arguments were the same, so that is no longer
 * guarded. An earlier call that is still open needs a decision of its own.
 */
export function settleRepeated({ calls, guarded }: Session, { repeats, proposed, arguments: args }: Call): void {
  const earlier = repeats && guarded.byCall[repeats.callId];
  if (!earlier || repeats.key !== undefined) return;
  const holder = calls[earlier.callId];
  const asked = [args, proposed].map(canonicalArguments);
  const isSame = asked.some((text) => text === earlier.arguments || text === earlier.proposed);
  if (isSame && !(holder && isOpen(holder))) delete guarded.byCall[earlier.callId];
}

/** A fork learns of its original's effects. One that it already guards under the same key stays as it is. */
export function guardInherited(session: Session, effects: readonly GuardedEffect[]): void {
  const known = new Set(Object.values(session.guarded.byCall).map(({ key }) => key));
  for (const effect of effects) if (!known.has(effect.key)) guard(session, effect);
}

/** The model no longer sees these effects, whatever it had been told of them. */
export function guardRewound(session: Session, effects: readonly GuardedEffect[]): void {
  const keys = new Set(effects.map(({ key }) => key));
  for (const known of Object.values(session.guarded.byCall)) if (keys.has(known.key)) known.toldTo = undefined;
  guardInherited(session, effects);
}

/** An effect that is only possible has been guarded since its own call finished. */
function guardDone(
  session: Session,
  effects: readonly GuardedEffect[],
  cause: GuardCause,
  toldTo: string | undefined,
): void {
  for (const [index, effect] of effects.entries()) {
    const isListed = index >= effects.length - MAX_EFFECTS_LISTED;
    if (effect.effect === "done") guard(session, { ...effect, cause, toldTo: isListed ? toldTo : undefined });
  }
}

function tellCallers(session: Session, call: Call): void {
  const callers = callsAbove(session, call);
  if (callers.length === 0) return;
  const effect = effectOf(session, call, callers, "caller_failed");
  for (const caller of callers) {
    const earlier = caller.effectsBelow ?? [];
    caller.effectsBelow = call.repeats ? earlier.filter(({ key }) => key !== effect.key) : earlier;
    caller.effectsBelow.push(effect);
  }
}
