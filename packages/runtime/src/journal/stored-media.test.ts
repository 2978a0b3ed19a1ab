import { buffer } from "node:stream/consumers";
import { file, image, plan, ref } from "@nonoka/core";
import { byTurn, calls } from "@nonoka/testing";
import { describe, expect, it, vi } from "vitest";
import { agentWith, decideAll, failingAt, READ_ONLY, recordsOf, setUp, spy } from "../../test/kit.js";
import { memoryStore } from "../index.js";

const bytesOf = (fill, size = 300_000) => Buffer.alloc(size, fill);
const picture = (fill, size) => image({ data: bytesOf(fill, size), mediaType: "image/png" });
const shot = (size) => spy("shot", [], { ...READ_ONLY, run: ({ fill }) => picture(fill, size) });
const shots = (...fills) => byTurn([...fills.map((fill) => calls("shot", { fill })), "Done."]);
const mediaIn = (messages) =>
  messages.flatMap(({ content }) => (Array.isArray(content) ? content.filter((part) => part.mediaType) : []));
/** What each image or file in a request is filled with. */
const fillsIn = ({ messages }) =>
  mediaIn(messages)
    .map(({ data }) => atob(data.slice(0, 4))[0])
    .join("");
const ALL = { count: 10_000, bytes: Infinity };

describe("a large image", () => {
  it("is in no record, and reaches the model whole, also in another process", async () => {
    const agent = agentWith({ tools: [shot(), spy("pay", [], { needsApproval: true })] });
    const script = byTurn([calls("shot", { fill: "b" }), calls("pay"), "Done."]);
    const { runner, store } = setUp(script);
    const paused = await runner.runReact(agent, [picture("a"), picture("s", 100)], { sessionId: "s" });
    const later = setUp(script, { checkpoint: store });
    await later.runner.resume(agent, "s", decideAll(paused));

    expect(mediaIn(later.model.requests[0].messages)).toEqual([picture("a"), picture("s", 100), picture("b")]);
    expect((await store.read("s", 0, ALL)).records.join().length).toBeLessThan(10_000);
    const [first, small, second] = mediaIn((await runner.getSession("s")).messages);
    expect([first.data, first.stored.bytes, small]).toEqual([undefined, 300_000, picture("s", 100)]);
    expect((await buffer(await runner.readMedia("s", second.stored.id))).equals(bytesOf("b"))).toBe(true);
  });

  it("is read from the store once in a run, and not at all to show, trace or cancel the session", async () => {
    const { runner, store } = setUp(shots("a", "b", "c"));
    const readBlob = vi.spyOn(store, "readBlob");
    await runner.runReact(agentWith({ tools: [shot(20_000)] }), "Go", { sessionId: "s" });
    await Promise.all([runner.getSession("s"), runner.getTrace("s"), runner.cancel("s"), recordsOf(runner, "s")]);
    expect(readBlob).toHaveBeenCalledTimes(3);
  });

  it("comes whole to callTool, hooks, extensions, plan steps and a plan's result", async () => {
    const seen = {};
    const keep = (where, value) => void Object.assign(seen, { [where]: value });
    const inner = shot();
    async function callShot(_, ctx) {
      keep("callTool", await ctx.callTool(inner, { fill: "a" }));
      return seen.callTool;
    }
    const outer = spy("outer", [], { run: callShot });
    const extensions = [{ name: "e", afterToolBatch: ({ calls }) => keep("extension", calls[0].result) }];
    const hooks = { onToolEnd: ({ tool, result }) => tool === "shot" && keep("hook", result) };
    const next = spy("next", [], { run: ({ given }) => keep("step", given) });
    const agent = agentWith({ tools: [inner, outer, next], extensions });
    const { runner } = setUp([calls("outer"), "Done."], { hooks });
    await runner.runReact(agent, "Go");
    const steps = plan("p")
      .step("a", inner, { fill: "a" })
      .step("b", next, { given: ref("a") });
    seen.plan = (await runner.runPlan(agent, steps.build())).data.a;

    for (const where of ["callTool", "extension", "hook", "step", "plan"])
      expect(seen[where], where).toEqual(picture("a"));
  });

  it("keeps a step from running without it, if the step refers to too many", async () => {
    const log = [];
    const [big, upload] = [shot(17_000_000), spy("upload", log)];
    const steps = plan("p").step("a", big, { fill: "a" }).step("b", big, { fill: "b" });
    const both = steps
      .step("after", upload, {}, { dependsOn: ["a", "b"] })
      .step("c", upload, { all: [ref("a"), ref("b")] });
    const { termination } = await setUp([]).runner.runPlan(
      agentWith({ tools: [big, upload], maxConcurrency: 1 }),
      both.build(),
    );
    expect([termination.step, termination.message, log]).toEqual([
      "c",
      expect.stringContaining("over 32 MB"),
      ["upload"],
    ]);
  });

  it("is only its own session's, whatever a prompt claims", async () => {
    const { runner, model } = setUp(() => "Seen.");
    await runner.runReact(agentWith(), [picture("a")], { sessionId: "ann's", owner: "ann" });
    const [{ stored }] = mediaIn((await runner.getSession("ann's")).messages);
    await runner.runReact(agentWith(), [{ ...picture("b", 10), stored }], { sessionId: "bob's", owner: "bob" });

    expect(mediaIn(model.requests[1].messages)).toEqual([picture("b", 10)]);
    await expect(runner.readMedia("bob's", stored.id)).rejects.toMatchObject({ code: "media_not_found" });
    await expect(runner.readMedia("ann's", stored.id, { owner: "bob" })).rejects.toMatchObject({
      code: "session_not_found",
    });
  });

  it("fails the run, and is not sent in part, if the store has lost a piece of it", async () => {
    const store = memoryStore();
    const readBlob = async (id, key) => (key.endsWith(".1") ? undefined : store.readBlob(id, key));
    const { runner, model } = setUp(["Seen."], { checkpoint: { ...store, readBlob } });
    const { termination } = await runner.runReact(agentWith(), [picture("a")]);
    expect([termination.message, model.requests]).toEqual([expect.stringContaining("has lost the image"), []]);
  });

  it("is read out of its record if format 1 stored it, and goes to a fork as any other", async () => {
    const store = memoryStore();
    const { runner, model } = setUp(() => "Seen.", { checkpoint: store });
    await runner.runReact(agentWith(), [picture("s", 10)], { sessionId: "new" });
    const records = (await store.read("new", 0, ALL)).records.map((line) =>
      line.replace('"format":2', '"format":1').replace(picture("s", 10).data, picture("a").data),
    );
    await store.acquire("old", { token: "t", holder: "", ttlMs: 1000 });
    const summary = await store.describe("new");
    await store.append("old", { token: "t", ttlMs: 1000, seq: 0, records, sync: true, summary, release: true });

    const [{ stored }] = mediaIn((await runner.getSession("old")).messages);
    expect((await buffer(await runner.readMedia("old", stored.id))).equals(bytesOf("a"))).toBe(true);
    for (const sessionId of [await runner.fork("old"), "old"]) {
      await runner.runReact(agentWith(), "Again", { sessionId });
      expect(mediaIn(model.requests.at(-1).messages)).toEqual([picture("a")]);
    }
  });
});

