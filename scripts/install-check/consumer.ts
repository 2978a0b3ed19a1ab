// A user's program. The install checks compile and run it outside the checkout.
import { defineAgent, tool } from "@nonoka/core";
import { anthropic } from "@nonoka/provider-anthropic";
import { openai } from "@nonoka/provider-openai";
import { Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { calls, says, scriptedModel } from "@nonoka/testing";
import { z } from "zod";

const refunds: number[] = [];
const refund = tool({
  name: "refund",
  description: "Refund an order.",
  parameters: z.object({ cents: z.number().int() }),
  // @ts-expect-error This would compile if the arguments had lost their type.
  needsApproval: ({ cents, euros: _unknown }) => cents > 5000,
  run: ({ cents }) => refunds.push(cents),
});
const agent = defineAgent({ name: "support", model: "scripted/demo", tools: [refund] });
const runner = new Runner({
  providers: [scriptedModel([calls("refund", { cents: 6400 }), says("Refunded.")]), openai(), anthropic()],
  checkpoint: sqliteStore({ path: "consumer.db" }),
});

const first = await runner.runReact(agent, "Refund order 7");
console.log(first.status);
if (first.status === "paused") {
  const decisions = Object.fromEntries(first.pending.map(({ id }) => [id, { type: "approve" } as const]));
  const second = await runner.resume(agent, first.sessionId, { decisions });
  if (second.status === "completed") console.log(refunds, second.data);
}
await runner.close();
