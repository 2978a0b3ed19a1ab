import { defineAgent, event, externalTool, RefusedError, tool, workflow } from "@nonoka/core";
import { memoryStore, Runner, workflowTool } from "@nonoka/runtime";
import { byTurn, calls, replay, scriptedModel, testClock } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";

const paid = event("paid", z.object({ cents: z.number().refine((cents) => cents > 0) }));
const flow = (run, more = {}) => workflow({ name: "flow", run, ...more });

/** One session. `check` replays it, and fails if that has any effect. */
function desk(script = ["Dear Ann."]) {
  const effects = [];
  const clock = testClock();
  const runner = new Runner({ checkpoint: memoryStore(), clock, providers: [scriptedModel(script)] });
  const send = tool({
    name: "send",
    description: "",
    parameters: z.object({ text: z.string() }),
    run({ text }) {
      if (text === "bad") throw new RefusedError("No.");
      return effects.push(text);
    },
  });
  const sessions = async () => (await runner.listSessions()).sessions.map(({ id, length }) => [id, length]);
  return {
    runner,
    effects,
    send,
    gated: { ...send, name: "gated", needsApproval: { expiresIn: "1d" } },
    start: (agent, input?) => runner.runWorkflow(agent, input, { sessionId: "s" }),
    after: (duration, agent, id = "s") => clock.advance(duration) && runner.resume(agent, id),
    approve: (agent, { id }) => runner.resume(agent, "s", { decisions: { [id]: { type: "approve" } } }),
    async check(agent, sessionId = "s") {
      const before = [[...effects], await sessions()];
      const { report } = await replay({ runner, agent, sessionId });
      expect([effects, await sessions()]).toEqual(before);
      return report;
    },
  };
}
const SAME = /^No difference/;

