import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Runner } from "@nonoka/runtime";
import { describe, expect, it, onTestFinished } from "vitest";
import { BACKENDS } from "../test/backends.js";
import { storeAt } from "../test/store-at.mjs";
import { runQueue } from "./index.js";

const PROGRAM = fileURLToPath(new URL("../test/worker-process.mjs", import.meta.url));
const eventually = (read) => expect.poll(read, { timeout: 40_000 });

/** Returns once worker A is inside the run's first tool. */
async function inFirstTool(backend) {
  const server = await backend.start();
  const folder = mkdtempSync(join(tmpdir(), "nonoka-worker-"));
  const runner = new Runner({ checkpoint: storeAt(server.url) });
  const queue = runQueue({ url: server.url });
  onTestFinished(async () => {
    await Promise.all([runner.close(), queue.close()]);
    await server.stop();
    rmSync(folder, { recursive: true });
  });
  function startProcess(name: string) {
    const child = spawn(process.execPath, [PROGRAM, server.url, name], { cwd: folder, stdio: "ignore" });
    onTestFinished(() => void child.kill("SIGKILL"));
    return child;
  }
  writeFileSync(join(folder, "log"), "");
  const log = () => readFileSync(join(folder, "log"), "utf8").trimEnd().split("\n");
  const a = startProcess("A");
  const { sessionId } = await queue.start("release", { prompt: "Release" });
  await eventually(log).toEqual(["build by A"]);
  const go = () => writeFileSync(join(folder, "go"), "");
  return { server, queue, runner, a, log, go, startProcess, sessionId, session: () => runner.getSession(sessionId) };
}

describe.each(BACKENDS)("worker processes, on $name", (backend) => {
  it.each(["killed", "frozen", "killed, and its job is lost"])("takes over when a worker is %s", async (fate) => {
    const { server, queue, a, log, go, startProcess, session, sessionId } = await inFirstTool(backend);
    a.kill(fate === "frozen" ? "SIGSTOP" : "SIGKILL");
    if (fate.endsWith("lost")) await server.loseJobs();
    startProcess("B");
    await eventually(session).toMatchObject({ status: "paused", pending: [{ kind: "in_doubt", tool: "build" }] });

    go();
    a.kill("SIGCONT");
    const [{ id }] = (await session()).pending;
    await queue.resume("release", sessionId, { decisions: { [id]: { type: "result", result: "built" } } });
    await eventually(session).toMatchObject({ status: "completed" });
    await eventually(() => queue.counts()).toEqual({ waiting: 0, active: 0, delayed: 0, failed: 0 });
    expect(log()).toEqual(["build by A", expect.stringMatching(/^deploy/)]);
  });

  it("on SIGTERM finishes the tool, puts the job back and exits, leaving nothing in doubt", async () => {
    const { queue, a, log, go, startProcess, session } = await inFirstTool(backend);
    const exit = once(a, "exit");
    a.kill("SIGTERM");
    await eventually(log).toContain("A drains");
    go();
    expect(await exit).toEqual([0, null]);
    const { waiting, delayed, active } = await queue.counts();
    expect([waiting + delayed > 0, active, (await session()).interrupted]).toEqual([true, 0, true]);

    startProcess("B");
    await eventually(session).toMatchObject({ status: "completed" });
    expect(log()).toEqual(["build by A", "A drains", "deploy by B"]);
  });

  it("does not start a run again from its job, once its session has been deleted", async () => {
    const { queue, runner, a, log, go, startProcess, session, sessionId } = await inFirstTool(backend);
    const exit = once(a, "exit");
    a.kill("SIGTERM");
    await eventually(log).toContain("A drains");
    go();
    await exit;
    await runner.deleteSession(sessionId);

    startProcess("B");
    await eventually(() => queue.counts()).toMatchObject({ waiting: 0, active: 0, delayed: 0 });
    expect([log(), await session()]).toEqual([["build by A", "A drains"], undefined]);
  });

  it("exits on SIGTERM though the server is gone", async () => {
    const { server, a, go } = await inFirstTool(backend);
    const exit = once(a, "exit");
    await server.kill();
    a.kill("SIGTERM");
    go();
    expect(await exit).toEqual([0, null]);
  });
});
