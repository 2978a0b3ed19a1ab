// pnpm --filter @nonoka/e2e tau FOLDER [--seed 1]
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { checkPassRates } from "./pass-rates.js";
import { playBack } from "./play-back.js";
import { loadConversations } from "./recordings.js";

const MAX_FAULTS_SHOWN = 20;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: "string", default: "1" } },
});
const [folder] = positionals;
if (!folder) throw new Error("Name the folder that holds gpt-4o-airline.json.gz.");
if (!/^\d{1,9}$/.test(values.seed)) throw new Error(`--seed must be a whole number, not "${values.seed}".`);

// pnpm runs a script in its package's folder, and keeps the caller's in INIT_CWD.
const path = resolve(process.env.INIT_CWD ?? ".", folder);
const conversations = loadConversations(path);
const passRates = checkPassRates(path);
const began = performance.now();
const { ended, requests, writes, processes, kills, settledBy, faults } = await playBack(
  conversations,
  Number(values.seed),
);
faults.unshift(...passRates.faults);
const seconds = Math.round((performance.now() - began) / 1000);
const list = (counts: object): string =>
  Object.entries(counts)
    .map(([name, count]) => `${name} ${count}`)
    .join(", ");

for (const fault of faults.slice(0, MAX_FAULTS_SHOWN)) console.error(`FAILED ${fault}`);
console.log(`Seed ${values.seed}: ${ended} of ${conversations.length} conversations ended, in ${seconds} s.
${requests} model requests, ${writes} writes, ${processes} processes killed.
Conversations killed at each point: ${list(kills)}.
Calls in doubt settled by: ${list(settledBy)}.
pass^1 to pass^4 of the recorded grades: ${passRates.rates.join(", ")}.
${faults.length} faults.`);
process.exitCode = faults.length === 0 && ended > 0 ? 0 : 1;
