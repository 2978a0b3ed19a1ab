// What the scripted model says on each topic: the next call to make, or at last its answer.
import { type Message, type ToolMessage, textOf } from "@nonoka/core";
import { calls, type ScriptedReply } from "@nonoka/testing";
import { dollars } from "../money.js";
import type { Order } from "./shop.js";

export interface Heard {
  /** What the customer has said, and what a tool has returned, since the topic came up. */
  said: string;
  results(tool: string): ToolMessage[];
  history: readonly Message[];
}

type Reply = (heard: Heard) => ScriptedReply;

export const TOPICS: { words: RegExp; agent?: string; reply: Reply }[] = [
  { words: /news|status/i, reply: news },
  { words: /refund|money back/i, agent: "billing", reply: withOrders(refund) },
  { words: /charge|bill|invoice/i, agent: "billing", reply: withOrders(charges) },
  { words: /address|send .*\bto\b/i, agent: "delivery", reply: withOrders(redirect) },
  { words: /where|parcel|deliver/i, agent: "delivery", reply: withOrders(track) },
];

function withOrders(reply: (orders: Order[], heard: Heard) => ScriptedReply): Reply {
  return (heard) => {
    const [listed] = heard.results("list_orders");
    return listed ? reply(JSON.parse(textOf(listed)), heard) : calls("list_orders");
  };
}

function news({ history }: Heard): string {
  const started = history.filter((message) => message.role === "tool" && message.name === "refund" && !message.isError);
  const ended = history.filter((message) => message.role === "user" && message.source === "background");
  return started.length > ended.length ? "Not yet. Your refund is still with a manager." : "Nothing is waiting.";
}

function charges(orders: Order[]): string {
  return `You were charged ${orders.map(({ cents, item }) => `${dollars(cents)} for the ${item}`).join(" and ")}.`;
}

function refund(orders: Order[], { said, results }: Heard): ScriptedReply {
  const [started] = results("refund");
  if (started?.isError) return "I couldn't start that refund.";
  if (started) return "I've put in your refund. We can keep talking, and I'll tell you here how it ends.";

  const orderId = Number(/(?<!\$)\b\d{4}\b/.exec(said)?.[0]);
  const amount = /\$(\d+(\.\d\d?)?)/.exec(said)?.[1];
  const cents = amount ? Math.round(Number(amount) * 100) : orders.find(({ id }) => id === orderId)?.cents;
  if (orderId) return cents === undefined ? `You have no order #${orderId}.` : calls("refund", { orderId, cents });

  if (results("ask_user").some(({ isError }) => !isError))
    return 'For a refund, I need the order, as in "Refund order 1042".';
  const choices = orders.map(({ id, item }) => `#${id} ${item}`);
  return calls("ask_user", { question: "Which order would you like refunded?", choices });
}

function redirect(orders: Order[], { said, results }: Heard): ScriptedReply {
  const address = /.*\bto (.+)/i.exec(said)?.[1];
  const [changed] = results("change_address");
  if (changed) return changed.isError ? "I've left the address as it was." : `Done. It will go to ${address}.`;
  const orderId = orders.find(({ due }) => due)?.id;
  return address ? calls("change_address", { orderId, address }) : 'Tell me where, as in "Send it to 12 Mill Lane".';
}

function track(orders: Order[], { results }: Heard): ScriptedReply {
  const order = orders.find(({ due }) => due);
  if (!order?.due) return "All your orders have been delivered.";
  const [zone] = results("time_zone");
  if (!zone) return calls("time_zone");
  const timeZone = Intl.supportedValuesOf("timeZone").find((name) => name === textOf(zone)) ?? "UTC";
  const time = new Date(order.due).toLocaleString("en", {
    weekday: "long",
    hour: "numeric",
    minute: "2-digit",
    timeZone,
  });
  return `Your ${order.item} is due at ${order.address} on ${time} (${timeZone}).`;
}
