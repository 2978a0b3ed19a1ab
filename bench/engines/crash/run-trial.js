import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runChild } from "../child.js";
import { createDatabase } from "../postgres.js";

const TRIAL = new URL("trial.js", import.meta.url);

/** Says how often each call ran, and how the run ended for each process that went on with it. */
export async function runTrial({ postgres, temporal, folder }, configuration, scenario) {
  const id = randomUUID();
  const ledger = join(folder, id);
  writeFileSync(ledger, "");
  const executions = () => readFileSync(ledger, "utf8").match(/\d+/g)?.map(Number) ?? [];
  const database = await createDatabase(postgres);
  await database.sql("CREATE TABLE effects (i integer)");
  const job = { ...configuration, ...scenario, ...temporal?.settings, id, ledger, url: database.url };

  assert.equal(await runChild(TRIAL, { ...job, action: "run" }), scenario.needsApproval ? "paused" : "killed");
  assert.deepEqual(executions().sort(), scenario.needsApproval ? [] : scenario.calls);
  const answers = scenario.needsApproval
    ? await approveTwice(job)
    : [await runChild(TRIAL, { ...job, action: "recover" })];

  const rows = (await database.sql("SELECT i FROM effects")).map(({ i }) => i);
  await database.drop();
  const counts = (values) => scenario.calls.map((i) => values.filter((value) => value === i).length).join(", ");
  const committed = configuration.options?.isTransaction ? `; committed ${counts(rows)}` : "";
  return `ran ${counts(executions())}${committed}; ${answers.sort().join(" / ")}`;
}

function approveTwice(job) {
  const waiting = [];
  const barrier = () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === 2) for (const release of waiting) release();
    });
  return Promise.all(
    [false, true].map((isSecond) => runChild(TRIAL, { ...job, action: "approve", isSecond }, { barrier })),
  );
}
