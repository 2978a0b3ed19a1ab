import { describe, expect, it } from "vitest";
import {
  ALL,
  claim,
  FENCED,
  gatedClient,
  journal,
  LOG_EVERY_COMMAND,
  largestCommand,
  OK,
  openStore,
  serverForTest,
  start,
  summary,
  write,
} from "../../test/fixtures.js";
import { hasRedis } from "../../test/redis-server.js";

const PIECE = 256 * 1024;
const BLOBS = "nonoka:{session:s}:blobs";
const blobsOf = (keys: string, bytes = 9) => [...keys].map((key) => ({ key, data: Buffer.alloc(bytes, key) }));

/** A store whose commands fail once `allow(count)` of them have been sent. */
function mortalStore(url: string) {
  let allowed = Infinity;
  const store = openStore({ client: gatedClient(url, () => allowed-- <= 0 && Promise.reject(new Error("dead"))) });
  return { store, allow: (count: number) => (allowed = count) };
}

describe.skipIf(!hasRedis)("blobs", () => {
  it("travel one to a command, a few at a time, while other commands go on", async () => {
    const server = await serverForTest(LOG_EVERY_COMMAND);
    const held: (() => void)[] = [];
    let isHolding = false;
    const store = openStore({
      client: gatedClient(server.url, () => isHolding && new Promise<void>((go) => held.push(go))),
    });
    const sessions = [..."stuv"];
    for (const id of sessions) await start(store, id);
    isHolding = true;
    const blobs = blobsOf("abcdefghij", PIECE);
    const appends = sessions.map((id) => store.append(id, write("a", 1, ["second"], { blobs })));
    await expect.poll(() => held.length).toBe(8);
    isHolding = false;
    expect(await store.renew("s", "a", 600_000)).toEqual(OK);
    for (const go of held) go();
    expect(await Promise.all(appends)).toEqual(sessions.map(() => OK));
    expect(await largestCommand(server)).toBeLessThan(2 * PIECE);
  });

  it("expire with their session, and not while it runs again", async () => {
    const server = await serverForTest();
    const store = openStore({ url: server.url, retentionMs: 600_000 });
    await start(store, "s", { blobs: blobsOf("a"), summary: summary({ status: "completed" }) });
    expect(await server.command("PTTL", BLOBS)).toBeGreaterThan(0);
    await store.append("s", write("a", 1, ["again"], { summary: summary() }));
    expect(await server.command("PTTL", BLOBS)).toBe(-1);
  });

  it("of a session that got no record have an expiry, and go on release", async () => {
    const server = await serverForTest();
    const { store, allow } = mortalStore(server.url);
    await store.acquire("s", claim("a"));
    allow(1);
    await expect(store.append("s", write("a", 0, ["first"], { blobs: blobsOf("a") }))).rejects.toThrow("dead");
    expect(await server.command("PTTL", BLOBS)).toBeGreaterThan(0);
    await openStore({ url: server.url }).release("s", "a");
    expect(await server.command("KEYS", "*")).toEqual([]);
  });

  it.each(["released", "taken over"])("of a failed append go when the lease is %s", async (end) => {
    const server = await serverForTest();
    const { store, allow } = mortalStore(server.url);
    await start(store, "s", { blobs: blobsOf("a") });
    allow(2);
    const failing = write("a", 1, ["second"], { blobs: blobsOf("ab") });
    await expect(store.append("s", failing)).rejects.toThrow("dead");
    allow(Infinity);
    await (end === "released" ? store.release("s", "a") : store.acquire("s", claim("b", { replace: "a" })));
    expect(await store.append("s", failing)).toEqual(FENCED);
    expect(await server.command("HKEYS", BLOBS)).toEqual(["a"]);
  });

  it("that are lost before their append fail it, and a repeat sends them again", async () => {
    const server = await serverForTest();
    await start(openStore({ url: server.url }), "s");
    let sent = 0;
    const store = openStore({ client: gatedClient(server.url, () => ++sent === 2 && server.command("DEL", BLOBS)) });
    const second = write("a", 1, ["second"], { blobs: blobsOf("a") });
    await expect(store.append("s", second)).rejects.toMatchObject({ code: "store_unavailable" });
    expect(await journal(store, "s")).toEqual(["first"]);
    expect(await store.append("s", second)).toEqual(OK);
    expect(await store.readBlob("s", "a")).toHaveLength(9);
  });
});

describe.skipIf(!hasRedis)("a long record", () => {
  const long = "\ufeff汉🙂x".repeat(100_000);

  it("passes through no command whole, and counts at its full size in a read", async () => {
    const server = await serverForTest(LOG_EVERY_COMMAND);
    const store = openStore({ url: server.url });
    const records = ["first", long, "ÿ", long];
    await start(store, "s", { records });
    expect(await largestCommand(server)).toBeLessThan(2 * PIECE);
    expect(await journal(store, "s")).toEqual(records);
    const bytes = Buffer.byteLength(`first${long}`);
    expect((await store.read("s", 0, { count: 9, bytes })).records).toHaveLength(2);
    expect((await store.read("s", 0, { count: 9, bytes: bytes - 1 })).records).toHaveLength(1);
  });

  it("can be repeated after a release, but not replaced", async () => {
    const store = openStore({ url: (await serverForTest()).url });
    await start(store, "s", { records: [long], release: true });
    expect(await store.append("s", write("a", 0, [long]))).toEqual(OK);
    expect(await store.append("s", write("a", 0, [long.replace("x", "y")]))).toEqual(FENCED);
  });

  it("ends a read if it has lost a piece", async () => {
    const server = await serverForTest();
    const store = openStore({ url: server.url });
    await start(store, "s", { records: ["first", long, "third"] });
    await server.command("HDEL", BLOBS, String(await server.command("HRANDFIELD", BLOBS)));
    expect(await store.read("s", 0, ALL)).toEqual({ records: ["first"], length: 3 });
  });
});
