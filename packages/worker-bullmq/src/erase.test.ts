import { NonokaError } from "@nonoka/core";
import { describe, expect, it, onTestFinished } from "vitest";
import { startCluster } from "../../store-redis/test/redis-server.js";
import { BACKENDS } from "../test/backends.js";
import { bullAt, eventually, IDLE, setUp } from "../test/fleet.js";
import { QueueAddress } from "./address.js";
import { runQueue } from "./index.js";

const ANN = { owner: "ann@example.com", tenant: "acme" };
const SECRET = "planted-secret";
const jobOf = (whose, index) => ({
  name: "start",
  data: { type: "start", agent: "support", sessionId: `s${index}`, prompt: whose === ANN ? SECRET : "Hi", ...whose },
});
const mixed = (count) => Array.from({ length: count }, (_, index) => jobOf(index % 3 ? ANN : { owner: "bob" }, index));
const erase = ({ runner, queue }) => runner.eraseOwner(ANN.owner, { tenant: ANN.tenant, queue });

async function expectNoTrace({ server }) {
  await eventually(() => server.placesWith(SECRET)).toEqual([]);
  await eventually(() => server.placesWith(ANN.owner)).toEqual([]);
}

/** A worker has Ann's job, and is building its deps. */
async function withHeldJob(backend) {
  const releases = [];
  const deps = () => new Promise((done) => releases.push(done));
  const fleet = await setUp(backend.start, { deps, replies: [() => new Promise(() => {})] });
  await fleet.queue.start("support", { prompt: SECRET, sessionId: "s", ...ANN });
  await eventually(() => releases.length).toBe(1);
  return { ...fleet, release: releases[0] };
}

/** Ann's session waits for a decision. Returns with it a function that queues one without her name. */
async function withPause(backend, options = {}) {
  const fleet = await setUp(backend.start, { idle: true, ...options });
  const { pending } = await fleet.runner.runReact(fleet.agent, SECRET, { sessionId: "s", ...ANN });
  const reject = () =>
    fleet.queue.resume("support", "s", { decisions: { [pending[0].id]: { type: "reject", reason: SECRET } } });
  return { ...fleet, reject };
}

