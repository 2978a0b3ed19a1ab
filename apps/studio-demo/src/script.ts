import { setTimeout as sleep } from "node:timers/promises";
import { type ModelReply, type ModelRequest, textOf } from "@nonoka/core";
import { script as support } from "@nonoka/support-desk";
import { byTurn, calls, type ScriptedReply, says } from "@nonoka/testing";

const saying = (text: string, reply: ModelReply): ModelReply => ({
  ...reply,
  content: [...says(text).content, ...reply.content],
});

const outage = byTurn([
  calls(["read_metrics", { service: "checkout" }], ["read_metrics", { service: "payments" }]),
  saying("Only checkout is failing: 18% of requests.", calls("log-reader", { task: "Find out why checkout fails." })),
  saying("The fault came with v412.", calls("roll_back", { service: "checkout", to: "v411" })),
  ({ messages }) =>
    `Release v412 breaks orders that have no coupon. The rollback: ${textOf(messages.at(-1) ?? says(""))}`,
]);

const paging = byTurn([
  calls("page_team", { team: "database", message: "The orders replica is 14 minutes behind." }),
  "That is settled. I will not page them again.",
]);

/** Stands in for every agent's model, and takes a moment as a real one would. */
export async function script(request: ModelRequest): Promise<ScriptedReply> {
  await sleep(400, undefined, { signal: request.signal });
  if (request.model === "support") return support(request);
  if (request.model === "log-reader") return readLogs(request);
  const task = textOf(request.messages.findLast((message) => message.role === "user" && !message.source) ?? says(""));
  if (/^wait/i.test(task)) return calls("read_metrics", { service: "checkout" });
  return (/^page/i.test(task) ? paging : outage)(request);
}

/** It goes by its last call, since compaction drops the earlier ones. */
function readLogs({ messages }: ModelRequest): ScriptedReply {
  const last = messages.findLast((message) => message.role === "assistant")?.content.at(-1);
  const page = last?.type === "tool_call" ? JSON.parse(last.arguments).page + 1 : 1;
  return page <= 3 ? calls("search_logs", { page }) : "Since v412, price.js:88 throws if an order has no coupon.";
}
