import { NonokaError } from "@nonoka/core";
import { memoryStore } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { framesOf, setUp, TOKEN } from "../../test/fixtures.js";

const LONG = { maxTurns: null, maxSteps: null, loopDetection: false };
const turns = (count: number) => {
  let turn = 0;
  return () => (++turn < count ? calls("lookup") : "That is all.");
};

function countingStore() {
  const store = memoryStore();
  const seen = { records: 0, isDown: false };
  const read = store.read.bind(store);
  store.read = async (...args) => {
    if (seen.isDown) throw new NonokaError("store_unavailable", "The store is down.");
    const page = await read(...args);
    seen.records += page.records.length;
    return page;
  };
  return { store, seen };
}

describe("sessions", () => {
  it("lists by status and by page, and shows messages only when asked", async () => {
    const { start, get, post } = await setUp();
    for (const sessionId of ["a", "b", "c"]) await start({ sessionId, wait: true });
    await post("/sessions/b/cancel");
    const first = (await get("/sessions?status=paused&agent=support&limit=1")).body;
    const second = (await get(`/sessions?status=paused&agent=support&cursor=${encodeURIComponent(first.cursor)}`)).body;
    expect([first, second].map(({ sessions }) => sessions.map(({ id }) => id))).toEqual([["c"], ["a"]]);
    expect((await get("/sessions/a")).body).not.toHaveProperty("messages");
    expect((await get("/sessions/a?messages=true")).body.messages[0].content).toBe("Refund me");
  });

  it("forks, traces and deletes, whatever characters the id has", async () => {
    const { start, get, post, remove } = await setUp({ replies: ["Hi."] });
    const sessionId = "订单/7 %41?";
    const path = `/sessions/${encodeURIComponent(sessionId)}`;
    await start({ sessionId, wait: true });
    const copy = (await post(`${path}/fork`)).body.sessionId;
    expect((await get(`${path}/trace`)).body.sessionId).toBe(sessionId);
    expect([(await remove(path)).status, (await get(path)).status]).toEqual([204, 404]);
    expect((await get(`/sessions/${copy}`)).body.answer).toBe("Hi.");
  });

  it("pages through a 5,000-turn session either way, reading little of it", async () => {
    const { store, seen } = countingStore();
    const { runner, agent, get } = await setUp({ store, replies: turns(5000), agent: LONG });
    await runner.runReact(agent, "Go", { sessionId: "s" });
    const page = async (query) => (await get(`/sessions/s/records?limit=3&${query}`)).body;
    const seqs = async (query) => (await page(query)).records.map(({ seq }) => seq);
    seen.records = 0;

    const { session, records } = await page("before=end");
    expect(session.length).toBeGreaterThan(10_000);
    expect(records.at(-1)).toMatchObject({ type: "run_ended", seq: session.length - 1 });
    expect(seen.records).toBe(3);
    expect([await seqs(""), await seqs("after=2"), await seqs("before=9"), await seqs("before=2")]).toEqual([
      [0, 1, 2],
      [3, 4, 5],
      [6, 7, 8],
      [0, 1],
    ]);
    expect([await seqs("before=0"), await seqs(`after=${session.length}`)]).toEqual([[], []]);
    expect(seen.records).toBeLessThan(2500);
  });
});

describe("the event stream", () => {
  it("gives a client that keeps dropping every committed event once, while the run goes on", async () => {
    let step = () => {};
    const replies = async ({ messages }) => {
      await new Promise((resolve) => {
        step = resolve;
      });
      return messages.length < 12 ? calls("lookup") : "That is all of it.";
    };
    const { start, raw, get } = await setUp({ replies, agent: LONG });
    const property = fc.asyncProperty(fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 1 }), async (drops) => {
      const { sessionId } = (await start()).body;
      const received = [];
      for (let connection = 0; ; connection++) {
        const headers = received.length ? { "Last-Event-ID": received.at(-1).id } : {};
        step();
        const response = await raw(`/sessions/${sessionId}/events`, { headers });
        if (response.status === 204) break;
        const keepGoing = setInterval(() => step(), 2);
        let left = drops[connection % drops.length];
        for await (const frame of framesOf(response)) {
          if (frame.id !== undefined && received.push(frame) && --left === 0) break;
        }
        clearInterval(keepGoing);
      }
      const { records, session } = (await get(`/sessions/${sessionId}/records`)).body;
      expect(session.status).toBe("completed");
      expect(received.map(({ data }) => data)).toEqual(records);
      expect(received.map(({ id }) => Number(id))).toEqual(records.map(({ seq }) => seq));
    });
    await fc.assert(property, { seed: 6, numRuns: 12 });
  });

  it("sends keep-alives while nothing happens, and deltas with no id", async () => {
    const { start, raw, release } = await setUp({ replies: [calls("hold"), "All done."], keepAliveMs: 5 });
    await start({ sessionId: "s" });
    const frames = [];
    for await (const frame of framesOf(await raw("/sessions/s/events"))) {
      frames.push(frame);
      if (frames.filter(({ comment }) => comment).length === 4) release();
    }
    const deltas = frames.filter(({ data }) => data?.type === "text_delta");
    expect(deltas.map(({ id, data }) => [id, data.text])).toEqual([
      [undefined, "All "],
      [undefined, "done."],
    ]);
  });

  it("reads no further ahead than a slow client", async () => {
    const { store, seen } = countingStore();
    const { runner, agent, server, get } = await setUp({ store, replies: turns(1000), agent: LONG });
    await runner.runReact(agent, "Go", { sessionId: "s" });
    seen.records = 0;
    const request = new Request("http://127.0.0.1/sessions/s/events", {
      headers: { authorization: `Bearer ${TOKEN}` },
    });
    const frames = framesOf(await server.fetch(request));
    for (let count = 0; count < 10; count++) await frames.next();
    for (let count = 0; count < 10; count++) await get("/agents");
    expect(seen.records).toBeLessThanOrEqual(500);
    for await (const _ of frames);
    expect(seen.records).toBeGreaterThan(2900);
  });

  it("says why it ends when the store fails, and ends when the server closes", async () => {
    const { store, seen } = countingStore();
    const { start, raw, listener } = await setUp({ store });
    await start({ sessionId: "s", wait: true });
    async function lastFrame(afterFirstRecord) {
      let last = {};
      for await (last of framesOf(await raw("/sessions/s/events?until=never"))) if (last.id === "0") afterFirstRecord();
      return last;
    }
    const failure = await lastFrame(() => Object.assign(seen, { isDown: true }));
    expect(failure).toMatchObject({ name: "failure", data: { error: { code: "store_unavailable" } } });
    seen.isDown = false;
    expect((await lastFrame(() => listener.close())).name).toBeUndefined();
  });
});
