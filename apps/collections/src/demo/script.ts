import { type ModelRequest, textOf } from "@nonoka/core";
import { Invoice } from "../invoice.js";

/** Stands in for a model. It goes by the request alone, so it works in any process. */
export function script({ messages }: ModelRequest): string {
  const task = textOf(messages.findLast(({ role }) => role === "user") ?? { content: "" });
  const { customer, cents, dueOn } = Invoice.parse(JSON.parse(task));
  return `Dear ${customer}, $${(cents / 100).toFixed(2)} was due on ${dueOn}.`;
}
