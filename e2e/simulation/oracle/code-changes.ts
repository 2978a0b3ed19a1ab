import type { Event } from "../events.js";
import type { Check } from "./check.js";
import { Durable } from "./durable.js";
import { nameOf } from "./passes.js";
import { Shapes } from "./shapes.js";

/** Only a breaking deploy stops a run, and it then does and writes nothing. No deploy makes a finished step act again. */
export const codeChangesHold: Check = (history, report) => {
  const shapes = new Shapes();
  const durable = new Durable();
  /** What each process has done to a session since it last took its lease. */
  const deeds = new Map<string, string>();
  /**
   * The holders that have yet to move messages and decisions from the inbox to the journal. That one write runs no
   * workflow code, so it is allowed before a refusal.
   */
  const mailed = new Set<string>();
  const attempters = new Map<string, number>();
  const acted = new Set<string>();
  const succeeded = new Set<string>();

  history.forEach((event, index) => {
    shapes.observe(event);
    if (event.type === "acquired") {
      const holder = `${event.process} ${event.session}`;
      deeds.delete(holder);
      if (event.hasMail) mailed.add(holder);
      else mailed.delete(holder);
    }
    if (event.type === "written" && event.records > 0 && !mailed.delete(`${event.process} ${event.session}`))
      deeds.set(`${event.process} ${event.session}`, "written to its journal");
    if (event.type === "attemptBegan") attempters.set(event.attempt.key, event.attempt.process);
    if (event.type === "effect")
      deeds.set(`${attempters.get(event.effect.key)} ${event.effect.session}`, "had an effect");

    const refusal = refusalIn(event);
    const deed = refusal && deeds.get(`${refusal.process} ${refusal.session}`);
    if (deed) report(index, `The process that refused ${refusal.session} had already ${deed}.`);
    if (refusal && shapes.fits(refusal.session))
      report(index, `No deploy broke ${refusal.session}: ${refusal.message}`);
    if (event.type === "written" && event.rest?.reason === "invalid_workflow" && shapes.fits(event.session))
      report(index, `No deploy broke ${event.session}, and its code keeps the rules.`);

    for (const { instance, entry } of durable.observe(event)) {
      const step = `${nameOf(instance)} ${entry.ref}`;
      if (entry.type === "result" && entry.value.startsWith("ok") && acted.has(step)) succeeded.add(step);
    }
    if (event.type !== "effect") return;
    // Other arguments would hide it from `noSecondEffect`.
    const { session, args, receipt } = event.effect;
    for (const { instance, entries } of durable.passes.underLease(session)) {
      if (!entries.some(({ type, ref }) => type === "asked" && ref === args.ref)) continue;
      const step = `${nameOf(instance)} ${args.ref}`;
      if (succeeded.has(step)) report(index, `${receipt} is the effect of a step that had already succeeded.`);
      acted.add(step);
    }
  });
};

function refusalIn(event: Event): { process: number; session: string; message: string } | undefined {
  if (event.type === "reported") return event.message.includes("no longer fits") ? event : undefined;
  if (event.type !== "replied" || event.reply.status !== "threw" || event.reply.code !== "code_changed")
    return undefined;
  return { process: event.process, session: event.operation.session, message: event.reply.message };
}
