import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { loadConfig } from "@nonoka/config";
import { COMPLAINT } from "@nonoka/support-desk";
import { payOut } from "./back-office.js";
import { seedHistory } from "./history.js";

export const CONFIG = fileURLToPath(new URL("../nonoka.yaml", import.meta.url));
export const NONOKA = fileURLToPath(import.meta.resolve("@nonoka/cli/bin"));

/** Every session is a real run, on a scripted model. */
export async function seed(env: NodeJS.ProcessEnv): Promise<void> {
  await Promise.all([
    runApp(env, 0, "@nonoka/repo-doctor/dist/demo.js"),
    runApp(env, 3, "@nonoka/release-plan/dist/main.js", "prepare"),
    runAgents(env),
  ]);
}

async function runApp(env: NodeJS.ProcessEnv, expected: number, entry: string, ...args: string[]): Promise<void> {
  const file = fileURLToPath(import.meta.resolve(entry));
  const child = spawn(process.execPath, [file, ...args], { env, stdio: ["ignore", "ignore", "inherit"] });
  const [code] = await once(child, "exit");
  if (code !== expected) throw new Error(`${entry} should exit with ${expected}, and exited with ${code}.`);
}

async function runAgents(env: NodeJS.ProcessEnv): Promise<void> {
  const config = await loadConfig(CONFIG, { env });
  try {
    const [support, onCall] = await Promise.all([config.agents.support?.build(), config.agents["on-call"]?.build()]);
    if (!support || !onCall) throw new Error(`${CONFIG} must have the agents "support" and "on-call".`);
    const runner = await config.runner.build();
    const deps = await config.deps();

    await seedHistory(config, { support, onCall });
    await Promise.all([
      runner.runWorkflow(payOut, undefined, { sessionId: "supplier-payout" }),
      runner.runReact(support, "The mug in order 8 is chipped.", { deps, owner: "noor" }),
      runner.runReact(onCall, "Wait until checkout recovers."),
      runner.runReact(onCall, "Page the database team about the replica.", { sessionId: "replica-lag" }),
      runner
        .runReact(support, "The grinder in order 9 does not turn.", { deps, owner: "kenji" })
        .then(({ sessionId }) => runner.cancel(sessionId)),
      runner
        .runReact(onCall, "Checkout is failing. Find the cause and fix it.", { sessionId: "checkout-outage" })
        .then(({ sessionId }) =>
          killDuringRollback(env, sessionId)
            .then(() => sleep(2000))
            .then(() => runner.resume(onCall, sessionId)),
        ),
    ]);
    await runner.runReact(support, COMPLAINT, { deps, owner: "ada", sessionId: "broken-teapot" });
  } finally {
    await config.close();
  }
}

/** Approves with `nonoka resume`, and kills that process once the tool says that it is under way. */
async function killDuringRollback(env: NodeJS.ProcessEnv, sessionId: string): Promise<void> {
  const args = [NONOKA, "--config", CONFIG, "resume", sessionId, "--by", "demo", "--approve", "all"];
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  let progress = "";
  child.stderr.on("data", (text) => {
    progress += text;
    if (progress.includes("draining")) child.kill("SIGKILL");
  });
  await once(child, "exit");
  if (!child.killed) throw new Error(`The rollback never began:\n${progress}`);
}
