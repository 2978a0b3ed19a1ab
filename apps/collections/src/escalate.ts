import { CallFailedError, type WorkflowContext } from "@nonoka/core";
import type { Books } from "./books.js";
import type { Invoice } from "./invoice.js";
import { placeHold, referToAgency, releaseHold } from "./tools.js";

export type Escalation = "referred" | "approval expired" | "approval refused";

/** Holds the account, if a manager agrees, and refers the debt. If the referral fails, the hold is undone. */
export async function escalate(w: WorkflowContext<Books>, { id: invoiceId, cents }: Invoice): Promise<Escalation> {
  try {
    await w.call("hold", placeHold, { invoiceId }, { undo: (hold) => ({ tool: releaseHold, args: hold }) });
  } catch (error) {
    if (!(error instanceof CallFailedError && error.status === "rejected")) throw error;
    return error.expired ? "approval expired" : "approval refused";
  }
  await w.call("refer", referToAgency, { invoiceId, cents });
  return "referred";
}
