// node speed/main.js [--trials 3] [--bytes 1024] [--profile folder]
import { mkdirSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { startPostgres } from "../postgres.js";
import { report } from "./report.js";
import { crashedDatabase, runTrial } from "./run-trial.js";
import { COUNTED, SCENARIOS } from "./scenarios.js";
import { SETTINGS } from "./server-counters.js";

const { values: flags } = parseArgs({
  options: {
    trials: { type: "string", default: "3" },
    bytes: { type: "string", default: "1024" },
    profile: { type: "string" },
  },
});
const [trials, bytes] = [Number(flags.trials), Number(flags.bytes)];
if (!Number.isInteger(trials) || trials < 1) throw new Error("--trials must be a whole number, 1 or more.");
if (!Number.isInteger(bytes) || bytes < 32) throw new Error("--bytes must be a whole number, 32 or more.");

const ENGINES = ["nonoka", "dbos"];
const crash = (server, engine) => crashedDatabase(server, { ...SCENARIOS.recover, engine, bytes });

async function compare(server) {
  console.error("Running the two workflows that are to be recovered");
  const [nonoka, dbos] = await Promise.all(ENGINES.map((engine) => crash(server, engine)));
  const crashed = { nonoka, dbos };
  async function runPair(engines, job, isCounted) {
    const pair = {};
    for (const engine of engines) {
      const template = job.task === "recover" ? crashed[engine] : undefined;
      pair[engine] = await runTrial(server, { ...job, engine, bytes }, { template, isCounted });
    }
    return pair;
  }

  const [timed, counted] = [{}, {}];
  for (let trial = 0; trial < trials; trial++) {
    // They take turns at going first, so that drift falls on both alike.
    const engines = trial % 2 ? ENGINES.toReversed() : ENGINES;
    for (const [name, job] of Object.entries(SCENARIOS)) {
      const pair = await runPair(engines, job);
      timed[name] = [...(timed[name] ?? []), pair];
      const cpu = ENGINES.map((engine) => `${engine} ${pair[engine].cpuUs.toFixed(0)} µs`).join(", ");
      console.error(`Trial ${trial + 1} of ${trials}, ${name}. CPU per step: ${cpu}`);
    }
  }
  for (const [name, job] of Object.entries(COUNTED)) counted[name] = [await runPair(ENGINES, job, true)];
  report(timed, counted);
}

/** In place of the comparison, because the profiler slows what it watches. */
async function profile(server, folder) {
  mkdirSync(folder, { recursive: true });
  const crashed = await crash(server, "nonoka");
  for (const [name, job] of Object.entries(SCENARIOS)) {
    const path = resolve(folder, `${name}.cpuprofile`);
    const template = job.task === "recover" ? crashed : undefined;
    await runTrial(server, { ...job, engine: "nonoka", bytes, profile: path }, { template });
    console.log(path);
  }
}

const server = await startPostgres({ settings: SETTINGS });
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => server.stop().finally(() => process.exit(1)));
try {
  await (flags.profile ? profile(server, flags.profile) : compare(server));
  const [{ server_version }] = await server.sql("SHOW server_version");
  console.log(
    `\n${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, Postgres ${server_version}.`,
    `Load ${loadavg()[1].toFixed(1)}. Took ${Math.round(process.uptime())} s.`,
  );
} finally {
  await server.stop();
}
