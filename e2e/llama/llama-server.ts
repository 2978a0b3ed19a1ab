import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import { tinyModel } from "./tiny-model.js";

const program = process.env.LLAMA_SERVER || "llama-server";

/** In CI the tests always run, so that a missing server fails them. */
export const hasLlama = spawnSync(program, ["--version"]).status === 0 || process.env.CI === "true";
if (!hasLlama) console.warn("llama-server is neither on PATH nor in LLAMA_SERVER, so its tests are skipped.");

/** Serves the tiny model on a loopback port that the system picks. */
export async function startLlama(): Promise<{ url: string; stop(): Promise<void> }> {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-llama-"));
  const model = join(folder, "tiny.gguf");
  writeFileSync(model, tinyModel());
  const settings = "--jinja --host 127.0.0.1 --port 0 --offline --no-ui -c 16384 -np 1 -t 1 --temp 0 --cache-ram 0";
  const child = spawn(program, ["-m", model, ...settings.split(" ")], { stdio: ["ignore", "ignore", "pipe"] });
  await once(child, "spawn");
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });

  async function stop() {
    child.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true });
  }
  async function healthyUrl() {
    const url = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(log)?.[1];
    if (url && (await fetch(`${url}/health`)).ok) return url;
    throw new Error(`llama-server did not start:\n${log}`);
  }
  try {
    return { url: await vi.waitFor(healthyUrl, { timeout: 50_000 }), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