describe("replay of a workflow", () => {
  it("gives the recorded results, events, timeouts and values at each stage of a run, and has no effect", async () => {
    const { runner, effects, send, start, after, check } = desk();
    const child = workflow({ name: "child", run() {} });
    const writer = defineAgent({ name: "writer", model: "scripted/demo" });
    const chase = flow(
      async (w, id) => {
        const stamp = `${id} ${w.now("now")} ${w.random("dice")} ${w.patched("new")}`;
        const letter = await w.agent("draft", writer, "Write.");
        await w.call("remind", send, { text: `${stamp} ${letter}` });
        const missed = await w.waitFor("first", paid, { timeout: "3d" });
        const payment = await w.waitFor("second", paid, { timeout: "3d" });
        const count = await w.step("book", () => effects.push("booked"));
        return [missed, payment, count, await w.start("child", child)];
      },
      { input: z.string() },
    );
    await start(chase, "7");
    expect(await check(chase)).toMatch(SAME);
    await after("3d", chase);
    expect(await check(chase)).toMatch(SAME);
    await runner.signal("s", paid, { cents: 64 });
    expect((await after("1h", chase)).data).toEqual([null, { cents: 64 }, 2, "s:child"]);
    expect(await check(chase)).toMatch(SAME);
  });

  it("gives each race its recorded winner, also among the items of a map", async () => {
    const { runner, send, start, after, check } = desk();
    const race = flow(async (w) => {
      const gate = {};
      const opened = new Promise((resolve) => Object.assign(gate, { resolve }));
      const slow = w.step("slow", () => opened.then(() => "slow"));
      const first = await Promise.race([slow, w.step("quick", () => "quick")]);
      await w.step("open", () => gate.resolve());
      const seen = [first];
      const item = async (w, id) => {
        const got = await Promise.race([w.sleep("late", "2d"), w.waitFor("paid", paid.for(id))]);
        await w.call("tell", send, { text: `${seen.push(id)} ${id} ${got?.cents}` });
      };
      await w.map("all", ["a", "b", "c"], (id) => id, item, { concurrency: 2 });
      return seen;
    });
    await start(race);
    for (const id of ["c", "a"]) await runner.signal("s", paid.for(id), { cents: 1 });
    expect((await after("2d", race)).data).toEqual(["quick", "c", "a", "b"]);
    expect(await check(race)).toMatch(SAME);
  });

  it("plays approvals, expiries, failures and undos", async () => {
    const { send, gated, start, after, approve, check } = desk();
    const host = externalTool({ name: "host", description: "", expiresIn: "2d" });
    const trip = (last) =>
      flow(async (w) => {
        await w.call("hold", gated, { text: "hold" }, { undo: () => ({ tool: send, args: { text: "release" } }) });
        const failures = [w.call("ask", last, { text: "ask" }), w.call("host", host, {})];
        const errors = await Promise.all(failures.map((call) => call.catch((error) => error)));
        await w.call("tell", send, {
          text: errors.map(({ status, effect, expired }) => [status, effect, expired]).join(),
        });
        await w.map("all", ["ok", "bad", "c", "d"], String, (w, text) => w.call("send", send, { text }), {
          concurrency: 1,
        });
      });
    const today = trip(gated);
    await approve(today, (await start(today)).pending[0]);
    expect(await after("2d", today)).toMatchObject({ status: "failed", final: true });
    expect(await check(today)).toMatch(SAME);
    expect(await check(trip({ ...gated, needsApproval: true }))).toMatch(/step "ask".*It expires.*It never expires/s);
    expect(await check(trip({ ...gated, needsApproval: false }))).toMatch(/step "ask".*needs approval.*It runs/s);
  });

  it("plays each round, a step that was tried again, and a child that lost a race", async () => {
    const { runner, gated, start, after, approve, check } = desk();
    let tries = 0;
    const child = workflow({
      name: "child",
      run: (w) => w.call("ask", gated, { text: `${w.random("r")}` }).then(() => w.sleep("long", "9d")),
    });
    const rounds = flow(
      async (w, round) => {
        await w.step("flaky", () => (tries++ === 0 ? Promise.reject(new RefusedError("Down.")) : round));
        if (round === 1) return w.continueWith(2);
        return Promise.race([w.call("child", workflowTool(child), {}), w.sleep("limit", "2d").then(() => "late")]);
      },
      { input: z.number() },
    );
    expect((await start(rounds, 1)).status).toBe("failed");
    expect(await check(rounds)).toMatch(SAME);
    await approve(rounds, (await runner.resume(rounds, "s")).pending[0]);
    expect((await after("2d", rounds)).data).toBe("late");
    expect(await check(rounds)).toMatch(SAME);
  });

  it("reports the first thing that today's code does otherwise", async () => {
    const { send, start, after, check } = desk();
    const version = ({ key = "a", was, text = "a", nap = "1d", before, result = 1, items = ["x"] } = {}) =>
      flow(async (w) => {
        await before?.(w);
        await w.call(key, send, { text }, { was });
        await w.map("all", items, String, (w) => w.sleep("nap", nap));
        return result;
      });
    const inserted = (w) => w.step("new", () => {}, { readOnly: true });
    await start(version());
    expect(await check(version({ items: ["x", "y"] }))).toMatch(/step "all\/y".*It is not made/s);
    expect(await check(version({ before: inserted }))).toMatch(/step "new".*It is not made.*It is made/s);
    await after("1d", version());

    expect(await check(version({ text: "b" }))).toMatch(/run 1, step "a" \(send\).*"text":"a".*"text":"b"/s);
    expect(await check(version({ nap: "2d" }))).toMatch(/step "all\/x\/nap".*86400000.*172800000/s);
    expect(await check(version({ result: 2 }))).toMatch(/how the run ends.*with: 1.*with: 2/s);
    expect(await check(version({ items: [] }))).toMatch(/step "all\/x\/nap".*The run completes/s);
    expect(await check(version({ key: "b" }))).toMatch(/step "b".*It is not made/s);
    expect(await check(version({ before: (w) => w.sleep("bad", "soon") }))).toMatch(/invalid_workflow.*"bad"/s);
    expect(await check(version({ key: "b", was: "a" }))).toMatch(SAME);
    expect(await check(version({ before: (w) => w.patched("new") && inserted(w) }))).toMatch(SAME);
  });

  it("plays a wait for one of several events, and the undo of a child that was still waiting", async () => {
    const { runner, send, start, after, check } = desk();
    const undo = () => ({ tool: send, args: { text: "release" } });
    const run = (w) => w.call("hold", send, { text: "hold" }, { undo }).then(() => w.sleep("long", "9d"));
    const child = workflowTool(workflow({ name: "child", run }));
    const either = flow(async (w) => {
      void w.call("child", child, {});
      const next = (key) => w.waitForAny(key, { one: paid.for(1), two: paid.for(2) }, { timeout: "1d" });
      return [await next("first"), await next("second")];
    });
    await start(either);
    await runner.signal("s", paid.for(2), { cents: 5 });
    await after("1h", either);
    expect((await after("1d", either)).data).toEqual([{ type: "two", data: { cents: 5 } }, null]);
    expect(await check(either)).toMatch(SAME);
  });

  it("sees steps that have changed places", async () => {
    const { send, start, check } = desk();
    const inOrder = (keys) =>
      flow(async (w) => {
        for (const text of keys) await w.call(text, send, { text });
      });
    await start(inOrder(["a", "b"]));
    expect(await check(inOrder(["b", "a"]))).toMatch(/step "a".*The code does not come to it/s);
  });

  it("binds a child by the rules of its parent, which gate none of the replay's own steps", async () => {
    const { runner, send, start, check } = desk();
    const child = workflow({ name: "child", run: (w) => w.call("a", send, { text: "a" }) });
    const parent = flow((w) => w.start("child", child), { approval: [{ tool: "*" }] });
    const [{ id }] = (await start(parent)).pending;
    await runner.resume(parent, "s", { decisions: { [id]: { type: "approve" } } });
    expect(await check(child, "s:child")).toMatch(SAME);
    expect((await runner.resume(child, "s:child")).status).toBe("paused");
    expect([await check(parent), await check(child, "s:child")]).toEqual(Array(2).fill(expect.stringMatching(SAME)));
  });
});

