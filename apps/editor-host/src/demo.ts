import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { exchange, type Outcome, type Pending } from "./exchange.js";
import { type Receipt, runTool, TOOLS } from "./workspace.js";

const TASK = "The tests in test.mjs fail. Mend slug.mjs.";

const scratch = mkdtempSync(join(tmpdir(), "nonoka-editor-host-"));
const root = join(scratch, "project");
let hasTriedUnattested = false;

try {
  cpSync(new URL("../project", import.meta.url), root, { recursive: true });
  console.log(`Model: ${process.env.NONOKA_MODEL || "scripted (set NONOKA_MODEL to use a real one)"}\nTask: ${TASK}`);

  let outcome = await send("the task", { prompt: TASK });
  while (outcome.type === "finish" && outcome.status === "paused")
    outcome = await answer(outcome.sessionId, outcome.pending);

  if (outcome.type === "finish" && outcome.status === "completed") {
    show("  answer:", outcome.data);
    console.log("\nslug.mjs is now:");
    for (const line of readFileSync(join(root, "slug.mjs"), "utf8").trimEnd().split("\n")) show(" ", line);
  } else {
    if (outcome.type === "finish") show(`  ${outcome.status}:`, outcome.termination.message);
    process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true });
}

async function answer(sessionId: string, pending: readonly Pending[]): Promise<Outcome> {
  const receipts: Record<string, Receipt> = {};
  for (const call of pending) {
    const receipt = runTool(root, call);
    receipts[call.id] = receipt;
    show(
      `  the host runs ${call.tool}:`,
      receipt.exitCode === undefined ? JSON.stringify(call.args) : `exit code ${receipt.exitCode}`,
    );
    if (receipt.workspace && !hasTriedUnattested) {
      hasTriedUnattested = true;
      await send("the edit with no attestation, on purpose", { sessionId, results: { [call.id]: receipt.result } });
    }
  }
  return send("the receipts", { sessionId, receipts });
}

async function send(what: string, chat: object): Promise<Outcome> {
  const feedback: string[] = [];
  const outcome = await exchange(join(scratch, "sessions.db"), { ...chat, tools: TOOLS }, ({ decisions = [] }) =>
    feedback.push(...decisions.flatMap((decision) => decision.feedback ?? [])),
  );
  console.log(`\nProcess ${outcome.pid} is sent ${what}`);
  for (const text of feedback) show("  the answer is sent back:", text);
  if (outcome.type === "error") show(`  refused (${outcome.code}):`, outcome.message);
  return outcome;
}

/** A model's text stays on its line, with no control characters. */
function show(label: string, text: string): void {
  console.log(label, text.replace(/\p{C}+/gu, " "));
}
