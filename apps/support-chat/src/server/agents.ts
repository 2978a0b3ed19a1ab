import { type Agent, defineAgent, externalTool, toolWith } from "@nonoka/core";
import { askUser } from "@nonoka/extensions";
import { workflowTool } from "@nonoka/runtime";
import { z } from "zod";
import { model } from "./model.js";
import { refund } from "./refund.js";
import type { Orders } from "./shop.js";

const listOrders = toolWith<Orders>()({
  name: "list_orders",
  description: "The customer's orders. One with a `due` time has yet to be delivered.",
  execution: { readOnly: true },
  run: (_, { deps }) => deps.list(),
});

const changeAddress = toolWith<Orders>()({
  name: "change_address",
  description: "Send an order that has yet to be delivered to another address.",
  parameters: z.object({ orderId: z.number().int(), address: z.string().min(1).max(200) }),
  execution: { idempotent: true },
  needsApproval: { by: "owner" },
  run: ({ orderId, address }, { deps }) => deps.redirect(orderId, address),
});

/** The page runs this one. */
const timeZone = externalTool({
  name: "time_zone",
  description: "The customer's time zone.",
  by: "owner",
  execution: { readOnly: true },
});

const billing = defineAgent({
  name: "billing",
  description: "Charges and refunds.",
  model,
  systemPrompt: "You handle a shop's charges and refunds. If it is not clear which order is meant, ask, with choices.",
  // In the background, so that the customer can talk on while a manager decides.
  tools: [listOrders, askUser(), workflowTool(refund, { background: true })],
  handoffs: (): Agent<Orders>[] => [delivery],
});

const delivery = defineAgent({
  name: "delivery",
  description: "Where a parcel is, and changes of address.",
  model,
  systemPrompt: "You handle a shop's deliveries. Give times in the customer's time zone.",
  tools: [listOrders, timeZone, changeAddress],
  handoffs: (): Agent<Orders>[] => [billing],
});

export const triage: Agent<Orders> = defineAgent({
  name: "triage",
  model,
  systemPrompt: "You greet a shop's customers, and hand each to the right specialist.",
  handoffs: () => [billing, delivery],
});
