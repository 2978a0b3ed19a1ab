// One process of a test: runs or resumes a session in a SQLite file, and can die or freeze at a named point.

import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { defineAgent, tool } from "@nonoka/core";
import { findHistoryFault } from "@nonoka/core/internal";
import { agentTool, Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { z } from "zod";

const { folder, session = "s", decisions, signal, at, barrier, leaseMs, ...agentShape } = JSON.parse(process.argv[2]);
const { turns = [[1]], kind = "plain", needsApproval = false, depth = 0 } = agentShape;
const ledger = join(folder, "ledger");
const say = (message) => writeSync(1, `${JSON.stringify(message)}\n`);

function reach(point) {
  if (point !== at) return;
  say({ reached: point });
  process.kill(process.pid, signal);
}

const isPaid = (key) => existsSync(ledger) && readFileSync(ledger, "utf8").includes(` ${key}\n`);

const pay = tool({
  name: "pay",
  description: "Pays.",
  parameters: z.object({ n: z.number() }),
  execution: { idempotent: kind === "idempotent" },
  needsApproval,
  async run({ n }, { idempotencyKey }) {
    const terminated = signal === "SIGTERM" && at === `before effect ${n}` && once(process, "SIGTERM");
    reach(`before effect ${n}`);
    await terminated;
    if (kind !== "idempotent" || !isPaid(idempotencyKey)) appendFileSync(ledger, `${session}:${n} ${idempotencyKey}\n`);
    reach(`after effect ${n}`);
    return `paid ${n}`;
  },
  ...(kind === "recoverable" && {
    recover: ({ n }, { idempotencyKey }) =>
      isPaid(idempotencyKey) ? { outcome: "done", result: `paid ${n}` } : { outcome: "not_done" },
  }),
});

/** The agent at the bottom pays, and each above it passes the task down and the answer up. */
function agentAt(level) {
  const tools = level === 0 ? [pay] : [agentTool(agentAt(level - 1), { name: "below" })];
  return defineAgent({ name: `level${level}`, model: `scripted/${level}`, tools, maxTurns: null, maxSteps: null });
}

const report = ({ messages }) => messages.flatMap(({ role, content }) => (role === "tool" ? content : [])).join(", ");
const paying = turns.map((batch) => calls(...batch.map((n) => ["pay", { n }])));
const model = scriptedModel((request) => {
  reach("model call");
  const fault = findHistoryFault(request.messages);
  return fault
    ? new Error(fault)
    : byTurn([...(request.model === "0" ? paying : [calls("below", { task: "Pay." })]), report])(request);
});

const runner = new Runner({
  providers: [model],
  checkpoint: sqliteStore({ path: join(folder, "sessions.db") }),
  leaseMs,
  hooks: {
    onToolStart: ({ args }) => reach(`before tool ${args.n}`),
    onToolEnd: ({ args }) => reach(`after tool ${args.n}`),
  },
});

process.on("SIGTERM", () => runner.close());

if (barrier) {
  say({ reached: "barrier" });
  await once(process.stdin, "data");
  process.stdin.destroy();
}
const agent = agentAt(depth);
const run = decisions
  ? runner.resume(agent, session, { decisions })
  : runner.runReact(agent, "Pay.", { sessionId: session, requestId: "once" });
say({ outcome: await run.catch(({ code, message }) => ({ code, message })) });
await runner.close();
