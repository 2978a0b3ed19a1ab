// node crash/main.js [--trials 3] [--only dbos,temporal-once] [--temporal path]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { startPostgres } from "../postgres.js";
import { printTable } from "../table.js";
import { CONFIGURATIONS, SCENARIOS } from "./configurations.js";
import { runTrial } from "./run-trial.js";
import { startTemporal } from "./temporal-server.js";

const known = Object.keys(CONFIGURATIONS).join();
const { values: flags } = parseArgs({
  options: {
    trials: { type: "string", default: "3" },
    only: { type: "string", default: known },
    temporal: { type: "string", default: "temporal" },
  },
});
const trials = Number(flags.trials);
const chosen = flags.only.split(",").map((name) => CONFIGURATIONS[name]);
if (!Number.isInteger(trials) || trials < 1) throw new Error("--trials must be a whole number, 1 or more.");
if (chosen.includes(undefined)) throw new Error(`--only takes some of ${known}.`);

/** A trial mostly waits for a lease or a timeout, so those of one cell run together. */
async function cell(servers, configuration, scenario) {
  const outcomes = await Promise.all(Array.from({ length: trials }, () => runTrial(servers, configuration, scenario)));
  const text = [...new Set(outcomes)]
    .map((outcome) => `${outcome} (${outcomes.filter((other) => other === outcome).length} of ${trials})`)
    .join("<br>");
  console.error(`${configuration.label}. ${scenario.label}: ${text}`);
  return text;
}

const servers = { folder: mkdtempSync(join(tmpdir(), "nonoka-crash-")) };
async function stop() {
  await Promise.all([servers.postgres?.stop(), servers.temporal?.stop()]);
  rmSync(servers.folder, { recursive: true, force: true });
}
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop().finally(() => process.exit(1)));
try {
  if (chosen.some(({ adapter }) => adapter === "temporal"))
    servers.temporal = await startTemporal(flags.temporal, servers.folder);
  servers.postgres = await startPostgres();
  const rows = [];
  for (const configuration of chosen) {
    const row = [configuration.label];
    for (const scenario of Object.values(SCENARIOS)) row.push(await cell(servers, configuration, scenario));
    rows.push(row);
  }
  printTable(["Engine", ...Object.values(SCENARIOS).map(({ label }) => label)], rows);
} finally {
  await stop();
}
