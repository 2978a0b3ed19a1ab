import type { CheckpointStore } from "@nonoka/core";
import { describe, expect, it } from "vitest";
import {
  allPages,
  claim,
  ids,
  journal,
  openStore,
  post,
  restoreFormat1,
  serverForTest,
  start,
  summary,
  write,
} from "../../test/fixtures.js";
import { hasRedis } from "../../test/redis-server.js";

const CORRUPT = { code: "store_corrupt" };
const KNOWN = { agent: "support", owner: "ann", tenant: "acme", status: "paused", createdAt: 7, wakeAt: 5 } as const;
const key = (name: string) => `nonoka:{session:bad}:${name}`;

const listed = (store: CheckpointStore) => allPages({ limit: 1, owner: "ann" }, store.list);
const due = (store: CheckpointStore) => allPages({ limit: 1 }, store.due);

/** Two sessions that are due. Tests damage the one called "bad". */
async function setUp() {
  const server = await serverForTest();
  const before = openStore({ url: server.url });
  await start(before, "good", { summary: summary({ ...KNOWN, createdAt: 6, wakeAt: 6 }), release: true });
  await start(before, "bad", { summary: summary(KNOWN), blobs: [{ key: "k", data: Buffer.of(1) }], release: true });
  await post(before, "bad", "1");
  await before.close();
  const store = openStore({ url: server.url });

  async function expectDeletable() {
    expect(await store.acquire("bad", claim("b"))).toMatchObject({ status: "acquired", length: 1 });
    await store.release("bad", "b");
    await store.acquire("bad", claim("c"));
    expect(await store.delete("bad", "c")).toBe(true);
    expect(await server.command("KEYS", key("*"))).toEqual([]);
    expect([ids(await listed(store)), ids(await due(store))]).toEqual([["good"], ["good"]]);
  }
  return { server, store, expectDeletable };
}

describe.skipIf(!hasRedis)("a damaged session", () => {
  it.each(['{"agent":"sup', "null", ""])("with the summary %j is given with what else is known", async (text) => {
    const { server, store, expectDeletable } = await setUp();
    await server.command("HSET", key("state"), "summary", text);
    const row = { ...KNOWN, id: "bad", length: 1, damaged: true };
    expect(await store.describe("bad")).toMatchObject(row);
    expect(await listed(store)).toMatchObject([row, { id: "good" }]);
    expect(await due(store)).toMatchObject([row, { id: "good" }]);
    await expectDeletable();
  });

  it("is mended by its next summary", async () => {
    const { server, store } = await setUp();
    await server.command("HDEL", key("state"), "summary");
    await store.acquire("bad", claim("b"));
    await store.append("bad", write("b", 1, [], { summary: summary(KNOWN) }));
    expect(await store.describe("bad")).not.toHaveProperty("damaged");
  });

  it("in format 1 is listed with what the query and the index know", async () => {
    const server = await serverForTest();
    await restoreFormat1(server);
    await server.command("HSET", "nonoka:{session:running}:state", "summary", "{");
    const { rows } = await openStore({ url: server.url }).list({ owner: "ann", limit: 9 });
    expect(rows.at(-1)).toMatchObject({ damaged: true, owner: "ann", status: "running", createdAt: 1_700_000_000_001 });
  });

  it.each([
    ["has lost its state", ["DEL", key("state")]],
    ["has lost its length", ["HDEL", key("state"), "length"]],
    ["has more records than its length", ["RPUSH", key("journal"), "stray"]],
    ...["state", "journal", "inbox", "posts"].map((name) => [`has a string for its ${name}`, ["SET", key(name), "x"]]),
  ] as [string, [string, ...string[]]][])(
    "that %s is listed, takes no write, and can be deleted",
    async (_, command) => {
      const { server, store, expectDeletable } = await setUp();
      await server.command(...command);
      expect(ids(await listed(store))).toEqual(["bad", "good"]);
      expect(ids(await due(store))).toContain("good");
      await expect(store.post("bad", { id: "2", text: "" })).rejects.toMatchObject(CORRUPT);
      await store.acquire("bad", claim("w"));
      await expect(store.append("bad", write("w", 1, ["second"]))).rejects.toMatchObject(CORRUPT);
      await store.release("bad", "w");
      await expectDeletable();
    },
  );

  it("that has lost its state is never taken for a new one, and keeps its records and blobs", async () => {
    const { server, store } = await setUp();
    await server.command("DEL", key("state"));
    expect(await store.acquire("bad", claim("b"))).toMatchObject({ length: 1 });
    await store.release("bad", "b");
    expect(await store.describe("bad")).toMatchObject({ damaged: true, length: 1 });
    await expect(journal(store, "bad")).rejects.toMatchObject(CORRUPT);
    for (const name of ["journal", "blobs"]) expect(await server.command("PTTL", key(name))).toBe(-1);
  });

  it.each(["blobs", "staged", "tombstone"])("that has a list for its %s can be deleted", async (name) => {
    const { server, store, expectDeletable } = await setUp();
    await server.command("DEL", key(name));
    await server.command("RPUSH", key(name), "x");
    if (name !== "tombstone") return expectDeletable();
    await store.acquire("bad", claim("b"));
    expect(await store.delete("bad", "b", { text: "gone", keepMs: 600_000 })).toBe(true);
  });
});

describe.skipIf(!hasRedis)("a damaged index", () => {
  it("hides no session behind members that cannot be read", async () => {
    const { server, store } = await setUp();
    for (const index of ["nonoka:{index}:order", "nonoka:{index}:marks"]) {
      for (const member of (await server.command("ZRANGE", index, 0, -1)) as string[]) {
        await server.command("ZADD", index, 0, `${member}%`, 0, member.slice(0, member.lastIndexOf(":") - 3));
      }
    }
    expect([ids(await listed(store)), ids(await due(store))]).toEqual([
      ["bad", "good"],
      ["bad", "good"],
    ]);
  });

  it("lets a session whose entry cannot be read change its status, and leave", async () => {
    const { server, store } = await setUp();
    const fields = (await server.command("HKEYS", "nonoka:{index}:entries")) as string[];
    const damage = () =>
      server.command("HSET", "nonoka:{index}:entries", String(fields.find((each) => each.endsWith(":bad"))), "{");
    await damage();
    await store.acquire("bad", claim("b"));
    await store.append("bad", write("b", 1, [], { summary: summary({ ...KNOWN, status: "failed" }) }));
    expect(ids((await store.list({ status: "failed", limit: 9 })).rows)).toEqual(["bad"]);
    await damage();
    await store.delete("bad", "b");
    expect(String(await server.command("ZRANGE", "nonoka:{index}:order", 0, -1))).not.toContain(":bad");
  });
});

it.skipIf(!hasRedis)("leaves another program's key alone where there is no session", async () => {
  const server = await serverForTest();
  await server.command("SET", key("state"), "theirs");
  await expect(openStore({ url: server.url }).acquire("bad", claim("a"))).rejects.toMatchObject(CORRUPT);
  expect(await server.command("GET", key("state"))).toBe("theirs");
});
