import { inspect } from "node:util";
import { checkRedis, redisMemory, redisStore } from "@nonoka/store-redis";
import { Redis } from "ioredis";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { claim, journal, openStore, serverForTest, start, write } from "../../test/fixtures.js";
import { hasRedis, startCluster } from "../../test/redis-server.js";

const UNAVAILABLE = { code: "store_unavailable" };
const PATIENCE = { timeout: 30_000 };

describe.skipIf(!hasRedis)("a Redis that fails", () => {
  it("is used again after kill -9 and a restart, with its records, leases and index", async () => {
    const server = await serverForTest();
    const store = openStore({ url: server.url, timeoutMs: 1000 });
    await start(store, "s");
    await server.kill();
    const second = write("a", 1, ["second"]);
    await expect(store.append("s", second)).rejects.toMatchObject(UNAVAILABLE);
    await server.restart();

    await expect.poll(() => store.append("s", second), PATIENCE).toMatchObject({ status: "ok" });
    expect(await journal(store, "s")).toEqual(["first", "second"]);
    expect(await store.acquire("s", claim("b"))).toMatchObject({ status: "busy" });
    expect((await store.list({ status: "running", limit: 9 })).rows).toMatchObject([{ id: "s", length: 2 }]);
  });

  it("is used again after every node of a cluster restarts", async () => {
    const cluster = await startCluster({ password: "secret" });
    onTestFinished(() => cluster.stop());
    const store = openStore({ url: cluster.url, timeoutMs: 1000 });
    const ids = [..."abcdefghij"];
    await Promise.all(ids.map((id) => start(store, id)));
    await Promise.all(cluster.nodes.map((node) => node.kill()));
    await expect(store.renew("a", "a", 60_000)).rejects.toMatchObject(UNAVAILABLE);
    await Promise.all(cluster.nodes.map((node) => node.restart()));

    for (const id of ids) {
      await expect.poll(() => store.append(id, write("a", 1, ["second"])), PATIENCE).toMatchObject({ status: "ok" });
      expect(await journal(store, id)).toEqual(["first", "second"]);
    }
  });

  it("gives store_unavailable while frozen, and takes the repeated append once", async () => {
    const server = await serverForTest();
    const store = openStore({ url: server.url, timeoutMs: 1000 });
    await start(store, "s");
    server.signal("SIGSTOP");
    const second = write("a", 1, ["second"]);
    await expect(store.append("s", second)).rejects.toMatchObject(UNAVAILABLE);
    server.signal("SIGCONT");

    await expect.poll(() => store.append("s", second), PATIENCE).toMatchObject({ status: "ok" });
    expect(await journal(store, "s")).toEqual(["first", "second"]);
  });

  it("gives store_unavailable when it is down, quietly, even through a client that would wait for ever", async () => {
    const server = await serverForTest();
    await server.kill();
    const logged = vi.spyOn(console, "error");
    const client = new Redis(server.url, { maxRetriesPerRequest: null });
    onTestFinished(() => client.disconnect());

    for (const target of [{ client }, { url: server.url }]) {
      const refusal = { ...UNAVAILABLE, message: expect.stringContaining("ECONNREFUSED") };
      await expect(openStore({ ...target, timeoutMs: 1000 }).describe("s")).rejects.toMatchObject(refusal);
    }
    await expect(checkRedis({ url: server.url, timeoutMs: 100 })).rejects.toMatchObject(UNAVAILABLE);
    expect(logged).not.toHaveBeenCalled();
  });

  it("keeps passwords out of its errors", async () => {
    const server = await serverForTest({ password: "p@ss/word" });
    await start(openStore({ url: server.url }), "s");
    const attempt = async (credentials: string) =>
      openStore({ url: `redis://${credentials}127.0.0.1:${server.port}` }).describe("s");

    for (const [credentials, message] of [
      [":hunter2@", "refused this user"],
      ["", "refused this user"],
      [":hunter2/x@", "percent-encoded"],
      [":hunter2%@", "percent-encoded"],
    ] as const) {
      const shown = inspect(await attempt(credentials).catch((error) => error), { depth: 9 });
      expect(shown).toContain(message);
      expect(shown).not.toContain("hunter2");
    }
  });

  it("refuses a database number that the server lacks, and writes nowhere else", async () => {
    const server = await serverForTest();
    await expect(start(openStore({ url: `${server.url}/99` }), "s")).rejects.toThrow("DB index is out of range");
    expect(await server.command("KEYS", "*")).toEqual([]);
  });

  it("gives store_full when it is out of memory, and keeps nothing of the append", async () => {
    const server = await serverForTest();
    const store = openStore({ url: server.url });
    await start(store, "s");
    await server.command("CONFIG", "SET", "maxmemory", 1);
    await expect(store.append("s", write("a", 1, ["second"]))).rejects.toMatchObject({ code: "store_full" });
    expect(await journal(store, "s")).toEqual(["first"]);
  });

  it("gives store_read_only on a replica", async () => {
    const primary = await serverForTest();
    const replica = await serverForTest({ args: ["--replicaof", "127.0.0.1", String(primary.port)] });
    await expect(start(openStore({ url: replica.url }), "s")).rejects.toMatchObject({ code: "store_read_only" });
  });

  it.each([
    ["tail", ["RPOP", "nonoka:{session:s}:journal"], ["first"]],
    ["key", ["DEL", "nonoka:{session:s}:journal"], []],
  ] as const)("keeps the length of a journal that has lost its %s, and deletes it", async (_, [name, key], records) => {
    const server = await serverForTest();
    const store = openStore({ url: server.url });
    await start(store, "s", { records: ["first", "second"], release: true });
    await server.command(name, key);

    expect(await store.read("s", 0, { count: 9, bytes: 99 })).toEqual({ records, length: 2 });
    expect(await store.describe("s")).toMatchObject({ length: 2 });
    expect(await store.acquire("s", claim("b"))).toMatchObject({ status: "acquired", length: 2 });
    await expect(store.append("s", write("b", 2, ["third"]))).rejects.toMatchObject({ code: "store_corrupt" });
    expect(await store.delete("s", "b")).toBe(true);
    await store.close();
    expect(await server.command("KEYS", "*")).toEqual([]);
  });

  it("refuses a newer format, and changes nothing", async () => {
    const server = await serverForTest();
    const [store, memory] = [openStore({ url: server.url }), redisMemory({ url: server.url })];
    await start(store, "s");
    await memory.add("ann", { id: "drink", text: "Likes tea" });
    for (const key of ["{session:s}:state", "{index}:entries", "{memory:ann}:entries"]) {
      expect(await server.command("HINCRBY", `nonoka:${key}`, "format", 1)).toBeGreaterThan(1);
    }
    const changes = async () => /rdb_changes_since_last_save:\d+/.exec(String(await server.command("INFO")))?.[0];
    const before = await changes();

    for (const attempt of [
      () => store.acquire("s", claim("a")),
      () => store.append("s", write("a", 1, ["second"])),
      () => store.delete("s", "a"),
      () => store.post("s", { id: "1", text: "hello" }),
      () => store.list({ limit: 9 }),
      () => store.due({ limit: 9 }),
      () => memory.add("ann", { text: "Likes coffee" }),
      () => memory.delete("ann", "drink"),
    ]) {
      await expect(attempt()).rejects.toMatchObject({ code: "format_too_new" });
    }
    expect(before).toBeDefined();
    expect(await changes()).toBe(before);
    await memory.close();
  });
});

