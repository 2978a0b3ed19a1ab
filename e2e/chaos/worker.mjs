// One worker of the fleet: `node worker.mjs SITE_AS_JSON`.
// It says on stdout when it is ready, and when a tool starts.
import { Runner } from "@nonoka/runtime";
import { startWorker } from "@nonoka/worker-bullmq";
import { appendToLedger } from "./ledger.mjs";
import { shopModel, shopOf } from "./shop.mjs";

const site = JSON.parse(process.argv[2]);
const { checkpoint, agents, workflows } = shopOf(site);
const runner = new Runner({
  providers: [shopModel],
  checkpoint,
  leaseMs: 2000,
  hooks: {
    onToolStart: () => console.log("busy"),
    onEvent(event, { sessionId }) {
      if ("seq" in event) appendToLedger(site.ledger, { committed: event, sessionId });
    },
  },
});
await startWorker({ url: site.url, runner, agents, workflows, recoverEveryMs: 2000 });
console.log("ready");
process.stdin.resume().on("end", () => process.exit());
