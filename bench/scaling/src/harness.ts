import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export async function inScratchFolder(measure: (folder: string) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-bench-"));
  try {
    await measure(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Runs `measure` with a scratch folder and, if redis-server is on PATH, the url of a server of its own. */
export function withStorage(measure: (folder: string, url?: string) => Promise<void>): Promise<void> {
  if (spawnSync("redis-server", ["--version"]).status === 0)
    return inScratchFolder((folder) => withRedis(folder, measure));
  console.error("redis-server is not on PATH, so Redis is not measured.");
  return inScratchFolder(measure);
}

async function withRedis(folder: string, measure: (folder: string, url: string) => Promise<void>): Promise<void> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");

  const settings = ["--bind", "127.0.0.1", "--port", String(port), "--dir", folder, "--save", ""];
  const durable = ["--appendonly", "yes", "--appendfsync", "always"];
  const server = spawn("redis-server", [...settings, ...durable], { stdio: "ignore" });
  const exited = once(server, "exit");
  try {
    await measure(folder, `redis://127.0.0.1:${port}`);
  } finally {
    server.kill("SIGKILL");
    await exited;
  }
}

/** Calls `add` for 0 to `count - 1`, many at a time. */
export async function fill(count: number, add: (i: number) => Promise<unknown>): Promise<void> {
  for (let from = 0; from < count; from += 500) {
    await Promise.all(Array.from({ length: Math.min(500, count - from) }, (_, i) => add(from + i)));
  }
}

/** The median of each measurement, after a round to warm up. They take turns, so that drift falls on all alike. */
export async function medians(measurements: readonly (() => Promise<number>)[], rounds = 5): Promise<number[]> {
  const samples = measurements.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, measure] of measurements.entries()) samples[index]?.push(await measure());
  }
  return samples.map((values) => values.slice(1).sort((a, b) => a - b)[rounds >> 1] ?? Number.NaN);
}

export function medianMs(tasks: readonly (() => Promise<unknown>)[], rounds: number): Promise<number[]> {
  const timed = (task: () => Promise<unknown>) => async (): Promise<number> => {
    const start = performance.now();
    await task();
    return performance.now() - start;
  };
  return medians(tasks.map(timed), rounds);
}

export async function cpuMicroseconds(task: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await task();
  const { user, system } = process.cpuUsage(before);
  return user + system;
}
