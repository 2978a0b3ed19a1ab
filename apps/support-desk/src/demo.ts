import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { dollars, openOrders } from "./orders.js";

const { NONOKA_MODEL, NONOKA_STORE } = process.env;
const scratch = mkdtempSync(join(tmpdir(), "nonoka-support-desk-"));
const env = {
  ...process.env,
  NONOKA_STORE: NONOKA_STORE || join(scratch, "sessions.db"),
  DESK_ORDERS: join(scratch, "orders.db"),
};
const sessionId = randomUUID();
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

console.log("Support desk: an agent is killed in the middle of a refund, and still pays once.\n");
console.log(
  `Model: ${NONOKA_MODEL || "scripted, not a real one. For a real one, set NONOKA_MODEL=openai/gpt-5 and its key."}`,
);
console.log(
  `Store: ${NONOKA_STORE ? "the one in NONOKA_STORE" : "SQLite, in a scratch folder. For Redis, set NONOKA_STORE=redis://…"}`,
);

console.log("\n1. A customer writes in. A refund over $50 needs a manager.");
inNewProcess("ask", 3);
console.log("   The process has exited. The run could wait for days, with no process alive.");

console.log("\n2. A manager approves, in a second process.");
inNewProcess("approve", "SIGKILL");
console.log("   The process is killed with SIGKILL. The journal says that the refund began, and not how it ended.");

console.log("\n3. A third process resumes the run.");
inNewProcess("resume", 0);

console.log("\nThe ledger:");
const orders = openOrders({ path: env.DESK_ORDERS });
const ledger = orders.ledger();
orders.close();
for (const { id, orderId, cents } of ledger) console.log(`   #${id}  order ${orderId}  ${dollars(cents)}`);
if (ledger.length !== 1 || ledger[0]?.cents !== 6400) fail("The ledger should hold exactly one refund, of $64.00.");
console.log("\nThree processes, one kill -9, exactly one refund.");

function inNewProcess(step: string, expected: number | NodeJS.Signals): void {
  const desk = fileURLToPath(new URL("desk.js", import.meta.url));
  const { status, signal } = spawnSync(process.execPath, [desk, step, sessionId], { env, stdio: "inherit" });
  // Windows reports a killed process as one that exited with 1.
  const ending = signal ?? (process.platform === "win32" && status === 1 ? "SIGKILL" : status);
  if (ending !== expected)
    fail(`The demo stops here: this process should end with ${expected}, and ended with ${ending}.`);
}

function fail(message: string): never {
  console.error(`\n${message}`);
  process.exit(1);
}
