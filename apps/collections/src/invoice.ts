import { event } from "@nonoka/core";
import { z } from "zod";

export const Invoice = z.object({ id: z.int(), customer: z.string(), cents: z.int(), dueOn: z.iso.date() });
export type Invoice = z.infer<typeof Invoice>;

/** The invoice has been paid in full. */
export const paid = event("paid", z.object({ paymentId: z.string() }));

/** Each invoice has one session, which the morning run and the webhook both find by this id. */
export function sessionOf(invoiceId: number): string {
  return `invoice-${invoiceId}`;
}
