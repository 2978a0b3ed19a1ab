// Plays a batch of conversations at once. Each goes on until it ends, or is held at the point where it is to be killed.

import { once } from "node:events";
import { join } from "node:path";
import { openai } from "@nonoka/provider-openai";
import { Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { Airline } from "./airline.js";
import type { Batch, Job, Report, Settlement, Stop } from "./jobs.js";
import { exchangesOf, isWrite } from "./recordings.js";
import { type Desk, supportAgent, toolResult } from "./support-agent.js";

process.send?.("ready");
const [{ folder, baseURL, jobs }] = (await once(process, "message")) as [Batch];
process.on("disconnect", () => process.exit(1));

const desks = new Map<string, Desk>();
const runner = new Runner({
  providers: [openai({ name: "recorded", baseURL, apiKey: "none", api: "chat" })],
  checkpoint: sqliteStore({ path: join(folder, "sessions.db") }),
  hooks: {
    async onToolEnd({ tool }, { sessionId }) {
      const desk = desks.get(sessionId);
      if (isWrite(tool)) await desk?.reach(desk.airline.ledger().length - 1, "after result");
    },
  },
});
for (const job of jobs) start(job);

function start(job: Job): void {
  const { conversation, kills } = job;
  const airline = new Airline(folder, conversation);
  const settlements: Settlement[] = [];
  const report = (stop: Stop): unknown =>
    process.send?.({ ...stop, id: conversation.id, settlements } satisfies Report);

  const desk: Desk = {
    airline,
    async reach(write, point) {
      if (kills[0]?.write !== write || kills[0].point !== point) return;
      report({ status: "held", exchange: job.exchange });
      await new Promise(() => {});
    },
    settle(by, idempotencyKey) {
      const entry = airline.find(idempotencyKey);
      settlements.push({ by, happened: entry !== undefined });
      return entry && toolResult(entry.result);
    },
  };
  desks.set(conversation.id, desk);
  converse(job, desk).then(
    () => report({ status: "ended" }),
    (error) => report({ status: "failed", reason: String(error) }),
  );
}

/** Sends each prompt under a `requestId`, so that sending it again after a kill goes on with its run. */
async function converse(job: Job, desk: Desk): Promise<void> {
  const agent = supportAgent(job.conversation, desk);
  const sessionId = job.conversation.id;
  for (const { prompt, answer } of exchangesOf(job.conversation).slice(job.exchange)) {
    let result: Awaited<ReturnType<Runner["resume"]>> = await runner.runReact(agent, prompt, {
      sessionId,
      requestId: `exchange-${job.exchange}`,
    });
    // One kill leaves one call in doubt, so a second pause is a failure.
    const call = result.status === "paused" ? result.pending[0] : undefined;
    if (call?.kind === "in_doubt") {
      const found = desk.settle("person", call.idempotencyKey);
      const decision =
        found === undefined ? ({ type: "retry" } as const) : ({ type: "result", result: found } as const);
      result = await runner.resume(agent, sessionId, { decisions: { [call.id]: decision }, decidedBy: "supervisor" });
    }
    if (result.status !== "completed" || result.data !== answer)
      throw new Error(`Exchange ${job.exchange} did not give its recorded answer: ${JSON.stringify(result)}`);
    job.exchange++;
  }
}
