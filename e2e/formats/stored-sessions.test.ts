// Sessions stored by a released version open, whole, in every later one, and go on to their end with no effect repeated.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Runner } from "@nonoka/runtime";
import { replay } from "@nonoka/testing";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { hasRedis } from "../../packages/store-redis/test/redis-server.js";
import { restorers } from "./restore.js";
import { OWNER, openSession, scenarios } from "./scenarios/index.mjs";
import { createWorld, decide } from "./scenarios/world.mjs";
import { showListing, showPending, showRecords, showSession } from "./shown.mjs";
import { storesAt } from "./stores.mjs";

const FIXTURES = join(import.meta.dirname, "fixtures");
const MAX_ANSWERS = 5;

const readJson = (fixture, file) => JSON.parse(readFileSync(join(FIXTURES, fixture, file), "utf8"));

for (const fixture of readdirSync(FIXTURES)) {
  describe(`${fixture} in SQLite`, () => testFixture(fixture, "sqlite"));
  describe.skipIf(!hasRedis)(`${fixture} in Redis`, () => testFixture(fixture, "redis"));
}

function testFixture(fixture, store) {
  const { ledgers, listing, sessions, memories } = readJson(fixture, `${store}.json`);
  const ids = Object.keys(ledgers);
  let place: object;

  async function restore() {
    const copy = await restorers[store](join(FIXTURES, fixture));
    place = copy.place;
    return copy.remove;
  }
  function openRunner() {
    const runner = new Runner(storesAt(place));
    onTestFinished(() => runner.close());
    return runner;
  }
  function open(id) {
    const session = openSession(id, createWorld(ledgers[id]), storesAt(place));
    onTestFinished(() => session.runner.close());
    return session;
  }

  // With toMatchObject, a later version may show more fields, but not more or fewer items.
  describe("as it was stored", () => {
    beforeAll(restore);

    it("lists its sessions", async () => {
      expect(await showListing(openRunner(), OWNER)).toEqual(listing);
    });

    it("lists and finds its memories", async () => {
      const { memory } = openRunner();
      expect((await memory.list(OWNER)).entries).toMatchObject(memories);
      for (const query of ["green", "绿茶"]) expect(await memory.search(OWNER, query)).toMatchObject([{ id: "tea" }]);
    });

    it.each(Object.keys(sessions))("shows %s", async (id) => {
      const runner = openRunner();
      const { status, usage, pending, records } = sessions[id];
      expect(await showSession(runner, id)).toMatchObject(sessions[id]);

      // Without its messages, a session is loaded from its snapshot, if it has one.
      const brief = await runner.getSession(id, { messages: false });
      expect({ ...brief, pending: brief.pending.map(showPending) }).toMatchObject({ status, usage, pending });

      const middle = Math.floor(records.length / 2);
      expect(await showRecords(runner, id, middle)).toEqual(records.slice(middle + 1));
    });

    it.each(ids.filter((id) => scenarios[id].replays))("replays %s", async (id) => {
      const { runner, agent } = open(id);
      const { matches, report } = await replay({ runner, agent, sessionId: id });
      expect(matches, report).toBe(true);
    });
  });

  describe("going on", () => {
    beforeAll(restore);

    it.each(ids)("takes %s to its end, with each effect once", async (id) => {
      const { ends = "completed", asks, effects, runsNothing, plan } = scenarios[id];
      const session = open(id);
      const { world, model } = session;
      const { result, asked } = await finish(session);

      expect(world.effects().map(({ item }) => item)).toEqual(effects);
      expectStableKeys(world, sessions[id].pending);
      expect(result.status).toBe(ends);
      if (ends === "completed" && !plan) expect(result.data).toBe("Done.");
      if (ends === "failed") expect(result.termination.reason).toBe(sessions[id].termination);
      if (asks) expect(asked).toEqual(asks);
      if (runsNothing) expect([model.requests, world.ledger]).toEqual([[], ledgers[id]]);

      // The journal now has the records of two versions. Another Runner reads it, with the old part unchanged.
      const { messages, records } = sessions[id];
      const after = await showSession(openRunner(), id);
      expect(after).toMatchObject({ status: ends, pending: [] });
      expect(after.messages.slice(0, messages.length)).toMatchObject(messages);
      expect(after.records.slice(0, records.length)).toEqual(records);
    });
  });
}

/** Goes on with a session, and answers whatever it asks until it ends. */
async function finish(session) {
  const { goOn = ({ resume }) => resume(), laterFaults = {} } = scenarios[session.id];
  session.world.faults = laterFaults;
  const asked = [];
  let result = await goOn(session);
  while (result.status === "paused" && result.pending.length > 0 && asked.length < MAX_ANSWERS) {
    const [call] = result.pending;
    asked.push(`${call.kind} ${call.tool}`);
    result = await session.answer(result, await decide(session.world, call));
  }
  return { result, asked };
}

/** Each effect has a key of its own, which every request for it carried, and which the release showed if it paused. */
function expectStableKeys(world, storedPending) {
  const keyOf = Object.fromEntries(world.effects().map(({ item, key }) => [item, key]));
  const keys = Object.values(keyOf);
  expect([...new Set(keys)]).toEqual(keys);
  for (const { item, key } of world.requests()) expect(key, `The key for ${item}`).toBe(keyOf[item]);
  for (const { idempotencyKey } of storedPending) expect(keys).toContain(idempotencyKey);
}
