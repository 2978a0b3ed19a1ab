// One worker of the fleet: `node worker.mjs REDIS_URL LEDGER ASSUME_DURABLE`.
// It says on stdout when it is ready, and when a tool starts.
import { Runner } from "@nonoka/runtime";
import { redisStore } from "@nonoka/store-redis";
import { startWorker } from "@nonoka/worker-bullmq";
import { appendToLedger, shopAgent, shopModel } from "./shop.mjs";

const [url, ledger, assumeDurable] = process.argv.slice(2);
const runner = new Runner({
  providers: [shopModel],
  checkpoint: redisStore({ url, assumeDurable: assumeDurable === "true" }),
  leaseMs: 2000,
  hooks: {
    onToolStart: () => console.log("busy"),
    onEvent(event, { sessionId }) {
      if ("seq" in event) appendToLedger(ledger, { committed: event, sessionId });
    },
  },
});
await startWorker({ url, runner, agents: [shopAgent], deps: () => ({ ledger }), recoverEveryMs: 2000 });
console.log("ready");
process.stdin.resume().on("end", () => process.exit());