describe("replay of a chat", () => {
  it("plays the workflow of a workflowTool", async () => {
    const { runner, send, after, check } = desk(byTurn([calls(["flow", {}], ["flow", {}]), "Done."]));
    const chat = (text) => {
      const run = (w) => w.sleep("nap", "1d").then(() => w.call("a", send, { text: `${text} ${w.random("r")}` }));
      return defineAgent({ name: "chat", model: "scripted/demo", tools: [workflowTool(flow(run))] });
    };
    let result = await runner.runReact(chat("old"), "Go", { sessionId: "s" });
    expect(await check(chat("old"))).toMatch(SAME);
    while (result.status === "waiting") result = await after("1d", chat("old"));
    expect(result.data).toBe("Done.");
    expect(await check(chat("old"))).toMatch(SAME);
    expect(await check(chat("new"))).toMatch(/turn 1, call 1 \(flow\), step "a".*old.*new/s);
  });

  it("brings each message from the background at its turn, and starts no workflow", async () => {
    const { runner, check } = desk([calls(["flow", { n: 1 }], ["flow", { n: 2 }]), calls("finish"), "One.", "Two."]);
    const child = flow(() => "done", { input: z.object({ n: z.number() }) });
    async function finishOne() {
      const [{ id }] = (await runner.listSessions({ status: "waiting" })).sessions;
      await runner.resume(child, id);
    }
    const counter = {
      name: "counter",
      beforeTurn: ({ messages }) => ({
        feedback: `${messages.filter(({ source }) => source === "background").length} ended`,
      }),
    };
    const tools = [
      workflowTool(child, { background: true }),
      tool({ name: "finish", description: "", run: finishOne }),
    ];
    const chat = defineAgent({ name: "chat", model: "scripted/demo", tools, extensions: [counter] });
    await runner.runReact(chat, "Go", { sessionId: "s" });
    await finishOne();
    expect((await runner.resume(chat, "s")).data).toBe("Two.");
    expect(JSON.stringify((await runner.getSession("s")).messages)).toMatch(/1 ended.*One\..*2 ended/);
    expect(await check(chat)).toMatch(SAME);
  });
});
