import { CallFailedError, toolWith, type WorkflowContext, workflow } from "@nonoka/core";
import { z } from "zod";
import { dollars } from "../money.js";
import type { Orders } from "./shop.js";

const request = z.object({ orderId: z.number().int(), cents: z.number().int().positive() });

const pay = toolWith<Orders>()({
  name: "pay",
  description: "Pay a refund.",
  // The item is for the manager to read.
  parameters: request.extend({ item: z.string() }),
  execution: { idempotent: true },
  needsApproval: { by: "manager" },
  run: ({ orderId, cents }, { deps, idempotencyKey }) => deps.pay(orderId, cents, idempotencyKey),
});

export const refund = workflow({
  name: "refund",
  description: "Ask a manager to refund an order, and pay it. The outcome arrives later.",
  input: request,
  async run(w: WorkflowContext<Orders>, { orderId, cents }): Promise<string> {
    // First, so that no manager is asked about a refund that cannot be paid.
    const { item } = await w.step("check", ({ deps }) => deps.checkRefund(orderId, cents), { readOnly: true });
    try {
      await w.call("pay", pay, { orderId, cents, item });
      return `A manager approved your refund. ${dollars(cents)} for order #${orderId} is on its way back to you.`;
    } catch (error) {
      if (!(error instanceof CallFailedError && error.status === "rejected")) throw error;
      return `I'm sorry, a manager declined the refund for order #${orderId}.`;
    }
  },
});
