import { RefusedError, toolWith } from "@nonoka/core";
import { z } from "zod";
import { dollars, type Order, type Orders } from "./orders.js";

const tool = toolWith<Orders>();

export const lookUpOrder = tool({
  name: "look_up_order",
  description: "Get an order's items, their prices in cents, and what has been refunded so far.",
  parameters: z.object({ orderId: z.int() }),
  execution: { readOnly: true },
  run: ({ orderId }, { deps }) => findOrder(deps, orderId),
});

export const refund = tool({
  name: "refund",
  description: "Pay money back to the customer of an order.",
  parameters: z.object({ orderId: z.int(), cents: z.int().positive() }),
  needsApproval: ({ cents }) => cents > 5000,
  run({ orderId, cents }, { deps, idempotencyKey, progress }) {
    const { items, refundedCents } = findOrder(deps, orderId);
    const left = items.reduce((sum, item) => sum + item.cents, 0) - refundedCents;
    if (cents > left) throw new RefusedError(`Only ${dollars(left)} of order ${orderId} is left to refund.`);
    const paid = deps.pay(orderId, cents, idempotencyKey);
    progress(`${dollars(cents)} has left the account`);
    return paid;
  },
  // Asked in place of `run` when a crash has left the outcome unknown. The key is the same in every process.
  recover(_, { deps, idempotencyKey, progress }) {
    const paid = deps.ledger().find(({ key }) => key === idempotencyKey);
    progress(paid ? `recover() found it in the ledger, so it is not paid again` : "recover() found no payment");
    return paid ? { outcome: "done", result: paid } : { outcome: "not_done" };
  },
});

function findOrder(orders: Orders, orderId: number): Order {
  const order = orders.find(orderId);
  if (!order) throw new RefusedError(`There is no order ${orderId}.`);
  return order;
}
