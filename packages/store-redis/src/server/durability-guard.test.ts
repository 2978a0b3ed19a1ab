import { redisMemory } from "@nonoka/store-redis";
import { Redis } from "ioredis";
import { describe, expect, it, onTestFinished } from "vitest";
import { claim, clusterForTest, journal, openStore, serverForTest, start, write } from "../../test/fixtures.js";
import { hasRedis } from "../../test/redis-server.js";

const REFUSED = { code: "store_not_durable" };
const PATIENCE = { timeout: 30_000 };
const codeOf = (attempt: Promise<unknown>) => attempt.then(() => "ok").catch(({ code }) => code);

describe.skipIf(!hasRedis)("a Redis that can lose acknowledged writes", () => {
  it.each([
    ["--appendonly no", "Set appendonly yes"],
    ["--appendfsync everysec", "Set appendfsync always"],
    ["--no-appendfsync-on-rewrite yes", "Set no-appendfsync-on-rewrite no"],
    ["--maxmemory 1gb --maxmemory-policy volatile-lru", "Set maxmemory-policy noeviction"],
    ["--rename-command CONFIG HIDDEN", "CONFIG disabled"],
    ["--user default on nopass ~* +@all -info -config", "Allow INFO"],
  ])("is refused with %s, unless it is assumed to be durable", async (args, fix) => {
    const server = await serverForTest({ args: args.split(" ") });
    const { url } = server;
    const memory = redisMemory({ url });
    onTestFinished(() => memory.close());
    const refusal = { ...REFUSED, message: expect.stringMatching(new RegExp(`${fix}.*assumeDurable: true`, "s")) };
    await expect(openStore({ url }).acquire("s", claim("a"))).rejects.toMatchObject(refusal);
    await expect(memory.add("ann", { text: "Likes tea" })).rejects.toMatchObject(refusal);
    expect(await server.command("KEYS", "*")).toEqual([]);

    await start(openStore({ url, assumeDurable: true }), "s", { sync: true });
  });

  it("is used as soon as its settings are put right, and refused again when a restart undoes them", async () => {
    const server = await serverForTest({ aof: false, args: ["--appendonly", "yes"] });
    const client = new Redis(server.url);
    onTestFinished(() => client.disconnect());
    const stores = [openStore({ url: server.url }), openStore({ client })];
    for (const store of stores) await expect(store.describe("s")).rejects.toMatchObject(REFUSED);
    await server.command("CONFIG", "SET", "appendfsync", "always");
    for (const [i, store] of stores.entries()) await start(store, `s${i}`);

    await server.restart();
    for (const [i, store] of stores.entries()) {
      const append = () => codeOf(store.append(`s${i}`, write("a", 1, ["second"])));
      await expect.poll(append, PATIENCE).toBe(REFUSED.code);
    }
    await server.command("CONFIG", "SET", "appendfsync", "always");
    for (const [i, store] of stores.entries()) expect(await journal(store, `s${i}`)).toEqual(["first"]);
  });

  it("loses nothing that it acknowledges just after appendonly is turned on", async () => {
    const server = await serverForTest({ aof: false, args: ["--appendfsync", "always"] });
    await server.command("SET", "slow to save", "");
    await server.command("CONFIG", "SET", "rdb-key-save-delay", 300_000);
    await server.command("CONFIG", "SET", "appendonly", "yes");
    await start(openStore({ url: server.url, timeoutMs: 30_000 }), "s");
    expect(await server.command("INFO", "persistence")).toContain("aof_rewrite_in_progress:0");
  });

  it("does not acknowledge a write that the driver sent again to a server with other settings", async () => {
    const server = await serverForTest({ aof: false, args: ["--appendonly", "yes"] });
    await server.command("CONFIG", "SET", "appendfsync", "always");
    const client = new Redis(server.url);
    onTestFinished(() => client.disconnect());
    const store = openStore({ client, timeoutMs: 30_000 });
    await start(store, "s");
    server.signal("SIGSTOP");
    const append = codeOf(store.append("s", write("a", 1, ["second"], { sync: true })));
    await server.restart();
    expect(await append).toBe(REFUSED.code);
  });

  it("is refused if it is any primary of a cluster, at first use and after a restart", async () => {
    const { url, nodes } = await clusterForTest({ args: ["--appendfsync", "no"] });
    const fix = (index: number) => nodes[index]?.command("CONFIG", "SET", "appendfsync", "always");
    const store = openStore({ url, timeoutMs: 2000 });
    const describeAll = () => Promise.all([..."abcdefgh"].map((id) => codeOf(store.describe(id))));
    await Promise.all([fix(0), fix(1)]);
    await expect(store.describe("s")).rejects.toThrow(`:${nodes[2]?.port} has appendfsync no`);
    expect(new Set(await describeAll())).toEqual(new Set([REFUSED.code]));
    await fix(2);
    expect(new Set(await describeAll())).toEqual(new Set(["ok"]));

    await nodes[1]?.restart();
    await expect.poll(async () => new Set(await describeAll()), PATIENCE).toEqual(new Set([REFUSED.code]));
    await fix(1);
    await expect.poll(async () => new Set(await describeAll()), PATIENCE).toEqual(new Set(["ok"]));
  });
});
