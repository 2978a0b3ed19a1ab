// What an `@example` may use without declaring it, so that it can be short.
import { defineAgent, event, tool, type WorkflowContext, workflow } from "@nonoka/core";
import type { Runner } from "@nonoka/runtime";
import { z } from "zod";

export declare const runner: Runner;
export declare const w: WorkflowContext;
export declare const sessionId: string;
export declare const pendingId: string;
export declare const bank: {
  refund(orderId: string, cents: number, key: string): Promise<{ id: string }>;
  find(key: string): Promise<{ id: string } | undefined>;
};

export const refund = tool({
  name: "refund",
  description: "Refund an order.",
  parameters: z.object({ orderId: z.string(), cents: z.int() }),
  run: ({ orderId, cents }, ctx) => bank.refund(orderId, cents, ctx.idempotencyKey),
});
export const sendEmail = tool({
  name: "send_email",
  description: "Write to the customer.",
  parameters: z.object({ text: z.string() }),
  run: () => "Sent.",
});
export const agent = defineAgent({ name: "support", model: "openai/gpt-5", tools: [refund, sendEmail] });
export const paid = event("paid", z.object({ cents: z.number() }));
export const chase = workflow({
  name: "chase",
  input: z.object({ invoiceId: z.string() }),
  run: (w) => w.waitFor("payment", paid),
});
export { z };
