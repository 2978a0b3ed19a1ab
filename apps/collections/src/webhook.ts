import { createServer, type IncomingMessage, type Server } from "node:http";
import { json } from "node:stream/consumers";
import type { Runner } from "@nonoka/runtime";
import { z } from "zod";
import type { Books } from "./books.js";
import { paid, sessionOf } from "./invoice.js";

const Payment = z.object({ id: z.string().min(1).max(200), invoiceId: z.int(), cents: z.int().positive() });

/** Takes the bank's payment webhooks. Check the bank's signature before you let this face a network. */
export function webhookServer(runner: Runner, books: Books): Server {
  async function receive(request: IncomingMessage): Promise<[status: number, text: string]> {
    const { data: payment } = Payment.safeParse(await json(request).catch(() => undefined));
    if (!payment) return [400, "not a payment"];
    const { id, invoiceId } = payment;
    if (!books.invoice(invoiceId)) return [404, "no such invoice"];

    // Both writes go by the webhook's id. After a crash between them, the bank's retry makes the one that is missing.
    books.addPayment(payment);
    if (books.isUnpaid(invoiceId)) return [200, "paid in part"];
    const { duplicate } = await runner.signal(sessionOf(invoiceId), paid, { paymentId: id }, { id });
    return [200, duplicate ? "duplicate, ignored" : "accepted"];
  }

  return createServer(async (request, response) => {
    const [status, text] = await receive(request).catch((error) => {
      console.error(error);
      return [500, "try again"] as const;
    });
    response.writeHead(status).end(text);
  });
}
