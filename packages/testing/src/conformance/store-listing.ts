import assert from "node:assert/strict";
import type { CheckpointStore } from "@nonoka/core";
import { emptyUsage } from "@nonoka/core/internal";
import type { SessionQuery, SessionRow } from "@nonoka/core/store";
import {
  allPages,
  BAD_CURSORS,
  claim,
  expiry,
  ids,
  ODD_NAMES,
  type StoreChecks,
  same,
  start,
  summary,
  write,
} from "./store-fixtures.js";

const STATUSES = ["running", "paused", "waiting", "completed", "failed", "cancelled"] as const;

export const listingChecks: StoreChecks = {
  async "describes and lists a session only once it has records"(store) {
    await store.acquire("s", claim("a"));
    assert.equal(await store.describe("s"), undefined);
    same(await store.list({ limit: 10 }), { rows: [] });

    const usage = { ...emptyUsage(), inputTokens: 2 ** 50 + 1, costUsd: 0.1 + 0.2 };
    const full = summary({
      owner: "ann",
      tenant: "acme",
      forkedFrom: "parent",
      wakeAt: 4_000_000_000_000,
      status: "failed",
      reason: "max_turns",
      title: '退款 "7"\n',
      usage,
      pending: 2,
    });
    await store.append("s", write("a", 0, ["x", "y"], { summary: full }));
    const row = { ...full, id: "s", length: 2, lease: { token: "a", holder: "holder of a" } };
    same(await store.describe("s"), row);
    same(await store.list({ limit: 10 }), { rows: [row] });
  },

  async "keeps the length exact through appends that have no summary"(store) {
    await start(store, "s");
    await store.append("s", write("a", 1, ["b", "c"], { release: true }));
    const row = { ...summary(), id: "s", length: 3 };
    same(await store.describe("s"), row);
    same(await store.list({ limit: 10 }), { rows: [row] });
  },

  async "replaces the whole summary, and lists the session under its new status alone"(store) {
    await start(store, "s", {
      summary: summary({ owner: "ann", tenant: "acme", status: "failed", reason: "error", wakeAt: 7 }),
    });
    for (const [i, status] of (["running", "running", "paused", "running", "completed"] as const).entries()) {
      const next = summary({ owner: "ann", tenant: "acme", status, pending: i });
      await store.append("s", write("a", i + 1, ["x"], { summary: next }));
      const row = { ...next, id: "s", length: i + 2, lease: { token: "a", holder: "holder of a" } };
      for (const query of queries([undefined, "support"], [undefined, "ann"], [undefined, "acme"])) {
        same(await listAll(store, query), (query.status ?? status) === status ? [row] : []);
      }
    }
  },

  async "lists a session whose lease has expired without the lease"(store) {
    await start(store, "s", { ttlMs: 1 });
    await expiry(store, "s");
    same(await store.list({ status: "running", limit: 10 }), { rows: [{ ...summary(), id: "s", length: 1 }] });
  },

  async "lists newest first under every combination of filters"(store) {
    const sessions = Array.from({ length: 120 }, (_, i) => ({
      id: `s${i}`,
      // Out of order, and with different numbers of digits.
      createdAt: ((i * 37) % 120) ** 3,
      status: STATUSES[(i % 11) % STATUSES.length] ?? "running",
      agent: i % 2 ? "support" : "deploy",
      owner: [undefined, "ann", "bob"][i % 3],
      tenant: [undefined, "acme", "acme", "globex"][(i % 7) % 4],
    }));
    for (const { id, ...fields } of sessions) await start(store, id, { summary: summary(fields), release: true });
    sessions.sort((a, b) => b.createdAt - a.createdAt);

    for (const query of queries(
      [undefined, "support", "nobody"],
      [undefined, "ann", "nobody"],
      [undefined, "acme", "nobody"],
    )) {
      const expected = sessions.filter((session) =>
        (["status", "agent", "owner", "tenant"] as const).every(
          (key) => query[key] === undefined || query[key] === session[key],
        ),
      );
      same(ids(await listAll(store, query)), ids(expected), `Wrong rows for ${JSON.stringify(query)}.`);
    }
  },

  async "matches agents, owners and tenants exactly"(store) {
    const names = [...ODD_NAMES, "undefined"];
    await start(store, "ownerless");
    await start(store, "blank", { summary: summary({ owner: "", tenant: "" }) });
    for (const name of names)
      await start(store, name, { summary: summary({ agent: name, owner: name, tenant: name }) });
    for (const filter of [{ owner: "" }, { tenant: "" }])
      same(ids(await listAll(store, { ...filter, limit: 5 })), ["blank"]);
    for (const name of names) {
      for (const filter of [
        { agent: name },
        { owner: name },
        { tenant: name },
        { agent: name, owner: name, tenant: name },
      ]) {
        same(ids(await listAll(store, { ...filter, limit: 5 })), [name]);
      }
    }
  },

  async "pages through sessions created in the same millisecond"(store) {
    for (const [i, id] of ODD_NAMES.entries())
      await start(store, id, { summary: summary({ status: STATUSES[i % STATUSES.length] }) });
    for (const limit of [1, 4, ODD_NAMES.length])
      same(ids(await listAll(store, { limit })).sort(), ODD_NAMES.toSorted());
  },

  async "keeps its place while sessions are added, changed and deleted"(store) {
    for (const n of [1, 2, 3, 4, 5]) await start(store, `s${n}`, { summary: summary({ createdAt: n }) });
    const { rows, cursor } = await store.list({ limit: 2 });
    same(ids(rows), ["s5", "s4"]);
    await store.delete("s4", "a");
    for (const n of [6, 7]) await start(store, `s${n}`, { summary: summary({ createdAt: n }) });
    await store.append("s2", write("a", 1, ["x"], { summary: summary({ createdAt: 2, status: "paused" }) }));
    same(ids(await listAll(store, { limit: 2, cursor })), ["s3", "s2", "s1"]);
  },

  async "refuses a cursor that it did not issue"(store) {
    await start(store, "s");
    for (const cursor of BAD_CURSORS) {
      await assert.rejects(async () => store.list({ limit: 10, cursor }), { code: "invalid_argument" });
    }
  },
};

type Choices = (string | undefined)[];

function queries(agents: Choices, owners: Choices, tenants: Choices): SessionQuery[] {
  return [undefined, ...STATUSES].flatMap((status) =>
    agents.flatMap((agent) =>
      owners.flatMap((owner) => tenants.map((tenant) => ({ status, agent, owner, tenant, limit: 7 }))),
    ),
  );
}

function listAll(store: CheckpointStore, query: SessionQuery): Promise<SessionRow[]> {
  return allPages(query, (page) => store.list(page));
}
