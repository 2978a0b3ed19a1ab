import { redisMemory } from "@nonoka/store-redis";
import { describe, expect, it } from "vitest";
import {
  ALL,
  claim,
  gatedClient,
  ids,
  journal,
  openStore,
  restoreFormat1,
  serverForTest,
  summary,
  write,
} from "../../test/fixtures.js";
import { hasRedis } from "../../test/redis-server.js";

const NEWEST_FIRST = ["flagged-cancelled", "flagged-paused", "flagged-running", "held", "running"];

async function setUp() {
  const server = await serverForTest();
  await restoreFormat1(server);
  const formatOf = (id: string) => server.command("HGET", `nonoka:{session:${id}}:state`, "format");
  return { server, store: openStore({ url: server.url }), formatOf };
}

describe.skipIf(!hasRedis)("data in format 1", () => {
  it("is read whole, and left for the older version to go on with", async () => {
    const { server, store, formatOf } = await setUp();
    expect(ids((await store.list({ owner: "ann", agent: "support", limit: 9 })).rows)).toEqual(NEWEST_FIRST);
    for (const id of NEWEST_FIRST) {
      expect([await journal(store, id), await store.readSnapshot(id)]).toEqual([["first", "第二"], "snapshot"]);
      expect(await formatOf(id)).toBe("1");
    }
    expect(await store.acquire("held", claim("new"))).toMatchObject({ status: "busy" });
    await store.due({ limit: 9 });
    expect(await formatOf("held")).toBe("1");

    const memory = redisMemory({ url: server.url });
    expect(await memory.search("ann", "tea")).toMatchObject([{ id: "drink" }]);
    await memory.close();
  });

  it("takes the new format, which the older version refuses, at its first write", async () => {
    const { store, formatOf } = await setUp();
    expect(await store.acquire("running", claim("new"))).toMatchObject({ length: 2, unread: 0 });
    await store.append(
      "running",
      write("new", 2, ["third"], {
        summary: summary({ status: "completed", owner: "ann", createdAt: 1_700_000_000_001 }),
      }),
    );
    expect(await journal(store, "running")).toEqual(["first", "第二", "third"]);
    expect(ids((await store.list({ status: "completed", limit: 9 })).rows)).toEqual(["running"]);

    await store.post("held", { id: "1", text: "hello" });
    await store.post("unborn", { id: "1", text: "hello", keepMs: 600_000 });
    expect(await Promise.all(["running", "held", "unborn"].map(formatOf))).toEqual(["2", "2", "2"]);
  });

  it("turns the cancel flag of an unfinished session into one inbox entry", async () => {
    const { store } = await setUp();
    const texts = async (id: string) => (await store.readInbox(id, ALL)).map(({ text }) => text);
    const [acquisition] = await Promise.all([store.acquire("flagged-running", claim("new")), texts("flagged-running")]);
    expect(acquisition).toMatchObject({ unread: 1 });
    expect(await texts("flagged-running")).toEqual(['{"type":"cancel","run":3}']);
    expect(await texts("flagged-paused")).toEqual(['{"type":"cancel","run":1}']);
    expect(await texts("flagged-cancelled")).toEqual([]);
  });

  it("lists flagged sessions as due, whichever command an earlier process died before", async () => {
    const { server, store } = await setUp();
    let allowed = 0;
    const client = gatedClient(server.url, () => allowed-- <= 0 && Promise.reject(new Error("dead")));
    for (let commands = 0, survived = false; !survived; commands++) {
      await restoreFormat1(server);
      const doomed = openStore({ client });
      allowed = commands;
      await doomed.due({ limit: 9 }).catch(() => {});
      await doomed.close();
      survived = allowed >= 0;
      expect(ids((await store.due({ limit: 9 })).rows).sort()).toEqual(["flagged-paused", "flagged-running"]);
    }
  });
});
