import type { Check } from "./check.js";
import { Shapes } from "./shapes.js";

/** The manual's longest time between two tries. */
const MAX_RETRY_MS = 3_600_000;

/** `onPending` hears of every call that stays pending: at once, or within an hour of the last fault. */
export const announcementsMade: Check = (history, report) => {
  const announced = new Set<string>();
  const shapes = new Shapes();
  let lastFaultAt = -Infinity;

  history.forEach((event, index) => {
    shapes.observe(event);
    if (event.type === "fault") lastFaultAt = event.at;
    if (event.type === "announced") announced.add(`${event.session} ${event.id}`);
    if (event.type !== "settled" || !event.announces || event.since <= lastFaultAt + MAX_RETRY_MS) return;
    // A session that the code no longer fits is left as it is, and could take no answer.
    if (!shapes.fits(event.session)) return;
    for (const { id } of event.pending)
      if (!announced.has(`${event.session} ${id}`)) report(index, `Nobody has been told of ${id}.`);
  });
};
