import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { freePort } from "../postgres.js";

const START_MS = 60_000;

/** Starts Temporal's development server on loopback, and bundles the workflow once for all trials. */
export async function startTemporal(program, folder) {
  const run = (...args) => promisify(execFile)(program, args);
  await run("--version").catch((cause) => {
    throw new Error(`Could not run "${program}". Install Temporal's CLI, or give its path with --temporal.`, { cause });
  });
  const workflowsPath = fileURLToPath(new URL("adapters/temporal-workflow.js", import.meta.url));
  const codePath = join(folder, "workflow.js");
  writeFileSync(codePath, (await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger("ERROR") })).code);

  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const flags = ["--headless", "--ip", "127.0.0.1", "--port", port, "--db-filename", join(folder, "temporal.db")];
  const child = spawn(program, ["server", "start-dev", ...flags], { stdio: "ignore" });
  const exited = once(child, "exit");
  process.once("exit", () => child.kill("SIGKILL"));

  const isUp = () => run("workflow", "list", "--address", address).catch(() => false);
  for (const deadline = Date.now() + START_MS; !(await isUp()); await sleep(500))
    if (child.exitCode !== null || Date.now() > deadline) throw new Error("Temporal's server did not start.");
  return {
    settings: { address, codePath },
    async stop() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
