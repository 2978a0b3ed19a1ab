import { randomUUID } from "node:crypto";
import type { CheckpointStore, RunStatus } from "@nonoka/core";
import { describe, expect, it } from "vitest";
import { claim, gatedClient, journal, openStore, serverForTest, start, summary, write } from "../../test/fixtures.js";
import { hasRedis } from "../../test/redis-server.js";

const STATUSES = ["running", "paused", "waiting", "completed", "failed", "cancelled"] as const;
const PATIENCE = { timeout: 30_000 };

async function listed(store: CheckpointStore, filter: { status?: RunStatus; owner?: string } = {}) {
  return (await store.list({ ...filter, limit: 100 })).rows.map(({ id }) => id).sort();
}

async function setStatus(store: CheckpointStore, id: string, status: RunStatus, owner = "ann") {
  const token = randomUUID();
  const replace = (await store.describe(id))?.lease?.token;
  const lease = await store.acquire(id, claim(token, { replace }));
  if (lease.status === "busy") throw new Error("busy");
  await store.append(id, write(token, lease.length, [status], { summary: summary({ status, owner }), release: true }));
}

describe.skipIf(!hasRedis)("the session index", () => {
  it("lists a session under its true status alone, whichever command a process dies before", async () => {
    const server = await serverForTest();
    let allowed = 0;
    const client = gatedClient(server.url, () => {
      if (allowed-- <= 0) throw new Error("dead");
    });
    const seen = new Set<RunStatus | undefined>();
    for (let commands = 0, survived = false; !survived; commands++) {
      const prefix = `${commands}:`;
      const doomed = openStore({ client, prefix });
      allowed = commands;
      const life = async () => {
        for (const status of ["running", "paused", "running", "completed"] as const)
          await setStatus(doomed, "s", status);
        await doomed.acquire("s", claim("last"));
        await doomed.delete("s", "last");
      };
      await life().catch(() => {});
      await doomed.close();
      survived = allowed >= 0;

      const store = openStore({ url: server.url, prefix });
      const actual = (await store.describe("s"))?.status;
      seen.add(actual);
      for (const status of STATUSES) {
        for (const owner of [undefined, "ann"]) {
          expect(await listed(store, { status, owner })).toEqual(status === actual ? ["s"] : []);
        }
      }
      expect(await listed(store)).toEqual(actual ? ["s"] : []);
    }
    expect(seen).toEqual(new Set([undefined, "running", "paused", "completed"]));
  });

  it("does not let late tidying hide a session that has since resumed", async () => {
    const { url } = await serverForTest();
    const store = openStore({ url });
    await start(store, "s");
    let [sent, proceed] = [0, () => {}];
    const held = new Promise<void>((resolve) => {
      proceed = resolve;
    });
    // A change of status is three commands, and the fourth drops the old status.
    const slow = openStore({ client: gatedClient(url, () => ++sent === 4 && held) });
    await slow.append("s", write("a", 1, ["pause"], { summary: summary({ status: "paused" }), release: true }));
    await store.acquire("s", claim("b"));
    await store.append("s", write("b", 2, ["resume"], { summary: summary() }));
    proceed();
    await slow.close();

    expect(sent).toBe(4);
    expect(await listed(store, { status: "running" })).toEqual(["s"]);
    expect(await listed(store, { status: "paused" })).toEqual([]);
  });

  it("does not list a session for an owner whose attempt to create it died", async () => {
    const { url } = await serverForTest();
    let sent = 0;
    const client = gatedClient(url, () => ++sent > 3 && Promise.reject(new Error("dead")));
    await expect(start(openStore({ client }), "s", { summary: summary({ owner: "ann" }) })).rejects.toThrow("dead");

    const store = openStore({ url });
    await store.acquire("s", claim("b", { replace: "a" }));
    await store.append("s", write("b", 0, ["first"], { summary: summary({ owner: "bob" }) }));
    expect(await listed(store, { owner: "ann" })).toEqual([]);
    expect(await listed(store, { owner: "bob" })).toEqual(["s"]);
    expect(await listed(store)).toEqual(["s"]);
  });

  it("costs an append nothing while the status stays the same", async () => {
    const { url } = await serverForTest();
    let sent = 0;
    const store = openStore({ client: gatedClient(url, () => sent++) });
    await start(store, "s");
    sent = 0;
    await store.append("s", write("a", 1, ["b", "c"], { sync: true }));
    await store.append("s", write("a", 3, ["d"], { summary: summary({ pending: 1 }), snapshot: "state" }));
    expect(sent).toBe(2);
  });

  it("drops a status that an append with no records has replaced", async () => {
    const server = await serverForTest();
    const store = openStore({ url: server.url });
    await start(store, "s");
    for (const status of ["paused", "running", "failed"] as const)
      await store.append("s", write("a", 1, [], { summary: summary({ status }) }));
    await store.close();
    const order = (await server.command("ZRANGE", "nonoka:{index}:order", 0, -1)) as string[];
    expect(new Set(order.map((member) => member.split(" ")[1]))).toEqual(new Set(["failed"]));
  });

  it("leaves no key behind a deleted session", async () => {
    const server = await serverForTest();
    const store = openStore({ url: server.url, retentionMs: 600_000 });
    await start(store, "s", { summary: summary({ owner: "ann", status: "completed", wakeAt: 5 }), snapshot: "state" });
    await store.post("s", { id: "1", text: "hello" });
    await store.delete("s", "a");
    await store.close();
    expect(await server.command("KEYS", "*")).toEqual([]);
  });
});

