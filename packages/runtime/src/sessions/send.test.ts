import { image, textOf, workflow } from "@nonoka/core";
import { askUser } from "@nonoka/extensions";
import { agentTool, memoryStore, workflowTool } from "@nonoka/runtime";
import { calls, fails, replay, testClock } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { agentWith, decideAll, gate, interrupt, isResult, READ_ONLY, setUp, spy } from "../../test/kit.js";

const S = { sessionId: "s" };
const STORE_ONLY = { suspend: AbortSignal.abort() };
const seen = (model) => model.requests.at(-1).messages.map(textOf).filter(Boolean);
const echo = ({ messages }) => `re ${textOf(messages.at(-1))}`;

/** An agent whose first reply calls a tool that runs until `release` opens. */
function busyAgent(options = {}) {
  const [started, release] = [gate(), gate()];
  const hold = spy("hold", [], { run: () => started.open() ?? release.then(() => "held") });
  const script = (request) => (request.messages.length === 1 ? calls("hold") : echo(request));
  return { agent: agentWith({ tools: [hold], ...options }), script, started, release };
}

describe("a message", () => {
  it("starts a run if none is under way, in a session that it makes for its owner", async () => {
    const { runner } = setUp(echo);
    const sent = await runner.send(agentWith(), "s", "Hi", { owner: "ann" });
    expect([sent, (await sent.result()).data]).toEqual([{ sessionId: "s", duplicate: false }, "re Hi"]);
    expect(await runner.describeSession("s")).toMatchObject({ owner: "ann", title: "Hi" });
    await expect(runner.send(agentWith(), "s", "Hi", { owner: "bob" })).rejects.toMatchObject({
      code: "session_not_found",
    });
  });

  it("does so with nobody waiting, and a resume meanwhile gets that run's result", async () => {
    const { agent, script, started, release } = busyAgent();
    const { runner } = setUp(script);
    await runner.send(agent, "s", "Hi");
    await started;
    const joining = runner.resume(agent, "s");
    release.open();
    expect((await joining).data).toBe("re held");
  });

  it("from another process is seen at the next turn, or starts a run of its own after this one", async () => {
    const { agent, script, started, release } = busyAgent();
    const { runner, store } = setUp(script);
    const other = setUp(script, { checkpoint: store });
    const running = runner.runReact(agent, "Go", S);
    await started;
    const sends = [["A", "after_run"], ["B"], ["C", "after_run"], ["D"]].map(([text, when]) =>
      other.runner.send(agent, "s", text, { when }),
    );
    const [sent] = await Promise.all(sends);
    release.open();
    expect([(await running).data, (await sent.result()).data]).toEqual(["re D", "re C"]);
    expect(seen(other.model)).toEqual(["Go", "held", "B", "D", "re D", "A", "re A", "C"]);
    expect((await replay({ runner, agent, ...S })).matches).toBe(true);
  });

  it.each(["completes", "fails", "is cancelled"])("starts the next run if this one %s first", async (how) => {
    const [asked, release] = [gate(), gate()];
    const { runner } = setUp([
      () => asked.open() ?? release.then(() => (how === "fails" ? fails("down", "auth") : "One.")),
      echo,
    ]);
    const running = runner.runReact(agentWith(), "Go", S);
    await asked;
    const sent = await runner.send(agentWith(), "s", "More");
    if (how === "is cancelled") await runner.cancel("s");
    else release.open();
    await running;
    expect((await sent.result()).data).toBe("re More");
  });

  it("gets a run of its own from a resume, after one that has used up its turns", async () => {
    const look = spy("look", [], { run: () => runner.send(agent, "s", "More", STORE_ONLY) });
    const agent = agentWith({ tools: [look], maxTurns: 1 });
    const { runner } = setUp([calls("look"), echo]);
    expect((await runner.runReact(agent, "Go", S)).termination.reason).toBe("max_turns");
    expect((await runner.resume(agent, "s")).data).toBe("re More");
  });

  it("waits behind an approval, and cancels nothing", async () => {
    const log = [];
    const agent = agentWith({ tools: [spy("refund", log, { needsApproval: true })] });
    const { runner, model } = setUp([calls("refund"), echo]);
    const paused = await runner.runReact(agent, "Go", S);
    expect((await (await runner.send(agent, "s", "Any news?")).result()).pending).toEqual(paused.pending);
    expect((await runner.describeSession("s")).keptMessages).toBe(1);
    await runner.resume(agent, "s", decideAll(paused));
    expect([log, seen(model)]).toEqual([["refund"], ["Go", "ok", "Any news?"]]);
  });

  it.each(["resumes", "cancels"])(
    "that was kept behind a pause gets its run once its sender %s the one before",
    async (how) => {
      const agent = agentWith({ tools: [spy("refund", [], { needsApproval: true })] });
      const { runner } = setUp([calls("refund"), echo, echo]);
      const paused = await runner.runReact(agent, "Go", S);
      await (await runner.send(agent, "s", "Later", { when: "after_run" })).result();
      await (how === "resumes" ? runner.resume(agent, "s", decideAll(paused)) : runner.cancel("s"));
      await expect.poll(async () => (await runner.getSession("s")).answer).toBe("re Later");
    },
  );

  it("is left for a worker if its sender is gone, and stays before a later prompt", async () => {
    const { runner, model } = setUp(echo);
    await runner.send(agentWith(), "s", "One", STORE_ONLY);
    await runner.work({ agents: [agentWith()], everyMs: false }).idle();
    await runner.send(agentWith(), "s", "Two", STORE_ONLY);
    await runner.runReact(agentWith(), "Three", S);
    expect(seen(model)).toEqual(["One", "re One", "Two", "Three"]);
  });

  it("takes up a run that was interrupted, and a fork that is idle", async () => {
    const agent = agentWith({ tools: [spy("look", [], READ_ONLY)] });
    const store = await interrupt(agent, [calls("look")], isResult);
    const { runner } = setUp(echo, { checkpoint: store });
    const fork = await runner.fork("s");
    for (const id of ["s", fork])
      expect((await (await runner.send(agent, id, "Hello?")).result()).data).toBe("re Hello?");
  });

  it("is taken once for each requestId, which is also a prompt's, even after its session is deleted", async () => {
    const { runner, model } = setUp(echo);
    const send = (text, requestId) => runner.send(agentWith(), "s", text, { requestId, ...STORE_ONLY });
    for (const isRead of [false, true]) {
      expect((await send("Hi", "a")).duplicate).toBe(isRead);
      await expect(send("Other", "a")).rejects.toMatchObject({ code: "request_conflict" });
      await runner.resume(agentWith(), "s");
    }
    expect((await runner.runReact(agentWith(), "Hi", { ...S, requestId: "a" })).data).toBe("re Hi");
    await runner.runReact(agentWith(), "Two", { ...S, requestId: "b" });
    await send("Two", "b");
    await runner.resume(agentWith(), "s");
    expect(model.requests).toHaveLength(2);
    await runner.deleteSession("s");
    await expect(send("Hi", "a")).rejects.toMatchObject({ code: "session_deleted" });
  });

  it("is seen by a guardrail before the model, and brings a large image", async () => {
    const checked = [];
    const { agent, script, started, release } = busyAgent({
      extensions: [{ name: "guard", beforeTurn: ({ messages }) => void checked.push(textOf(messages.at(-1))) }],
    });
    const { runner, model } = setUp(script);
    const running = runner.runReact(agent, "Go", S);
    await started;
    const photo = image({ data: Buffer.alloc(100_000, 1), mediaType: "image/png" });
    await runner.send(agent, "s", [{ type: "text", text: "Look" }, photo]);
    release.open();
    await running;
    expect([checked, model.requests[1].messages.at(-1).content[1].data]).toEqual([["Go", "Look"], photo.data]);
  });

  it("is refused at once if it is bad, or if a hundred are waiting", async () => {
    const { runner } = setUp(echo);
    const send = (content, options, agent = agentWith()) =>
      runner.send(agent, "s", content, { ...STORE_ONLY, ...options });
    await expect(send(" ")).rejects.toMatchObject({ code: "invalid_argument" });
    await expect(send("Hi", { when: "later" })).rejects.toThrow("after_run");
    await expect(send("Hi", {}, agentWith({ model: "none/x" }))).rejects.toMatchObject({ code: "unknown_provider" });
    await expect(send("Hi", {}, workflow({ name: "w", run() {} }))).rejects.toMatchObject({ code: "invalid_agent" });
    expect(await runner.describeSession("s")).toBeUndefined();
    for (let count = 0; count < 100; count++) await send("Hi");
    await expect(send("Hi")).rejects.toMatchObject({ code: "inbox_full" });
    await expect(send("Hi", {}, agentWith({ name: "other" }))).rejects.toMatchObject({ code: "agent_mismatch" });
  });
});

