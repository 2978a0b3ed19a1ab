import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Runs `measure` with a scratch folder and, if redis-server is on PATH, the url of a server of its own. */
export async function withStorage(measure: (folder: string, url?: string) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-bench-"));
  try {
    if (spawnSync("redis-server", ["--version"]).status === 0) return await withRedis(folder, measure);
    console.error("redis-server is not on PATH, so only SQLite is measured.");
    await measure(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function withRedis(folder: string, measure: (folder: string, url: string) => Promise<void>): Promise<void> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");

  const settings = ["--bind", "127.0.0.1", "--port", String(port), "--dir", folder, "--save", ""];
  const server = spawn("redis-server", settings, { stdio: "ignore" });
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

/** The median time of each task. They take turns, so that other load on the machine falls on all alike. */
export async function medianMs(tasks: (() => Promise<unknown>)[], rounds: number): Promise<number[]> {
  const timed = tasks.map((task) => ({ task, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { task, times } of timed) {
      const start = performance.now();
      await task();
      times.push(performance.now() - start);
    }
  }
  return timed.map(({ times }) => times.sort((a, b) => a - b)[rounds >> 1] ?? Number.NaN);
}
