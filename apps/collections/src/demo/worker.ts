// The worker process: `node worker.js FOLDER RELEASE TIME`. Its clock moves when the demo sends it an order.
import { mornings } from "../mornings.js";
import { openOffice } from "./office.js";
import { RELEASES, type Release } from "./releases/index.js";
import type { Order } from "./worker-process.js";

const [folder, release, time] = process.argv.slice(2) as [string, Release, string];
let order: Order = { now: Number(time) };

const { runner, books } = openOffice(folder, { now: () => order.now });
const chase = RELEASES[release];
// In production, leave `everyMs` out, and the worker looks for what is due by itself.
const worker = runner.work({ workflows: [chase], schedules: [mornings(chase)], deps: () => books, everyMs: false });

// The worst moment to die: the email has gone, and the journal does not yet say so.
runner.hooks.on("onEvent", (event) => {
  if (order.dieInTool && event.type === "tool_progress") process.kill(process.pid, "SIGKILL");
});

process.on("message", async (next: Order) => {
  order = next;
  await worker.idle();
  process.send?.("idle");
});
process.once("disconnect", () => worker.close().then(() => runner.close()));
