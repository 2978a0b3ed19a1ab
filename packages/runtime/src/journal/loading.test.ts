import { memoryStore } from "@nonoka/runtime";
import { byTurn, calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { agentWith, failingAt, lastSeen, setUp, spy } from "../../test/kit.js";
import { flowOf, inTime, paid, S } from "../../test/workflows.js";

describe("a journal that has lost records", () => {
  it.each([
    ["its last", (seq) => seq >= 4],
    ["one in the middle", (seq) => seq === 4],
    ["all", () => true],
  ])("is refused by every reader, and can be deleted: %s", async (_, isLost) => {
    const log = [];
    const agent = agentWith({ tools: [spy("pay", log)] });
    const script = byTurn([calls("pay"), "Done."]);
    const { store, runner: first } = setUp(script);
    await first.runReact(agent, "Go", { sessionId: "s", requestId: "r" });
    const read = (...args) =>
      store
        .read(...args)
        .then((page) => ({ ...page, records: page.records.filter((line) => !isLost(JSON.parse(line).seq)) }));
    const { runner } = setUp(script, { checkpoint: { ...store, read } });

    for (const attempt of [
      () => runner.runReact(agent, "Go", { sessionId: "s", requestId: "r" }),
      () => runner.resume(agent, "s"),
      () => runner.getSession("s"),
      () => runner.getTrace("s"),
      () => runner.fork("s"),
    ])
      await expect(attempt()).rejects.toMatchObject({ code: "store_corrupt" });

    expect([log.length, await runner.deleteSession("s")]).toEqual([1, true]);
  });
});

describe("a long chat", () => {
  const agent = agentWith();
  const say = (runner, text) => runner.runReact(agent, text, { sessionId: "s" });
  const texts = ({ requests }) =>
    requests
      .at(-1)
      .messages.filter(({ role }) => role === "user")
      .map(({ content }) => content);

  async function chat(store = memoryStore(), word = "old") {
    const read = [];
    const counting = {
      ...store,
      async read(...args) {
        const page = await store.read(...args);
        read.push(...page.records);
        return page;
      },
    };
    const kit = setUp(() => "Yes.", { checkpoint: counting });
    for (let n = 0; n < 30; n++) await say(kit.runner, `${word} ${n}`);
    read.length = 0;
    return { ...kit, store, read };
  }

  it("is not read again for its next prompt, apart from what another process has added", async () => {
    const { runner, store, model, read } = await chat();
    await say(setUp(() => "Yes.", { checkpoint: store }).runner, "elsewhere");

    await say(runner, "here");

    expect([texts(model).slice(-3), texts(model).length]).toEqual([["old 29", "elsewhere", "here"], 32]);
    expect(read.length).toBeLessThan(10);
  });

  it("is not taken for a new session of the same id and length", async () => {
    const { runner, store, model } = await chat();
    await setUp([], { checkpoint: store }).runner.deleteSession("s");
    await chat(store, "new");

    await say(runner, "here");

    expect(texts(model).join()).not.toContain("old");
  });

  it("keeps nothing that a failed write did not store", async () => {
    const store = memoryStore();
    let current = store;
    const { runner, model } = await chat({ ...store, append: (...args) => current.append(...args) });
    current = failingAt(store, () => true);
    await expect(say(runner, "lost")).rejects.toMatchObject({ code: "store_read_only" });
    current = store;

    await say(runner, "here");

    expect([texts(model).slice(-2), lastSeen(model)]).toEqual([["old 29", "here"], "here"]);
  });
});

it.each(["the same Runner", "a new Runner"])("spaces snapshots out when %s takes each wake", async (who) => {
  const store = memoryStore();
  const written = { records: 0, snapshots: 0 };
  const append = (id, write) => {
    written.records += write.records.join("").length;
    written.snapshots += write.snapshot?.length ?? 0;
    return store.append(id, write);
  };
  const { runner, clock, again } = inTime({ checkpoint: { ...store, append } });
  const loop = flowOf((w, round) => w.sleep("nap", "1m").then(() => w.continueWith(round + 1)), { input: z.int() });
  await runner.runWorkflow(loop, 0, S);
  for (let cents = 0; cents < 1000; cents++) await runner.signal("s", paid, { cents });

  for (let round = 0; round < 50; round++) {
    clock.advance("1m");
    await (who === "a new Runner" ? again() : runner).resume(loop, "s");
  }

  expect(await runner.getSession("s")).toMatchObject({ input: 50 });
  expect(written.snapshots).toBeGreaterThan(0);
  expect(written.snapshots).toBeLessThan(2 * written.records);
});