describe("maxMediaBytes", () => {
  const limited = agentWith({ tools: [shot(20_000)], maxTurns: null, runtimeLimits: { maxMediaBytes: 100_000 } });

  it("leaves out the oldest results in big steps, keeps the prompt's, and loses none from the session", async () => {
    const { runner, model } = setUp(shots(..."abcdefgh"));
    const prompt = [file({ data: bytesOf("P", 9000), mediaType: "application/pdf" })];
    await runner.runReact(limited, prompt, { sessionId: "s" });
    expect(model.requests.map(fillsIn)).toEqual(["P", "Pa", "Pab", "Pabc", "Pabcd", "Pde", "Pdef", "Pdefg", "Pgh"]);
    expect(mediaIn((await runner.getSession("s")).messages)).toHaveLength(9);
  });

  it("leaves out earlier prompts' media, and unread results, only as far as it must", async () => {
    const batch = calls(..."abcdef".split("").map((fill) => ["shot", { fill }]));
    const { runner, model, warnings } = setUp(["One.", "Two.", batch, "Three."]);
    for (const prompt of [[picture("X", 60_000)], [picture("Y", 120_000)], "Go"])
      await runner.runReact(limited, prompt, { sessionId: "s" });
    expect(model.requests.map(fillsIn)).toEqual(["X", "Y", "Y", "bcdef"]);
    expect(JSON.stringify(model.requests[3].messages).match(/have not seen/g)).toHaveLength(1);
    expect(warnings).toEqual([expect.stringContaining("maxMediaBytes")]);
  });
});

describe("a large fork", () => {
  const agent = agentWith({ tools: [shot(1_000_000)] });

  async function original() {
    const made = setUp(shots(..."abcde"));
    await made.runner.runReact(agent, "Go", { sessionId: "s", owner: "ann" });
    return made;
  }

  it("is copied in several commits, and outlasts its original", async () => {
    const { runner, store, model } = await original();
    const append = vi.spyOn(store, "append");
    const sessionId = await runner.fork("s");
    expect(append.mock.calls.length).toBeGreaterThan(1);
    await runner.deleteSession("s");
    await runner.runReact(agent, "Again", { sessionId });
    expect(fillsIn(model.requests.at(-1))).toMatch(/^abcde/);
  });

  it("leaves nothing if it fails, and nothing that can be run or forked if its process dies", async () => {
    const { runner, store } = await original();
    const failing = () => failingAt(store, ({ type }) => type === "session_forked");
    await expect(setUp([], { checkpoint: failing() }).runner.fork("s", { sessionId: "f" })).rejects.toThrow();
    expect(await runner.describeSession("f")).toBeUndefined();

    const dying = { ...failing(), delete: () => Promise.reject(new Error("Dead.")) };
    await expect(setUp([], { checkpoint: dying }).runner.fork("s", { sessionId: "f" })).rejects.toThrow();
    expect(await runner.describeSession("f")).toMatchObject({ status: "failed", owner: "ann" });
    for (const use of [
      () => runner.resume(agent, "f"),
      () => runner.runReact(agent, "Hi", { sessionId: "f" }),
      () => runner.fork("f"),
      () => runner.getSession("f"),
    ])
      await expect(use()).rejects.toMatchObject({ code: "fork_incomplete" });
    expect(await runner.deleteSession("f")).toBe(true);
  });
});
