// One worker of the fleet. It reads the time from a file, and each scheduled run adds a line to a ledger.

import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { schedule, tool, workflow } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { z } from "zod";
import { openStore } from "./store.mjs";
import { reach, withTraps } from "./traps.mjs";

const { folder, crons, redisUrl, leaseMs } = JSON.parse(process.argv[2]);
const ledger = join(folder, "ledger");
const Entry = z.object({ name: z.string(), time: z.string() });

const note = tool({
  name: "note",
  description: "Add a line to the ledger.",
  parameters: Entry,
  run({ name, time }, { idempotencyKey }) {
    reach(folder, "before effect", name);
    appendFileSync(ledger, `${name}@${time} ${idempotencyKey}\n`);
    reach(folder, "after effect", name);
  },
  // On a loaded machine a live worker can lose its short lease, and a `recover` would then pause for a person.
  execution: { idempotent: true },
  retry: { maxRetries: 10 },
});
const job = workflow({ name: "job", input: Entry, run: (w, entry) => w.call("note", note, entry) });

const store = await openStore(folder, redisUrl);
const clock = { now: () => Date.parse(readFileSync(join(folder, "clock"), "utf8")) };
const schedules = Object.entries(crons).map(([name, cron]) =>
  schedule({ name, cron, timezone: "Europe/Oslo", workflow: job, input: (at) => ({ name, time: at.toISOString() }) }),
);

// It must not outlive a test that has itself been killed.
process.stdin.resume().once("end", () => process.exit(1));

const runner = new Runner({ checkpoint: withTraps(folder, store), clock, leaseMs });
await runner.work({ schedules, pollMs: 100, everyMs: 300 }).sweep();
console.log("ready");
