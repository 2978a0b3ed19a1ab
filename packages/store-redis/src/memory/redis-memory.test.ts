import { redisMemory } from "@nonoka/store-redis";
import { describe, expect, it } from "vitest";
import { serverForTest } from "../../test/fixtures.js";
import { hasRedis } from "../../test/redis-server.js";

describe.skipIf(!hasRedis)("redisMemory", () => {
  it("finds an old entry with a rare word among more matches than it ranks", async () => {
    const memory = redisMemory({ url: (await serverForTest()).url, timeoutMs: 50_000 });
    await memory.add("ann", { id: "rare", text: "Passport expires soon" });
    await Promise.all(Array.from({ length: 1500 }, (_, i) => memory.add("ann", { text: `where is the thing ${i}` })));
    expect((await memory.search("ann", "where is the passport"))[0]?.id).toBe("rare");
    await memory.close();
  });

  it("lists and finds a full page of entries that are too large for one script", async () => {
    const memory = redisMemory({ url: (await serverForTest()).url });
    const ids = Array.from({ length: 100 }, (_, index) => String(index));
    for (const id of ids) await memory.add("ann", { id, text: "tea".padEnd(50_000) });
    const first = await memory.list("ann", { limit: 90 });
    const second = await memory.list("ann", { limit: 90, cursor: first.cursor });
    expect([first.entries.length, second.cursor]).toEqual([90, undefined]);
    expect([...first.entries, ...second.entries].map(({ id }) => id)).toEqual(ids.reverse());
    expect((await memory.search("ann", "tea", { limit: 100 })).map(({ id }) => id)).toEqual(ids);
    await memory.close();
  });

  it("leaves no key behind a scope's last entry", async () => {
    const server = await serverForTest();
    const memory = redisMemory({ url: server.url });
    for (const text of ["Likes tea", "...", "喜欢咖啡 and cake"]) await memory.add("ann", { id: "drink", text });
    await memory.delete("ann", "drink");
    expect(await server.command("KEYS", "*")).toEqual([]);
    await memory.close();
  });
});