describe.each(BACKENDS)("erasing an owner, on $name", (backend) => {
  it("removes their jobs in every state and the errors that quote them, and nobody else's", async () => {
    const fleet = await setUp(backend.start, { idle: true });
    const { queue, server } = fleet;
    const worker = await fleet.addWorker({ deps: () => Promise.reject(new NonokaError("forbidden", SECRET)) });
    await queue.start("support", { prompt: SECRET, ...ANN });
    await fleet.settled("none", { ...IDLE, failed: 1 });
    await worker.close();
    await queue.start("support", { prompt: SECRET, sessionId: "s", ...ANN });
    const bull = await bullAt(server.url);
    for (const opts of [{ delay: 1e6 }, { priority: 1 }]) await bull.add("start", jobOf(ANN, 0).data, opts);
    for (const other of [{ owner: ANN.owner }, { ...ANN, tenant: "globex" }, { ...ANN, owner: "bob" }, {}])
      await queue.start("support", { prompt: "Hi", ...other });
    expect(await server.placesWith(SECRET)).toContainEqual(expect.stringMatching(/events?$/));

    expect(await erase(fleet)).toMatchObject({ jobs: 4 });
    expect(await server.placesWith(SECRET)).toEqual([]);
    expect([await queue.counts(), await bull.getPrioritizedCount()]).toEqual([{ ...IDLE, waiting: 4 }, 0]);
    expect(await queue.erase({ owner: ANN.owner, tenant: null })).toBe(1);
  });

  it("waits until a job that a worker holds is in its session, and erases that", async () => {
    const fleet = await withHeldJob(backend);
    await expect(fleet.queue.erase(ANN, { waitMs: 1 })).rejects.toMatchObject({ code: "session_busy" });
    const erasing = erase(fleet);
    fleet.release();
    expect(await erasing).toMatchObject({ sessions: 1 });
    expect(await fleet.settled("s")).toBeUndefined();
    await expectNoTrace(fleet);
  });

  it("is not undone by a worker that had lost its lock on a job", async () => {
    const releases = [];
    const fleet = await setUp(backend.start, { deps: () => new Promise((done) => releases.push(done)) });
    await fleet.queue.start("support", { prompt: SECRET, sessionId: "s", ...ANN });
    await eventually(() => releases.length).toBe(1);
    await fleet.server.loseLocks();
    expect(await erase(fleet)).toMatchObject({ jobs: 1, sessions: 0 });
    releases[0]();
    await fleet.queue.start("support", { prompt: "Hi", sessionId: "later" });
    await eventually(() => releases.length).toBe(2);
    releases[1]();
    await fleet.settled("later");
    await expectNoTrace(fleet);
  });

  it("finds a job without their name, once a worker has seen whose session it is for", async () => {
    const fleet = await withPause(backend, { deps: () => Promise.reject(new Error("no database")) });
    await fleet.reject();
    await fleet.addWorker();
    await eventually(() => fleet.errors.length).toBeGreaterThan(0);
    expect(await erase(fleet)).toMatchObject({ jobs: 1, sessions: 1 });
    await expectNoTrace(fleet);
  });

  it("finds a job without their name by the ids of their sessions", async () => {
    const { queue, reject } = await withPause(backend);
    await reject();
    await queue.resume("support", "s", { owner: "bob" });
    expect(await queue.erase(ANN, { sessionIds: ["s"] })).toBe(1);
  });

  it("leaves no text in a job that finds its session gone", async () => {
    const fleet = await withPause(backend);
    await erase(fleet);
    await fleet.reject();
    await fleet.addWorker();
    await fleet.settled("s", { ...IDLE, failed: 1 });
    await expectNoTrace(fleet);
  });

  it("misses no job that moves between states meanwhile", async () => {
    const fleet = await setUp(backend.start, { idle: true });
    const bull = await bullAt(fleet.server.url);
    for (const { name, data } of mixed(1500)) await bull.add(name, data, { attempts: 1e6, backoff: 5 });
    const connection = await (await new QueueAddress({ url: fleet.server.url }).backend()).connectWorker(() => {});
    const churn = connection.startWorker(() => Promise.reject(new Error("Again.")), { concurrency: 20 });
    await new Promise((resolve) => churn.once("failed", resolve));
    expect(await erase(fleet)).toMatchObject({ jobs: 1000 });
    await churn.close();
    connection.disconnect();
    expect(await bull.getJobCountByTypes("waiting", "delayed", "active")).toBe(500);
    await expectNoTrace(fleet);
  });

  if (backend.name === "Redis")
    it("works on a full Redis, from a queue that has yet to connect", async () => {
      const fleet = await withPause(backend);
      const bull = await bullAt(fleet.server.url);
      await bull.addBulk([...mixed(900), { ...jobOf(ANN, 0), opts: { delay: 1e6 } }]);
      await fleet.server.command("CONFIG", "SET", "maxmemory", "1");
      const queue = runQueue({ url: fleet.server.url });
      onTestFinished(() => queue.close());
      await expect(fleet.queue.start("support", { prompt: "Hi" })).rejects.toThrow("OOM");
      expect(await queue.erase(ANN)).toBe(601);
      await fleet.server.command("CONFIG", "SET", "maxmemory", "0");
      expect([await queue.counts(), await erase(fleet)]).toMatchObject([{ ...IDLE, waiting: 300 }, { jobs: 0 }]);
      await expectNoTrace(fleet);
    });

  if (backend.name === "Redis")
    it("works on a cluster", async () => {
      const { queue } = await setUp(startCluster, { idle: true });
      for (const owner of [ANN.owner, "bob"]) await queue.start("support", { prompt: "Hi", ...ANN, owner });
      expect([await queue.erase(ANN), await queue.counts()]).toEqual([1, { ...IDLE, waiting: 1 }]);
    });

  it("needs both an owner and a tenant", async () => {
    const { queue } = await setUp(backend.start, { idle: true });
    for (const whose of [{ owner: "ann" }, { tenant: null }, { owner: undefined, tenant: null }])
      await expect(queue.erase(whose)).rejects.toMatchObject({ code: "invalid_argument" });
  });
});
