import { RefusedError, toolWith } from "@nonoka/core";
import { transactionalTool } from "@nonoka/store-sqlite";
import { z } from "zod";
import type { Books } from "./books.js";

/** The collection agency takes no smaller debt. */
const AGENCY_MINIMUM_CENTS = 10_000;

const tool = toolWith<Books>();

export const sendReminder = tool({
  name: "send_reminder",
  description: "Send a customer a reminder.",
  parameters: z.object({ invoiceId: z.int(), channel: z.enum(["email", "sms"]), text: z.string() }),
  run(message, { deps, idempotencyKey, progress }) {
    deps.send(message, idempotencyKey);
    progress(`${message.channel} sent: "${message.text}"`);
  },
  // Sending is not idempotent. After a crash this is asked in place of `run`, with the same key.
  recover({ channel }, { deps, idempotencyKey, progress }) {
    if (!deps.wasSent(idempotencyKey)) return { outcome: "not_done" };
    progress(`recover() finds that the ${channel} went out, so it is not sent again`);
    return { outcome: "done", result: undefined };
  },
});

// Holds are in the company's own database, so each write commits with its call's key, and happens exactly once.
export const placeHold = transactionalTool({
  db: (books: Books) => books.db,
  name: "place_hold",
  description: "Stop a customer's orders, because of an unpaid invoice.",
  parameters: z.object({ invoiceId: z.int() }),
  needsApproval: { by: "manager", expiresIn: "48h" },
  run({ invoiceId }, { tx, progress }) {
    const { lastInsertRowid } = tx.prepare("INSERT INTO holds (invoiceId) VALUES (?)").run(invoiceId);
    progress("account put on hold");
    return { holdId: Number(lastInsertRowid) };
  },
});

export const releaseHold = transactionalTool({
  db: (books: Books) => books.db,
  name: "release_hold",
  description: "Let a customer order again.",
  parameters: z.object({ holdId: z.int() }),
  run({ holdId }, { tx, progress }) {
    tx.prepare("UPDATE holds SET released = 1 WHERE id = ?").run(holdId);
    progress("hold released");
  },
});

export const referToAgency = tool({
  name: "refer_to_agency",
  description: "Hand a debt to the collection agency.",
  parameters: z.object({ invoiceId: z.int(), cents: z.int() }),
  execution: { idempotent: true },
  run({ invoiceId, cents }, { deps, progress }) {
    // A RefusedError says that nothing has happened, so the call is not in doubt.
    if (cents < AGENCY_MINIMUM_CENTS) throw new RefusedError("The debt is too small for the agency.");
    // The customer may have paid while the manager was thinking.
    if (!deps.isUnpaid(invoiceId)) throw new RefusedError("The invoice has been paid.");
    deps.refer(invoiceId);
    progress("referred to the agency");
  },
});
