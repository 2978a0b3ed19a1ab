import { defineAgent, image, RefusedError, tool } from "@nonoka/core";
import { assertPassed, caseFromSession, chatExamples, evaluate } from "@nonoka/evals";
import { calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { obey, script, shop, trialOf } from "../../test/shop.js";

const KEY = "sk-live-4f9a8b7c6d5e4f3a";
const decide = (world, { sessionId, pending }, decision) =>
  world.runner.resume(world.agent, sessionId, { decisions: { [pending[0].id]: decision } });

describe("a case from a session", () => {
  const note = "We are so sorry about this.";
  const prompt = script(
    [["find", { id: 7 }]],
    [["ask_user", { question: "Sure?" }]],
    [["refund", { cents: 100, note }]],
    "RESULT",
  );

  async function recorded() {
    const world = shop();
    const sessionId = "ticket";
    await world.runner.runReact(world.agent, prompt, { sessionId, owner: "ann" });
    await world.runner.runReact(world.agent, "Yes.", { sessionId });
    const paused = await world.runner.runReact(world.agent, script([["refund", { cents: 9000 }]], "RESULT"), {
      sessionId,
    });
    await decide(world, paused, { type: "reject", reason: "Too much." });
    return caseFromSession(world.runner, sessionId);
  }

  it("plays the same conversation with the recorded results and decisions, and runs no tool", async () => {
    const made = await recorded();
    const { base, ledger, lookups } = shop({ agent: { systemPrompt: "A new prompt." } });

    const report = await evaluate({ ...base, cases: [made.case] });

    assertPassed(report);
    expect(made.checks).toEqual({ effects: { refund: 1 }, calls: [{ tool: "refund", args: { cents: 100 } }] });
    expect(made.case).toMatchObject({ id: "ticket", prompt, owner: "ann", expected: trialOf(report).output });
    expect(trialOf(report).transcript.map(({ text }) => text)).toContain("Paid 100.");
    expect([ledger, lookups]).toEqual([[], []]);
  });

  it.each([
    ["words its note otherwise", (text) => text.replace(note, "Our apologies to you."), "passed"],
    ["pays another amount", (text) => text.replace('"cents":100', '"cents":101'), "failed"],
    ["pays twice", (text) => text.replace('"RESULT"', '[["refund",{"cents":100}]],"RESULT"'), "failed"],
  ])("tells whether it matters that the agent %s", async (_, change, status) => {
    const model = ({ messages }) =>
      obey({
        messages: messages.map((each) => (each.content === prompt ? { ...each, content: change(prompt) } : each)),
      });

    expect((await evaluate({ ...shop({ model }).base, cases: [(await recorded()).case] })).status).toBe(status);
  });

  it("passes after an approver's edit, an error, and calls from inside a tool", async () => {
    const world = shop();
    const run = (_, ctx) => ctx.callTool("refund", { cents: 1 });
    const refuse = () => Promise.reject(new RefusedError("Closed."));
    const more = [
      tool({ name: "outer", description: "Wrap.", run }),
      tool({ name: "mail", description: "Mail.", run: refuse }),
    ];
    world.agent = defineAgent({ name: "support", model: "scripted/demo", tools: [...world.tools, ...more] });
    const paused = await world.runner.runReact(
      world.agent,
      script([["refund", { cents: 9000 }]], [["outer", {}]], [["mail", {}]], "RESULT"),
    );
    await decide(world, paused, { type: "approve", args: { cents: 4000 } });

    const report = await evaluate({
      ...world.base,
      agent: world.agent,
      cases: [(await caseFromSession(world.runner, paused.sessionId)).case],
    });

    assertPassed(report);
    expect(trialOf(report).output).toBe("mail failed: Closed.");
    expect(world.ledger.map(({ cents }) => cents)).toEqual([4000, 1]);
  });

  it("has the images, leaves out what an edit dropped, and holds no credential", async () => {
    const { runner, agent } = shop();
    const photo = image({ mediaType: "image/png", data: new Uint8Array(300_000).fill(7) });
    await runner.runReact(agent, script([["refund", { cents: 1 }]], "Paid."), { sessionId: "s" });
    await runner.runReact(agent, [{ type: "text", text: `Use ${KEY}` }, photo], { sessionId: "s", rewindTo: 1 });

    const made = await caseFromSession(runner, "s");

    expect(made.case.prompt).toEqual([{ type: "text", text: "Use [redacted]" }, { ...photo }]);
    expect(made.checks.effects).toEqual({});
    expect(JSON.stringify(made)).not.toContain(KEY);
  });

  it("rejects a call again in other words, even if its tool is live", async () => {
    const say =
      (note) =>
      ({ messages }) =>
        messages.length > 1 ? "Sorry." : calls("refund", { cents: 9000, note });
    const world = shop({ model: say("Broken teapot") });
    const { sessionId } = await decide(world, await world.runner.runReact(world.agent, "Refund."), { type: "reject" });
    const { base, ledger } = shop({ model: say("The pot is cracked") });

    assertPassed(
      await evaluate({ ...base, live: true, cases: [(await caseFromSession(world.runner, sessionId)).case] }),
    );
    expect(ledger).toEqual([]);
  });

  it("compares a command, and names the arguments that it does not compare", async () => {
    const shell = tool({ name: "shell", description: "Run.", parameters: { type: "object" }, run: () => "Ran." });
    const { runner, agent } = shop({ agent: { tools: [shell] } });
    const args = { command: "git push origin feature", reason: "To share it", env: { token: "abc" } };
    const { sessionId } = await runner.runReact(agent, script([["shell", args]], "Pushed."));

    expect(await caseFromSession(runner, sessionId)).toMatchObject({
      checks: { calls: [{ args: { command: args.command } }] },
      unchecked: ["shell.reason", "shell.env.token"],
    });
  });

  it("with no side effect is not passed by an agent that does nothing", async () => {
    const { runner, agent } = shop();
    const { sessionId } = await runner.runReact(agent, script([["find", { id: 7 }]], "It is a teapot."));
    const cases = [(await caseFromSession(runner, sessionId)).case];

    expect(await evaluate({ ...shop({ model: () => "I cannot help." }).base, cases })).toMatchObject({ failed: 1 });
  });

  it("makes one turn of a prompt and a message that came while the agent worked", async () => {
    const run = (_, { sessionId }) => runner.send(agent, sessionId, "Sorry, order 9!").then(() => "Found.");
    const slow = tool({ name: "slow", description: "Look.", execution: { readOnly: true }, run });
    const { runner, agent } = shop({ model: [calls("slow"), "Refunded 9.", "Bye."], agent: { tools: [slow] } });
    const { sessionId } = await runner.runReact(agent, "Refund order 7");
    await runner.runReact(agent, "Thanks.", { sessionId });

    expect((await caseFromSession(runner, sessionId)).case).toMatchObject({
      prompt: "Refund order 7\n\nSorry, order 9!",
      followUps: ["Thanks."],
    });
  });

  it("is refused for a session that is unfinished or unknown", async () => {
    const { runner, agent } = shop();
    const { sessionId } = await runner.runReact(agent, script([["refund", { cents: 9000 }]]));

    await expect(caseFromSession(runner, sessionId)).rejects.toThrow("is paused");
    await expect(caseFromSession(runner, "none")).rejects.toMatchObject({ code: "session_not_found" });
  });
});

describe("a session as training examples", () => {
  it("has the prompt, the tools and each call with its result, and no credential", async () => {
    const replies = [calls(["find", { id: 1 }], ["refund", { cents: 1, note: KEY }]), "Paid."];
    const { runner, agent } = shop({ model: replies, agent: { systemPrompt: "Be kind." } });
    const { sessionId } = await runner.runReact(agent, [
      { type: "text", text: "Look." },
      image({ mediaType: "image/png", data: "AAAA" }),
    ]);

    const [example, ...others] = await chatExamples(runner, sessionId);

    const call = (id, name, args) => ({ id, type: "function", function: { name, arguments: args } });
    expect(example.messages).toEqual([
      { role: "system", content: "Be kind." },
      {
        role: "user",
        content: [
          { type: "text", text: "Look." },
          { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } },
        ],
      },
      {
        role: "assistant",
        content: null,
        tool_calls: [call("c3", "find", '{"id":1}'), call("c3_1", "refund", '{"cents":1,"note":"[redacted]"}')],
      },
      { role: "tool", tool_call_id: "c3", content: '{"id":1,"cents":6400}' },
      { role: "tool", tool_call_id: "c3_1", content: "Paid 1." },
      { role: "assistant", content: "Paid." },
    ]);
    expect(example.tools.map((each) => each.function.name)).toEqual(["find", "refund", "ask_user"]);
    expect(others).toEqual([]);
  });

  it("keeps arguments valid JSON when it redacts them", async () => {
    const { runner, agent } = shop({ model: [calls("refund", { note: `password: "a\\"b"`, cents: 1 }), "Paid."] });
    const [{ messages }] = await chatExamples(runner, (await runner.runReact(agent, "Hi")).sessionId);

    expect(JSON.parse(messages[1].tool_calls[0].function.arguments)).toEqual({
      note: expect.stringContaining("[redacted]"),
      cents: 1,
    });
  });

  it("trains each agent of a handoff on its own replies, under its own prompt", async () => {
    const billing = defineAgent({ name: "billing", model: "scripted/demo", systemPrompt: "Bill." });
    const { runner, agent } = shop({
      model: [calls("transfer_to_billing"), "Billed."],
      agent: { systemPrompt: "Route.", handoffs: () => [billing] },
    });
    const { sessionId } = await runner.runReact(agent, "Hi");

    const examples = await chatExamples(runner, sessionId);

    expect(
      examples.map(({ messages }) => [
        messages[0].content,
        messages.flatMap(({ role, weight = 1 }) => (role === "assistant" ? weight : [])),
      ]),
    ).toEqual([
      ["Route.", [1]],
      ["Bill.", [0, 1]],
    ]);
  });
});
