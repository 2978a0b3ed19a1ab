import { type Event, UNDO } from "../events.js";
import { type Check, isAtOrBelow } from "./check.js";
import { isNatural } from "./durable.js";
import { hasEnded, Passes, type PassLog } from "./passes.js";
import { Shapes } from "./shapes.js";

/**
 * When a body throws, each call of it that has succeeded is undone, newest first. From the first undo on, that run does
 * nothing else, and its failure is final. That no undo happens twice is for `noSecondEffect`.
 */
export const undosHold: Check = (history, report) => {
  const passes = new Passes();
  const shapes = new Shapes();
  /** The latest pass, and the instance that has begun to undo, by session and `base`. */
  const latest = new Map<string, PassLog>();
  const undoing = new Map<string, string>();
  /** By `ref` alone, since a fork has its original's undos. */
  const tried = new Set<string>();
  /** The calls that succeeded after their body had thrown, in a process that met no fault. */
  const late = new Map<PassLog, string[]>();
  const troubled = new Set<number>();

  const placeOf = ({ instance }: PassLog): string => `${instance.session} ${instance.base}`;
  const isUndoing = (log: PassLog): boolean => undoing.get(placeOf(log)) === log.instance.id;
  const above = (session: string, ref: string): PassLog[] =>
    [...latest.values()].filter(({ instance }) => instance.session === session && isAtOrBelow(ref, instance.base));

  /** Oldest first. */
  function toUndo(log: PassLog): string[] {
    // A deploy may drop a child that has only read.
    const done = shapes.fits(log.instance.session) ? /^ok/ : /^ok receipt/;
    const seen = log.entries.flatMap((entry) => (entry.type === "result" && done.test(entry.value) ? entry.ref : []));
    const unseen = troubled.has(log.process) ? [] : (late.get(log) ?? []);
    return [...seen, ...unseen].filter((ref) =>
      log.entries.some((entry) => entry.type === "asked" && entry.ref === ref && entry.hasUndo),
    );
  }

  /**
   * The inline children that were left unfinished or threw, such as the loser of a race. Those in a process that met a
   * fault are left out, since what it saw may never have been recorded.
   */
  function childrenLeftBy({ instance: { session, base } }: PassLog): PassLog[] {
    return [...latest.values()].filter((log) => {
      const { instance, process } = log;
      const isBelow = instance.session === session && instance.isInline && isAtOrBelow(instance.base, base);
      return isBelow && (!hasEnded(log) || hasThrown(log)) && !troubled.has(process);
    });
  }

  function checkNotUndoing(session: string, ref: string, index: number): void {
    if (!ref.endsWith(UNDO) && above(session, ref).some(isUndoing))
      report(index, `${ref} went ahead after its run had begun to undo.`);
  }

  function checkAttempt(session: string, ref: string, index: number): void {
    // Changed code may have to make a read on its way to the calls that it must undo, and may see them in another order.
    const fits = shapes.fits(session);
    if (fits) checkNotUndoing(session, ref, index);
    for (const log of above(session, ref)) {
      if (!ref.endsWith(UNDO) || !log.entries.some((entry) => entry.ref === ref)) continue;
      undoing.set(placeOf(log), log.instance.id);
      const undone = ref.slice(0, -UNDO.length);
      if (log.entries.some((entry) => entry.type === "result" && entry.ref === undone && entry.value === "failed"))
        report(index, `${undone} is undone, though it has failed.`);
      const calls = toUndo(log);
      // The order of those that the body never saw is not known.
      const isSeen = fits && calls.includes(undone) && !late.get(log)?.includes(undone);
      const skipped = isSeen && calls.slice(calls.indexOf(undone) + 1).find((newer) => !tried.has(newer + UNDO));
      if (skipped) report(index, `${undone} is undone before ${skipped}, which is newer.`);
    }
  }

  function checkAllUndone(log: PassLog, index: number): void {
    for (const ref of toUndo(log)) if (!tried.has(ref + UNDO)) report(index, `${ref} was never undone.`);
  }

  history.forEach((event, index) => {
    passes.observe(event);
    shapes.observe(event);
    tried.add(undoTriedIn(event) ?? "");
    const cancelled = cancelledIn(event);
    for (const [place, { instance }] of latest) if (instance.session === cancelled) latest.delete(place);
    if (event.type === "effect") checkNotUndoing(event.effect.session, event.effect.args.ref, index);
    if (event.type === "fault") troubled.add(event.process);
    if (event.type === "attemptBegan") checkAttempt(event.attempt.session, event.attempt.args.ref, index);
    if (event.type === "confirmed") {
      const { session, args } = event.effect;
      for (const log of passes.underLease(session).filter(hasEnded))
        late.set(log, [...(late.get(log) ?? []), args.ref]);
    }
    if (event.type === "noted") {
      const { entry, pass } = event;
      const log = passes.logOf(pass);
      latest.set(placeOf(log), log);
      const child =
        entry.type === "result" && entry.value === "failed" && latest.get(`${pass.instance.session} ${entry.ref}`);
      if (child && hasThrown(child)) checkAllUndone(child, index);
    }
    if (event.type === "written" && event.rest && isNatural(event.rest)) {
      const { status, reason } = event.rest;
      for (const log of passes.underLease(event.session).filter(({ instance }) => !instance.isInline)) {
        if (status === "failed" && reason !== "invalid_workflow" && hasThrown(log)) checkAllUndone(log, index);
        if (status === "completed" || (status === "failed" && isUndoing(log)))
          for (const child of childrenLeftBy(log)) checkAllUndone(child, index);
        if (status === "completed" && isUndoing(log)) report(index, `${event.session} has completed after an undo.`);
      }
    }
    if (event.type === "replied" && event.reply.status === "failed" && !event.reply.isFinal) {
      const { session, run = "" } = event.operation;
      const isOwn = (log: PassLog): boolean =>
        !log.instance.isInline && isAtOrBelow(log.instance.base, run) && isUndoing(log);
      if (!["crash_loop", "invalid_workflow"].includes(event.reply.reason) && passes.underLease(session).some(isOwn))
        report(index, `${run} can be resumed after an undo.`);
    }
  });
};

/** The session whose run may end here with nothing undone. */
function cancelledIn(event: Event): string | undefined {
  if (event.type === "sent" && event.operation.request?.supersede) return event.operation.session;
  return event.type === "written" && event.rest?.status === "cancelled" ? event.session : undefined;
}

function hasThrown({ entries }: PassLog): boolean {
  return entries.some((entry) => entry.type === "ended" && entry.hasThrown);
}

/** An undo may be refused by its tool or by a person, or expire with nobody looking. It must have been tried. */
function undoTriedIn(event: Event): string | undefined {
  if (event.type === "attemptBegan") return event.attempt.args.ref;
  if (event.type === "decided") return (event.pending.args as { ref?: string }).ref;
  return event.type === "noted" && event.entry.type === "asked" && event.entry.mayExpire ? event.entry.ref : undefined;
}
