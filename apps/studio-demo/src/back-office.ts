// The imaginary shop's scheduled work, and a payout that a role must approve in time. They touch nothing.
import { tool, workflow } from "@nonoka/core";
import { z } from "zod";

const paySupplier = tool({
  name: "pay_supplier",
  description: "Pay a supplier's invoice.",
  parameters: z.object({ supplier: z.string(), cents: z.int() }),
  needsApproval: { by: "finance", reason: "Payouts over $1,000 are checked by finance.", expiresIn: "48h" },
  run: ({ supplier }) => `${supplier} is paid`,
});

export const payOut = workflow({
  name: "pay_out",
  run: (w) => w.call("pay", paySupplier, { supplier: "Hill & Dale Pottery", cents: 184_000 }),
});

export const backUp = workflow({ name: "back_up", run: (w) => w.step("copy", () => "The orders are copied.") });

/** Once a week it takes more than a day, so that the schedule's next time is skipped. */
export const countStock = workflow({
  name: "count_stock",
  async run(w) {
    if (new Date(await w.now("today")).getUTCDay() === 6) await w.sleep("weekend count", "30h");
    return w.step("count", () => "The shelves match the books.");
  },
});