describe.skipIf(!hasRedis)("retention", () => {
  it("removes finished sessions with their index entries, and spares those that have not ended", async () => {
    const server = await serverForTest();
    const store = openStore({ url: server.url, retentionMs: 50 });
    for (const status of STATUSES) {
      await setStatus(store, status, "running");
      await setStatus(store, status, status);
    }
    const indexed = async () => {
      // Any use of the store sweeps, even one that never meets the expired sessions.
      await listed(store, { owner: "nobody" });
      const order = await server.command("ZRANGE", "nonoka:{index}:order", 0, -1);
      return [...new Set((order as string[]).map((member) => member.split(":").at(-1)))].sort();
    };
    await expect.poll(indexed, PATIENCE).toEqual(["paused", "running", "waiting"]);
    expect((await listed(store)).sort()).toEqual(["paused", "running", "waiting"]);
    expect(await server.command("KEYS", "*{session:*")).toHaveLength(6);
    expect(await server.command("EXISTS", "nonoka:{index}:due")).toBe(0);
  });

  it("spares a finished session that has a wakeAt or unread entries, and later removes its inbox too", async () => {
    const server = await serverForTest();
    const store = openStore({ url: server.url, retentionMs: 600_000 });
    const expiring = async (id: string) => {
      const keys = (await server.command("KEYS", `*{session:${id}}*`)) as string[];
      return new Set(await Promise.all(keys.map(async (key) => Number(await server.command("PTTL", key)) > 0)));
    };
    await start(store, "timer", { summary: summary({ status: "completed", wakeAt: 9e12 }), release: true });
    expect(await expiring("timer")).toEqual(new Set([false]));

    await store.post("mail", { id: "early", text: "hello", keepMs: 600_000 });
    expect(await expiring("mail")).toEqual(new Set([true]));
    await store.acquire("mail", claim("a"));
    await store.append("mail", write("a", 0, ["first"], { summary: summary({ status: "completed" }) }));
    expect(await expiring("mail")).toEqual(new Set([false]));
    await store.append("mail", write("a", 1, [], { consumed: 1, release: true }));
    expect(await expiring("mail")).toEqual(new Set([true]));
    await store.post("mail", { id: "late", text: "hello" });
    expect(await expiring("mail")).toEqual(new Set([false]));
  });

  it("spares a finished session while it is held, and for good once it runs again", async () => {
    const server = await serverForTest();
    const store = openStore({ url: server.url, retentionMs: 1 });
    await start(store, "s", { summary: summary({ status: "failed" }) });
    await setStatus(store, "later", "failed");
    await expect.poll(() => store.describe("later"), PATIENCE).toBeUndefined();

    await store.append("s", write("a", 1, ["again"], { summary: summary({ status: "paused" }), release: true }));
    expect(await journal(store, "s")).toEqual(["first", "again"]);
    for (const key of ["state", "journal"]) expect(await server.command("PTTL", `nonoka:{session:s}:${key}`)).toBe(-1);
  });
});
