import { type Args, type Effect, type Event, UNDO } from "../events.js";
import { type Check, isAtOrBelow, receiptIn, seenCalls } from "./check.js";
import { Lineage } from "./lineage.js";
import { Winners } from "./winners.js";

/** A permission. It says whether an earlier effect may rightly happen once more. */
type Covers = (earlier: Effect, isConfirmed: boolean) => boolean;

/** The ids of the requests for plans that have been sent, and the jobs of those whose runs have yet to be entered. */
interface Plans {
  sent: Set<string>;
  unentered: Map<string, string>;
}

/** No effect happens twice without a permission in between. A fork answers for its originals' effects too. */
export const noSecondEffect: Check = (history, report) => {
  const lineage = new Lineage();
  const winners = new Winners(history);
  const effects: { effect: Effect; index: number }[] = [];
  const confirmed = new Set<Effect>();
  const permissions: { session: string; index: number; covers: Covers }[] = [];
  const plans: Plans = { sent: new Set(), unentered: new Map() };
  /** The receipt that each session's call last gave its body, and the one that each undo has taken back. */
  const received = new Map<string, string | undefined>();
  const takenBack = new Map<Effect, string | undefined>();

  function repeatedBy(effect: Effect): Effect | undefined {
    const { session } = effect;
    const originals = lineage.originalsOf(session);
    // An effect that has rightly happened twice can be undone twice.
    const undoesAnother = (earlier: Effect): boolean =>
      takenBack.has(earlier) && takenBack.get(earlier) !== takenBack.get(effect);
    const alike = effects.filter((earlier) => isSame(earlier.effect, effect) && !undoesAnother(earlier.effect));
    const own = alike.findLast((earlier) => earlier.effect.session === session);
    const last = own ?? alike.findLast(({ effect, index }) => index < (originals.get(effect.session) ?? 0));
    if (!last) return undefined;
    const usable = permissions.filter((given) =>
      given.session === session
        ? given.index > (own?.index ?? 0)
        : given.index > last.index && originals.has(given.session),
    );
    return usable.some(({ covers }) => covers(last.effect, confirmed.has(last.effect))) ? undefined : last.effect;
  }

  history.forEach((event, index) => {
    lineage.observe(event, index);
    if (winners.hasLost(event)) return;
    for (const permission of permissionsIn(event, plans)) permissions.push({ ...permission, index });
    // Nonoka knows calls by their keys, and a repeat that was insisted on shares the key of the effect before it.
    if (event.type === "confirmed")
      for (const { effect } of effects) if (effect.key === event.effect.key) confirmed.add(effect);
    if (event.type === "noted" && event.entry.type === "result")
      received.set(`${event.pass.instance.session} ${event.entry.ref}${UNDO}`, receiptIn(event.entry.value));
    if (event.type !== "effect") return;
    const undone = received.get(`${event.effect.session} ${event.effect.args.ref}`);
    if (undone) takenBack.set(event.effect, undone);
    const earlier = repeatedBy(event.effect);
    if (earlier) report(index, `${event.effect.receipt} repeats ${earlier.receipt}, and nobody asked for that.`);
    effects.push({ effect: event.effect, index });
  });
};

/** All the ways in which something may rightly happen again. */
function permissionsIn(event: Event, plans: Plans): { session: string; covers: Covers }[] {
  // A person who knows that it has happened insists.
  if (event.type === "decided" && event.insists)
    return [{ session: event.session, covers: ({ args }) => args.ref === (event.pending.args as Args).ref }];

  // What has been undone is done anew, and can then be undone anew.
  const work = workIn(event);
  if (work?.ref.endsWith(UNDO)) {
    const undone = work.ref.slice(0, -UNDO.length);
    const covers: Covers = ({ args }) => args.ref !== work.ref && isAtOrBelow(args.ref, undone);
    return event.type !== "attemptBegan" ? [{ session: work.session, covers }] : [];
  }
  if (work) return [{ session: work.session, covers: ({ args }) => args.ref === work.ref + UNDO }];

  // A plan is started anew.
  if (event.type === "sent") {
    const { session, request } = event.operation;
    if (request?.kind !== "plan" || plans.sent.has(request.id)) return [];
    plans.sent.add(request.id);
    plans.unentered.set(request.id, request.job);
    return [{ session, covers: confirmedAtOrBelow(request.job) }];
  }
  // The permission is given again when the plan's run begins, since the earlier run may have gone on meanwhile.
  if (event.type === "entered") {
    const job = plans.unentered.get(event.run);
    plans.unentered.delete(event.run);
    return job === undefined ? [] : [{ session: event.session, covers: confirmedAtOrBelow(job) }];
  }

  // A model asks again, after it has seen a success, or any result of a tool that leaves doubt to it.
  if (event.type !== "modelAsked" || event.asks.length === 0) return [];
  const { session, asks, messages } = event;
  return seenCalls(messages)
    .filter(({ ref }) => asks.some((ask) => ask.ref === ref))
    .flatMap(({ ref, isError }) => [
      { session, covers: ({ args, isReported }: Effect) => isReported && args.ref === ref },
      ...(isError ? [] : [{ session, covers: confirmedAtOrBelow(ref) }]),
    ]);
}

/**
 * The call that this event shows at work, if any. Most calls show by an attempt. A child workflow shows by its end, an
 * external call by its effect, and a call in doubt by the result that a person gives for it.
 */
function workIn(event: Event): { session: string; ref: string } | undefined {
  if (event.type === "attemptBegan") return { session: event.attempt.session, ref: event.attempt.args.ref };
  if (event.type === "effect") return { session: event.effect.session, ref: event.effect.args.ref };
  if (event.type === "decided" && event.answer.type === "result")
    return { session: event.session, ref: (event.pending.args as Partial<Args>).ref ?? "" };
  if (event.type !== "noted" || event.entry.type !== "ended") return undefined;
  return { session: event.pass.instance.session, ref: event.entry.ref.replace(/\/round\d$/, "") };
}

/** An effect that nobody has confirmed is still only possible, and stays guarded. */
function confirmedAtOrBelow(ref: string): Covers {
  return ({ args }, isConfirmed) => isConfirmed && isAtOrBelow(args.ref, ref);
}

/** The currency is left out: a default that a deploy has changed does not make another payment of it. */
function isSame(one: Effect, other: Effect): boolean {
  return one.args.ref === other.args.ref && one.args.cents === other.args.cents;
}

/** A service that honours keys would drop the second piece of work. */
export const oneKeyOneCall: Check = (history, report) => {
  const refs = new Map<string, string>();
  history.forEach((event, index) => {
    if (event.type !== "attemptBegan") return;
    const { key, args } = event.attempt;
    const first = refs.get(key) ?? args.ref;
    refs.set(key, first);
    if (first !== args.ref) report(index, `${args.ref} has the idempotency key of ${first}.`);
  });
};
