// The nonoka command supplies these two imports. Install them only if your editor wants their types.
import { tool } from "@nonoka/core";
import { z } from "zod";

const orders = [
  { id: 7, item: "teapot", cents: 6400, status: "delivered" },
  { id: 8, item: "mug", cents: 1200, status: "on its way" },
];

export const findOrder = tool({
  name: "find_order",
  description: "Look an order up by its number.",
  parameters: z.object({ id: z.number().int() }),
  execution: { readOnly: true }, // So it is safe to run again after a crash.
  run: ({ id }) => orders.find((order) => order.id === id) ?? `There is no order ${id}.`,
});

export const refundOrder = tool({
  name: "refund_order",
  description: "Refund an order, in whole or in part.",
  parameters: z.object({ id: z.number().int(), cents: z.number().int().positive() }),
  needsApproval: ({ cents }) => cents > 5000, // The run pauses, and no process has to wait for the answer.
  // Call your payment service here, and give it ctx.idempotencyKey.
  run: ({ id, cents }) => `Pretended to refund ${cents} cents of order ${id}.`,
});
