import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { NonokaError } from "@nonoka/core";
import { describe, expect, it, onTestFinished } from "vitest";
import { BACKENDS } from "../test/backends.js";
import { bullAt, eventually, setUp } from "../test/fleet.js";

const PROGRAM = fileURLToPath(new URL("../test/fragile-worker.mjs", import.meta.url));

/** Starts a worker process anew whenever it dies, as a supervisor does. */
function supervise(url: string, afterDeath: () => Promise<void>) {
  let child: ChildProcess;
  let isOver = false;
  const loop = (async () => {
    while (!isOver) {
      child = spawn(process.execPath, [PROGRAM, url], { stdio: "ignore" });
      await once(child, "exit");
      await afterDeath();
    }
  })();
  onTestFinished(() => {
    isOver = true;
    child.kill("SIGKILL");
    return loop;
  });
}

describe.each(BACKENDS)("recovery, on $name", (backend) => {
  it.each(["wake jobs", "requests"])(
    "fails only the run that kills its worker, when the jobs come back as stalled %s",
    async (kind) => {
      const { server, queue, runner } = await setUp(backend.start, { idle: true });
      for (let index = 0; index <= 20; index++) await queue.start("support", { prompt: index === 2 ? "poison" : "Hi" });
      const bull = await bullAt(server.url);
      const healthy = (await bull.getWaiting()).filter(({ data }) => data.prompt !== "poison");
      const requests = kind === "requests" ? healthy : [];
      supervise(server.url, async () => {
        // As they stay if the worker dies just after their first commits.
        for (const job of requests) await job.updateData(job.data).catch(() => {});
      });

      const outcomes = async () =>
        (await runner.listSessions()).sessions
          .map(({ status, reason }) => (status === "failed" ? reason : status))
          .sort();
      await expect.poll(outcomes, { timeout: 100_000 }).toEqual([...Array(20).fill("completed"), "crash_loop"]);
      await eventually(() => queue.counts()).toMatchObject({ waiting: 0, delayed: 0, failed: 0 });
    },
    150_000,
  );

  it("sweeps a session again after its job has failed for good", async () => {
    const { queue, runner, agent, addWorker } = await setUp(backend.start, {
      replies: ["Hi."],
      idle: true,
      recoverEveryMs: 250,
    });
    await runner.runReact(agent, "Hi", { sessionId: "s", suspend: AbortSignal.abort() }).catch(() => {});
    const broken = await addWorker({ deps: () => Promise.reject(new NonokaError("tool_missing", "A bad deploy.")) });
    await eventually(() => queue.failures()).toMatchObject([{ type: "wake", sessionId: "s", code: "tool_missing" }]);
    await broken.close();

    await addWorker();
    await eventually(() => runner.getSession("s")).toMatchObject({ answer: "Hi." });
    expect(await queue.failures()).toEqual([]);
  });

  it("ends the job of a session that the Runner has failed without loading it", async () => {
    const deps = () => Promise.reject(new NonokaError("crash_loop", "Failed unread."));
    const { queue, runner, agent, settled, errors } = await setUp(backend.start, { deps });
    await runner.runReact(agent, "Hi", { sessionId: "s", suspend: AbortSignal.abort() }).catch(() => {});
    await queue.wake(await runner.describeSession("s"));
    await settled("s");
    expect(errors).toEqual([]);
  });
});
