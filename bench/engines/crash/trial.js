// One process of a crash trial. `action` is "run", "recover" or "approve".
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ask, job } from "../parent.js";

const { action, calls, ledger } = job;

async function execute(i) {
  const isVictim = action === "run" && i === calls.at(-1);
  if (isVictim && calls.length > 1) await sleep(3000); // ample time to run and save the other two
  appendFileSync(ledger, `${i}\n`);
  if (isVictim) await ask("kill");
  if (action === "approve") await sleep(100);
  return i;
}

const { launch } = await import(`./adapters/${job.adapter}.js`);
const engine = await launch({ ...job, execute });
if (action === "approve") await ask("barrier");
const answer = await engine[action]();
await sleep(200); // let an effect that trails the answer land
await ask("finish", answer);
