import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { runChild } from "../child.js";
import { createDatabase } from "../postgres.js";
import { countStatements, readServerCpu, readStatements } from "./server-counters.js";

const TRIAL = new URL("trial.js", import.meta.url);

/** Finds the steps' results in each engine's own table, by the text that they all have. */
const STORED_RESULTS = {
  nonoka: "SELECT count(*)::int FROM nonoka.records WHERE record LIKE '% lorem %'",
  dbos: "SELECT count(*)::int FROM dbos.operation_outputs WHERE output LIKE '% lorem %'",
};

/** Nonoka takes a run over only once the dead process's lease has run out. DBOS does so at launch. */
const LEASE_MS = { nonoka: 30_000, dbos: 0 };

/** A database whose one workflow was killed after its steps. Each recovery gets a copy, which saves running them again. */
export async function crashedDatabase(server, job) {
  const database = await createDatabase(server);
  assert.equal(await runChild(TRIAL, { ...job, task: "crash", url: database.url }), "killed");
  return { ...database, recoverableAt: Date.now() + LEASE_MS[job.engine] };
}

/** Gives each figure per step. With `isCounted` they include the statements, and the times are not to be used. */
export async function runTrial(server, job, { template, isCounted } = {}) {
  if (template) await sleep(Math.max(0, template.recoverableAt - Date.now()));
  const database = await createDatabase(server, template);
  if (isCounted) await countStatements(server, database);
  const readings = [];
  const read = async () => readings.push(isCounted ? await readStatements(server) : readServerCpu(server));
  const spent = await runChild(TRIAL, { ...job, url: database.url }, { begin: read, end: read });

  const { steps, atOnce = 1, warmRounds = 0, rounds = 1 } = job;
  const [{ count }] = await database.sql(STORED_RESULTS[job.engine]);
  assert.equal(count, steps * atOnce * (warmRounds + rounds), `${job.engine} stores each step's result`);
  await database.drop();

  const [before, after] = readings;
  for (const name of Object.keys(before)) spent[name] = after[name] - before[name];
  return Object.fromEntries(Object.entries(spent).map(([name, value]) => [name, value / (steps * atOnce * rounds)]));
}