describe("a question", () => {
  const ASK = calls("ask_user", { question: "Which?" });
  const asker = agentWith({ tools: [askUser({ expiresIn: "1h" })] });

  it.each(["send", "runReact"])(
    "is answered by the next message, given to %s, which the model gets once",
    async (method) => {
      const { runner, model } = setUp([ASK, echo]);
      const paused = await runner.runReact(asker, "Go", S);
      expect(paused.pending).toMatchObject([
        { kind: "external", by: "owner", isQuestion: true, args: { question: "Which?" } },
      ]);
      const answer = async () =>
        method === "send"
          ? (await runner.send(asker, "s", "Seven", { requestId: "r" })).result()
          : runner.runReact(asker, "Seven", { ...S, requestId: "r" });
      expect([(await answer()).data, (await answer()).data]).toEqual(["re Seven", "re Seven"]);
      expect([seen(model), model.requests[1].messages.at(-1).role]).toEqual([["Go", "Seven"], "tool"]);
      expect((await replay({ runner, agent: asker, ...S })).matches).toBe(true);
    },
  );

  it("renews the run's turns when it is answered, and a guardrail is given each answer and message", async () => {
    const checked = [];
    const guard = {
      name: "guard",
      beforeTurn: ({ newMessages, task }) => void checked.push([newMessages.map(textOf).join(), task]),
    };
    const agent = agentWith({ tools: [askUser()], extensions: [guard], maxTurns: 1 });
    const { runner } = setUp([ASK, echo]);
    await runner.send(agent, "s", "First", STORE_ONLY);
    await runner.runReact(agent, "Go", S);
    expect((await (await runner.send(agent, "s", "Seven", STORE_ONLY)).result()).data).toBe("re Seven");
    expect(checked).toEqual([
      ["First,Go", "Go"],
      ["Seven", "Go\n\nSeven"],
    ]);
  });

  it("is not asked if the user has written meanwhile", async () => {
    const { runner, model } = setUp([async () => (await runner.send(asker, "s", "Order 9")) && ASK, echo]);
    const { data } = await runner.runReact(asker, "Go", S).then(() => runner.resume(asker, "s"));
    expect([data, seen(model)[1]]).toEqual(["re Order 9", expect.stringContaining("Not asked")]);
    expect((await replay({ runner, agent: asker, ...S })).matches).toBe(true);
  });

  it("is not answered by a message that is for after the run", async () => {
    const { runner } = setUp([ASK, echo, echo]);
    await runner.runReact(asker, "Go", S);
    expect((await (await runner.send(asker, "s", "Later", { when: "after_run" })).result()).status).toBe("paused");
    expect((await (await runner.send(asker, "s", "Seven")).result()).data).toBe("re Later");
  });

  it("shares its answer with another of the same reply", async () => {
    const { runner, model } = setUp([
      calls(["ask_user", { question: "A?" }], ["ask_user", { question: "B?" }]),
      "Done.",
    ]);
    await runner.runReact(asker, "Go", S);
    await runner.runReact(asker, "Both", S);
    expect(seen(model)).toEqual(["Go", "Both", expect.stringContaining("one answer")]);
  });

  it("can be a sub-agent's or a workflow's", async () => {
    const ask = askUser();
    const flow = workflow({ name: "flow", run: async (w) => `got ${await w.call("q", ask, { question: "Sure?" })}` });
    const agent = agentWith({ name: "lead", tools: [agentTool(asker), workflowTool(flow)] });
    const { runner, model } = setUp([calls(["agent", { task: "Ask" }], ["flow"]), ASK, echo, "Done."]);
    await runner.runReact(agent, "Go", S);
    for (const text of ["Seven", "Yes"]) await (await runner.send(agent, "s", text)).result();
    expect(seen(model)).toEqual(["Go", "re Seven", "got Yes"]);
  });

  it.each([
    ["before", ["Go", "Seven"]],
    ["after", ["Go", "No result came in time.", "Seven"]],
  ])(
    "takes an answer that was sent %s its deadline accordingly, however late the worker is",
    async (when, expected) => {
      const clock = testClock();
      const { runner, model } = setUp([ASK, echo], { clock, checkpoint: memoryStore() });
      await runner.runReact(asker, "Go", S);
      clock.advance(when === "before" ? "59m" : "61m");
      await runner.send(asker, "s", "Seven", STORE_ONLY);
      clock.advance("1d");
      await runner.resume(asker, "s");
      expect(seen(model)).toEqual(expected);
    },
  );
});
