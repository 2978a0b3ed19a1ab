import { type Schedule, schedule, type WorkflowContext, workflow } from "@nonoka/core";
import { z } from "zod";
import type { Books } from "./books.js";
import type { Chase } from "./chase.js";
import { sessionOf } from "./invoice.js";

export const TIMEZONE = "Europe/Oslo";

/** Starts a chase for each overdue invoice, every day at eight. */
export function mornings(chase: Chase): Schedule<Books> {
  const chaseAll = workflow({
    name: "chase-all",
    input: z.object({ today: z.iso.date() }),
    async run(w: WorkflowContext<Books>, { today }) {
      const overdue = await w.step("overdue", ({ deps }) => deps.overdue(today), { readOnly: true });
      // An invoice that already has its session is left as it is, so nobody is chased twice.
      await w.map(
        "invoices",
        overdue,
        ({ id }) => id,
        (w, invoice) => w.start("chase", chase, invoice, { sessionId: sessionOf(invoice.id) }),
      );
      return `${overdue.length} overdue`;
    },
  });
  return schedule({
    name: "mornings",
    cron: "0 8 * * *",
    timezone: TIMEZONE,
    workflow: chaseAll,
    // Sweden writes its dates as 2031-03-24.
    input: (time) => ({ today: time.toLocaleDateString("sv", { timeZone: TIMEZONE }) }),
  });
}
