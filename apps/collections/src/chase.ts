import { type WorkflowContext, workflow } from "@nonoka/core";
import type { Books } from "./books.js";
import { drafter } from "./drafter.js";
import { escalate } from "./escalate.js";
import { Invoice, paid } from "./invoice.js";
import { sendReminder } from "./tools.js";

/** Follows one invoice, from its reminder to its payment or escalation. */
export const chase = workflow({
  name: "chase",
  input: Invoice,
  async run(w: WorkflowContext<Books>, invoice) {
    const text = await w.agent("draft", drafter, JSON.stringify(invoice));
    // The first release sent no SMS. Runs that it took past this point go on without one.
    if (w.patched("sms")) await w.call("sms", sendReminder, { invoiceId: invoice.id, channel: "sms", text });
    await w.call("email", sendReminder, { invoiceId: invoice.id, channel: "email", text });

    const payment = await w.waitFor("payment", paid, { timeout: "3d" });
    return payment ? "paid" : escalate(w, invoice);
  },
});

export type Chase = typeof chase;
