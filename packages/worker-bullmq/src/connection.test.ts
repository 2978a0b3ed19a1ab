import { once } from "node:events";
import { connect, createServer } from "node:net";
import { defineAgent } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { scriptedModel } from "@nonoka/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { hasRedis, startRedis } from "../../store-redis/test/redis-server.js";
import { BACKENDS } from "../test/backends.js";
import { runQueue, startWorker } from "./index.js";

const eventually = (read) => expect.poll(read, { timeout: 40_000 });

async function redisForTest() {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  return redis;
}

/** One address in front of Redis, as a hosted service gives. Changing `target` affects only new connections. */
async function addressOf(target) {
  const sockets = [];
  const server = createServer((client) => {
    const upstream = connect(address.target.port, "127.0.0.1");
    for (const socket of [client, upstream]) sockets.push(socket.on("error", () => {}));
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const silence = () => sockets.map((socket) => socket.unpipe());
  const address = { url: target.url.replace(`:${target.port}`, `:${server.address().port}`), target, silence };
  return address;
}

/** Returns a function that queues a run, again if need be, and gives its status. */
async function fleetAt(url: string) {
  const runner = new Runner({ providers: [scriptedModel(() => "Hi.")], checkpoint: memoryStore() });
  const agents = [defineAgent({ name: "support", model: "scripted/demo" })];
  const worker = await startWorker({ url, timeoutMs: 1000, runner, agents, logger: { error() {} } });
  const queue = runQueue({ url, timeoutMs: 1000 });
  onTestFinished(async () => void (await Promise.all([worker.close(), queue.close()])));
  return async (sessionId: string) => {
    await queue.start("support", { prompt: "Hi", sessionId, requestId: sessionId });
    return (await runner.describeSession(sessionId))?.status;
  };
}

describe.runIf(hasRedis)("the queue's connections", () => {
  it("follow the address to a new primary, once the old one has become a replica", async () => {
    const [old, next] = await Promise.all([redisForTest(), redisForTest()]);
    const address = await addressOf(old);
    const run = await fleetAt(address.url);
    await eventually(() => run("before")).toBe("completed");
    address.target = next;
    await old.command("REPLICAOF", "127.0.0.1", next.port);
    await eventually(() => run("after")).toBe("completed");
  });
});

describe.each(BACKENDS)("the connections to $name", (backend) => {
  it("are made anew when they go silent without closing", async () => {
    const server = await backend.start();
    onTestFinished(() => server.stop());
    const address = await addressOf(server);
    const run = await fleetAt(address.url);
    await eventually(() => run("before")).toBe("completed");
    address.silence();
    await eventually(() => run("after")).toBe("completed");
  });
});

it.each([
  [{ url: "redis://:50%off@127.0.0.1:1" }, "percent-encoded"],
  [{ url: "redis://ann%:20off@127.0.0.1:1" }, "percent-encoded"],
  [{ url: "redis://127.0.0.1:1", timeoutMs: Infinity }, "timeoutMs must be"],
])("refuses the options %j", (options, message) => {
  expect(() => runQueue(options)).toThrow(message);
});
