import { textOf } from "@nonoka/core";
import { describe, expect, it } from "vitest";
import { BACKENDS } from "../test/backends.js";
import { eventually, setUp } from "../test/fleet.js";

const SMALL = { concurrency: 2, recoverEveryMs: 250 };

describe.each(BACKENDS)("a job that makes no progress, on $name", (backend) => {
  async function withHungRuns(how: string) {
    const releases = [];
    const reply = ({ messages }) =>
      textOf(messages[0]) === "hang" ? new Promise((done) => releases.push(done)) : "Hi.";
    const fleet = await setUp(backend.start, { replies: [reply], idle: true, ...SMALL });
    for (const sessionId of ["a", "b"]) {
      if (how === "queued") await fleet.queue.start("support", { prompt: "hang", sessionId });
      else
        await fleet.runner.runReact(fleet.agent, "hang", { sessionId, suspend: AbortSignal.abort() }).catch(() => {});
    }
    const worker = await fleet.addWorker();
    await eventually(() => releases.length).toBe(2);
    await fleet.queue.start("support", { prompt: "Hi", sessionId: "c" });
    expect((await fleet.settled("c")).answer).toBe("Hi.");
    return { ...fleet, worker, releases };
  }

  it.each(["queued", "swept"])("gives up its place while its %s run goes on", async (how) => {
    const { runner, releases, errors } = await withHungRuns(how);
    for (const release of releases) release("Late.");
    for (const id of ["a", "b"]) await eventually(() => runner.getSession(id)).toMatchObject({ answer: "Late." });
    expect([releases.length, errors]).toEqual([2, []]);
  });

  it("leaves a run that another worker finds after a drain", async () => {
    const { worker, addWorker, releases, errors } = await withHungRuns("queued");
    await worker.close({ drainMs: 0 });
    await addWorker();
    await eventually(() => releases.length).toBe(4);
    expect(errors).toEqual([]);
  });

  it("is tried again if its deps hang, so that the prompt is not lost", async () => {
    let attempts = 0;
    const deps = () => attempts++ || new Promise(() => {});
    const { queue, settled, errors } = await setUp(backend.start, { replies: ["Hi."], deps, ...SMALL });
    await queue.start("support", { prompt: "Hi", sessionId: "s" });
    expect((await settled("s")).answer).toBe("Hi.");
    expect(errors).toMatchObject([{ error: expect.stringContaining("deps were not built") }]);
  });
});
