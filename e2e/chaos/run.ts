// The full chaos run: pnpm --filter @nonoka/e2e chaos [--sessions 1000] [--seed 1] [--store redis] [--transactional]
import { parseArgs } from "node:util";
import { runChaos } from "./chaos.js";
import { violationsOf } from "./check.js";

const { values } = parseArgs({
  options: {
    sessions: { type: "string", default: "1000" },
    seed: { type: "string", default: "1" },
    store: { type: "string", default: "redis" },
    transactional: { type: "boolean", default: false },
  },
});
const [sessions, seed] = [Number(values.sessions), Number(values.seed)];
if (!(Number.isInteger(sessions) && sessions > 0 && Number.isInteger(seed)))
  throw new Error("--sessions and --seed must be whole numbers, and --sessions above 0.");
const { store, transactional } = values;
if (!(store === "postgres" || (store === "redis" && !transactional)))
  throw new Error("--store must be redis or postgres, and --transactional needs postgres.");

const began = performance.now();
const timeLimitMs = 60_000 + sessions * 1000;
const { evidence, faults, refusals } = await runChaos({ seed, sessions, timeLimitMs, store, transactional });
const records = evidence.flatMap(({ journal }) => journal);
const violations = evidence.flatMap(violationsOf);
const failures: Record<string, number> = {};
for (const { session } of evidence) {
  if (!session?.termination) continue;
  const why = `${session.termination.reason}: ${session.termination.message}`;
  failures[why] = (failures[why] ?? 0) + 1;
}
const report = {
  seed,
  seconds: Math.round((performance.now() - began) / 1000),
  faults,
  completed: evidence.filter(({ session }) => session?.status === "completed").length,
  inDoubt: evidence.filter(({ session }) => session?.pending[0]?.kind === "in_doubt").length,
  workflows: evidence.filter(({ session }) => session?.agent === "fulfil").length,
  timers: records.filter((record) => record.type === "tool_finished" && record.tool === "w.sleep").length,
  takeovers: records.filter((record) => record.type === "run_resumed" && record.takeover).length,
  decisions: records.filter(({ type }) => type === "tool_decided").length,
  effects: evidence.flatMap(({ effects }) => effects).length,
  acknowledgedRecords: evidence.flatMap(({ acknowledged }) => acknowledged).length,
  failures,
  refusals,
  violations,
};
console.log(JSON.stringify(report, undefined, 2));
process.exitCode = violations.length + refusals.length > 0 ? 1 : 0;
