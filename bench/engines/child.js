import { fork } from "node:child_process";
import { once } from "node:events";

const TIME_CAP_MS = 600_000;
const running = new Set();
process.once("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

/**
 * Runs a job in a fresh process, and resolves to its result, or to "killed" if it asked for SIGKILL.
 * The process can also `ask` for one of `handlers`, and goes on when that has finished.
 */
export async function runChild(file, job, handlers = {}) {
  const env = { ...process.env, NODE_ENV: "production" };
  const child = fork(file, [JSON.stringify(job)], { env, stdio: ["ignore", "pipe", "pipe", "ipc"] });
  running.add(child);
  const cap = setTimeout(() => child.kill("SIGKILL"), TIME_CAP_MS);
  let outcome;
  let log = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => {
      log = (log + text).slice(-4000);
    });
  child.on("message", async ({ request, result }) => {
    if (request === "kill" || request === "finish") {
      outcome = request === "kill" ? "killed" : result;
      child.kill("SIGKILL");
    } else {
      await handlers[request]?.();
      child.send("done");
    }
  });
  const [code, signal] = await once(child, "close");
  clearTimeout(cap);
  running.delete(child);
  if (outcome === undefined) throw new Error(`${JSON.stringify(job)} ended with ${code ?? signal}:\n${log}`);
  return outcome;
}