describe.skipIf(!hasRedis)("a connection", () => {
  it("is closed with the store, unless it is the user's own", async () => {
    const server = await serverForTest();
    const client = new Redis(server.url);
    onTestFinished(() => client.disconnect());
    for (const store of [redisStore({ client }), redisStore({ url: server.url })]) {
      await store.describe("s");
      await store.close();
      await expect(store.describe("s")).rejects.toThrow("has been closed");
    }
    expect(client.listenerCount("error")).toBe(0);
    await expect.poll(() => client.info("clients"), PATIENCE).toContain("connected_clients:1\r");
  });

  it("carries a record of 32 MB", async () => {
    const store = openStore({ url: (await serverForTest()).url, timeoutMs: 50_000 });
    const record = "汉x".repeat(8 * 1024 * 1024);
    await start(store, "s", { records: [record] });
    expect((await store.read("s", 0, { count: 1, bytes: 1 })).records[0] === record).toBe(true);
  });
});

it.each([
  [{ url: "127.0.0.1:1" }, "must look like redis://"],
  [{ url: "redis://127.0.0.1:1/sessions" }, "must look like redis://"],
  [{ url: "redis://127.0.0.1:1", prefix: "{app}" }, "hash tag"],
  [{ url: "redis://127.0.0.1:1", retentionMs: 0 }, "retentionMs must be"],
  [{ url: "redis://127.0.0.1:1", timeoutMs: Number.NaN }, "timeoutMs must be"],
  [{ url: "redis://127.0.0.1:1", assumeDurable: "false" as never }, "assumeDurable must be"],
])("refuses the options %o before it connects", (options, message) => {
  expect(() => redisStore(options)).toThrow(message);
});
