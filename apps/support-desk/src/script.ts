import { type ModelRequest, textOf } from "@nonoka/core";
import { calls, type ScriptedReply } from "@nonoka/testing";
import { dollars, type Order, type Refund } from "./orders.js";

export const COMPLAINT = "The teapot in order 7 arrived broken. Please refund it.";

/** Stands in for a model. It goes by the conversation alone, so a new process finds its place. */
export function script({ messages }: ModelRequest): ScriptedReply {
  const complaint = textOf(
    messages.findLast((message) => message.role === "user" && !message.source) ?? { content: "" },
  );
  const last = messages.at(-1);
  if (last?.role !== "tool") {
    const [orderId] = complaint.match(/\d+/) ?? [];
    return orderId ? calls("look_up_order", { orderId: Number(orderId) }) : "What is your order number?";
  }
  if (last.isError) return `I could not make the refund. ${textOf(last)}`;

  // Notes, such as that a manager edited the amount, follow the result's line.
  const result: Order | Refund = JSON.parse(textOf(last).split("\n", 1).join());
  if ("cents" in result)
    return `Sorry about that. I have refunded ${dollars(result.cents)} on order ${result.orderId}.`;
  const item = result.items.find(({ name }) => complaint.toLowerCase().includes(name));
  return item ? calls("refund", { orderId: result.id, cents: item.cents }) : "Which item was damaged?";
}
