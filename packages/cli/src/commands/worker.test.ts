import { describe, expect, it, onTestFinished } from "vitest";
import { hasRedis, startRedis } from "../../../store-redis/test/redis-server.js";
import { fixtureProject, script } from "../../test/cli.js";
import { served } from "../../test/served.js";

async function projectOnRedis() {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const project = fixtureProject();
  project.write("nonoka.yaml", `${project.read("nonoka.yaml")}runner:\n  checkpoint: ${redis.url}\n`);
  return { project, redis };
}

describe.runIf(hasRedis)("nonoka worker", () => {
  it("runs what nonoka serve has queued, and on SIGTERM leaves the rest to another worker", async () => {
    const { project } = await projectOnRedis();
    const api = await served(project, "--queue");
    await api.start(script([["deploy"]], [["refund", { cents: 5 }]], "Done."), { sessionId: "s" });
    await api.start(script([["deploy"]], "Done."), { sessionId: "unwanted" });
    expect((await api.post("/sessions/unwanted/cancel")).body.status).toBe("cancelled");
    expect(project.effects()).toEqual([]);

    const first = project.start("worker");
    await expect.poll(project.effects, { timeout: 50_000 }).toHaveLength(1);
    await first.until("stdout", 'Taking runs of desk from the queue "runs"');
    first.child.kill("SIGTERM");
    await first.until("stderr", "Stopping");
    project.write("go", "");
    expect((await first.ended).code).toBe(0);

    project.start("worker");
    await expect.poll(() => api.statusOf("s"), { timeout: 50_000 }).toBe("paused");
    const [{ id }] = (await api.get("/sessions/s")).body.pending;
    expect((await api.decide("s", id)).body.data).toBe("Done.");
    expect((await api.decide("s", id, { type: "reject" })).body.error.code).toBe("decision_conflict");
    expect(project.effects()).toEqual([expect.stringMatching(/^deploy/), "refund 5"]);
  });

  it.each(["checkpoint", "memory"])("refuses, as serve and check do, a %s that can lose writes", async (key) => {
    const redis = await startRedis({ aof: false });
    onTestFinished(() => redis.stop());
    const project = fixtureProject();
    project.write(
      "nonoka.yaml",
      `${project.read("nonoka.yaml")}queue: ${redis.url}\nrunner:\n  ${key}: ${redis.url}\n`,
    );
    const stderr = expect.stringMatching(/Set appendonly yes.*Set appendfsync always.*assume_durable: true/s);
    expect(await project.run("worker")).toMatchObject({ code: 1, stderr });
    expect(await project.run("serve", "--port", "0")).toMatchObject({ code: 1, stderr });
    expect(await project.run("check")).toMatchObject({ code: 2, stderr });
  });

  it("exits with a clear error if Redis is unreachable, and a running server turns unhealthy", async () => {
    const { project, redis } = await projectOnRedis();
    const api = await served(project, "--queue");
    expect((await api.get("/health")).status).toBe(200);
    await redis.kill();
    const [worker, health, run] = await Promise.all([project.run("worker"), api.get("/health"), api.start("Hi")]);
    expect(worker).toMatchObject({ code: 1, stderr: expect.stringContaining(`Redis at 127.0.0.1:${redis.port}`) });
    expect([health.status, run.status, run.body.error.code]).toEqual([503, 503, "store_unavailable"]);
  });
});
