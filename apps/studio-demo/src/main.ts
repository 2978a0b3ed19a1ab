// Arguments, such as --port, go on to `nonoka studio`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CONFIG, NONOKA, seed } from "./seed.js";

const scratch = mkdtempSync(join(tmpdir(), "nonoka-studio-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const env = {
  ...process.env,
  NONOKA_MODEL: "",
  NONOKA_STORE: join(scratch, "sessions.db"),
  DESK_ORDERS: join(scratch, "orders.db"),
  TMPDIR: scratch,
};

// The scratch folder is removed only once nothing is using it.
const stopping = new AbortController();
process.on("SIGINT", () => stopping.abort()).on("SIGTERM", () => stopping.abort());

console.error("Filling a scratch store from the demo apps. The models are scripted, and their prices made up.");
await seed(env).catch((error) => {
  if (!stopping.signal.aborted) throw error;
});
if (!stopping.signal.aborted) {
  const args = [NONOKA, "--config", CONFIG, "studio", ...process.argv.slice(2)];
  const studio = spawn(process.execPath, args, { env, stdio: "inherit" });
  // A terminal's Ctrl-C reaches it directly.
  process.on("SIGTERM", () => studio.kill());
  [process.exitCode] = await once(studio, "exit");
}
