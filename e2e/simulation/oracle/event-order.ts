import type { Check } from "./check.js";
import { Durable } from "./durable.js";
import { Mail, waitId } from "./mail.js";
import { Shapes } from "./shapes.js";

/** Each event goes to one wait, in the order of sending. No deadline comes early, or beats an event that was in time. */
export const eventsHold: Check = (history, report) => {
  const durable = new Durable();
  const shapes = new Shapes();
  const mail = new Mail();
  /** By `ref` alone, since a fork has its original's waits. A deploy may have changed the duration. */
  const asked = new Map<string, { at: number; ms: number }>();

  history.forEach((event, index) => {
    shapes.observe(event);
    mail.observe(event, index, durable.observe(event));
    if (event.type !== "noted") return;
    const { entry, pass } = event;
    const first = asked.get(entry.ref);
    if (entry.type === "asked" && entry.wait)
      asked.set(entry.ref, {
        at: first?.at ?? event.at,
        ms: Math.min(first?.ms ?? Infinity, entry.wait.ms ?? Infinity),
      });
    if (entry.type !== "result" || entry.value === "closed" || !first) return;

    const { ref, value } = entry;
    const earliest = first.at + first.ms;
    if (value === "time" && event.at < earliest) report(index, `${ref} ended ${earliest - event.at} ms early.`);
    const { session } = pass.instance;
    const reader = mail.readers.get(waitId(pass.instance, ref));
    if (!reader) return;
    const letter = mail.letters.get(value);
    if (value !== "time" && letter?.name !== reader.name)
      report(index, `${ref} was given ${value}, which is not a ${reader.name}.`);
    const taker = mail.takerOf(session, value);
    if (taker && taker !== reader.id) report(index, `${value} has already been taken by ${taker}.`);

    // Under a breaking deploy, a wait that the code no longer has may take an event.
    if (reader.isOver || !shapes.fits(session)) return;
    const passedOver = mail.spareFor(
      reader,
      ({ ackIndex, ackAt }) => (letter ? ackIndex < letter.sentIndex : ackAt < earliest),
      (each) => each === reader,
    );
    if (passedOver && letter) report(index, `${value} has overtaken ${passedOver.id}.`);
    else if (passedOver) report(index, `${ref} timed out, though ${passedOver.id} had come in time.`);
  });
};
