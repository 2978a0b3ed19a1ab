import { plan } from "@nonoka/core";
import { agentTool } from "@nonoka/runtime";
import { byTurn, calls, fails } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { agentWith, decideAll, gate, READ_ONLY, resultsSeen, setUp, spy, untilAborted } from "../../../test/kit.js";

/** Each agent has a model of its own name, and so a script of its own. */
const agent = (name, options) => agentWith({ name, model: `scripted/${name}`, ...options });
const scripts = (byAgent) => (request) => byTurn(byAgent[request.model])(request);
const delegate = (name, task = "Do it.") => calls(name, { task });

describe("a sub-agent", () => {
  it("has its own messages and turns, shares the root's usage and stream, and gives typed output", async () => {
    const { runner, model } = setUp(
      scripts({ root: [delegate("child"), "Done."], child: [calls("read"), calls("read", { n: 2 }), '{"n":7}'] }),
    );
    const child = agent("child", { tools: [spy("read", [])], output: z.object({ n: z.number() }) });

    const stream = runner.runReactStream(
      agent("root", { tools: [agentTool(child)], maxTurns: 2, maxSteps: 1, defaultTimeoutMs: 1 }),
      "Go",
    );
    const deltas = [];
    for await (const event of stream) if (event.type === "text_delta") deltas.push([event.path?.length, event.text]);

    expect(await stream.result).toMatchObject({ data: "Done.", usage: { modelCalls: 5 } });
    expect(deltas).toEqual([
      [1, '{"n":7}'],
      [undefined, "Done."],
    ]);
    expect([model.requests[1].messages, resultsSeen(model)]).toEqual([
      [{ role: "user", content: "Do it." }],
      ['{"n":7}'],
    ]);
  });

  it("lists its approvals on the root by path, even where two agents share a name", async () => {
    const log = [];
    const script = (request) =>
      (request.model === "root"
        ? byTurn([calls(["a", { task: "A" }], ["b", { task: "B" }]), "Done."])
        : byTurn([calls("peek", { task: request.messages[0].content }), "Seen."]))(request);
    const twin = () => agent("twin", { tools: [spy("peek", log, { needsApproval: true, ...READ_ONLY })] });
    const root = agent("root", { tools: [agentTool(twin(), { name: "a" }), agentTool(twin(), { name: "b" })] });
    const { runner, store } = setUp(script);
    const { pending } = await runner.runReact(root, "Go", { sessionId: "s" });
    expect(new Set(pending.map(({ path }) => path.join())).size).toBe(2);

    const next = setUp(script, { checkpoint: store });
    const half = await next.runner.resume(root, "s", { decisions: { [pending[1].id]: { type: "approve" } } });
    expect([half.pending, log]).toEqual([[pending[0]], [["peek", { task: "B" }]]]);

    expect((await next.runner.resume(root, "s", decideAll(half))).usage.modelCalls).toBe(6);
  });

  it("is bound by the root's approval rules", async () => {
    const { runner } = setUp(scripts({ root: [delegate("child")], child: [calls("pay")] }));
    const root = agent("root", {
      tools: [agentTool(agent("child", { tools: [spy("pay", [])] }))],
      approval: [{ tool: "pay" }],
    });
    expect((await runner.runReact(root, "Go")).pending).toMatchObject([{ tool: "pay", agent: "child" }]);
  });

  it("is a fresh one for a repeated task", async () => {
    const log = [];
    const { runner } = setUp(
      scripts({ root: [delegate("child"), delegate("child"), "Done."], child: [calls("pay"), "Paid."] }),
    );
    await runner.runReact(agent("root", { tools: [agentTool(agent("child", { tools: [spy("pay", log)] }))] }), "Go");
    expect(log).toHaveLength(2);
  });

  it("tells its parent why it failed, and what it had done", async () => {
    const { runner, model } = setUp(
      scripts({ root: [delegate("child"), "Sorry."], child: [calls("pay", { cents: 5 })] }),
    );
    const child = agent("child", { tools: [spy("pay", [])], maxTurns: 1 });

    expect((await runner.runReact(agent("root", { tools: [agentTool(child)] }), "Go")).status).toBe("completed");
    expect(resultsSeen(model)[0]).toMatch(/failed \(max_turns\).*- pay \{"cents":5\}/s);
  });

  it("goes on where it was after an outage has failed the root", async () => {
    const log = [];
    const root = agent("root", { tools: [agentTool(agent("child", { tools: [spy("pay", log)] }))] });
    const { runner } = setUp([delegate("child"), calls("pay"), fails("No credit.", "quota"), "Paid.", "Done."]);

    const failed = await runner.runReact(root, "Go");

    expect(failed.termination.reason).toBe("model_error");
    expect([(await runner.resume(root, failed.sessionId)).data, log]).toEqual(["Done.", ["pay"]]);
  });

  it("is cancelled with its root, which can then take a new prompt", async () => {
    const started = gate();
    const child = agent("child", {
      tools: [spy("pay", [], { run: (_, { signal }) => started.open() ?? untilAborted(signal) })],
    });
    const root = agent("root", { tools: [agentTool(child)] });
    const { runner, model } = setUp([delegate("child"), calls("pay"), "Hello."]);
    const run = runner.runReact(root, "Go", { sessionId: "s" });
    await started;

    await runner.cancel("s");

    expect((await run).status).toBe("cancelled");
    await runner.runReact(root, "Hello", { sessionId: "s" });
    expect(resultsSeen(model)).toEqual([expect.stringContaining("- pay {} (may have happened)")]);
  });

  it("is refused with a misspelt option", () => {
    expect(() => agentTool(agent("child"), { needApproval: true })).toThrow(/"needApproval" is not an option/);
  });

  it("nests three deep and no deeper", async () => {
    const { runner, model } = setUp(byTurn([delegate("down"), ({ messages }) => messages.at(-1).content]));
    const tower = [4, 3, 2, 1, 0].reduce(
      (below, depth) => agent(`a${depth}`, { tools: below ? [agentTool(below, { name: "down" })] : [] }),
      undefined,
    );

    expect((await runner.runReact(tower, "Go")).data).toContain("may nest 3 deep");
    expect(new Set(model.requests.map((request) => request.model))).toEqual(new Set(["a0", "a1", "a2", "a3"]));
  });

  it("is kept, with what is open inside it, if middleware stops it from going on", async () => {
    const log = [];
    const root = agent("root", {
      tools: [agentTool(agent("child", { tools: [spy("pay", log, { needsApproval: true })] }))],
    });
    const tool = ({ attempt }, next) => (attempt === 2 && log.push("limited") === 1 ? JSON.parse("{") : next());
    const { runner } = setUp(scripts({ root: [delegate("child"), "Done."], child: [calls("pay"), "Paid."] }), {
      middleware: { tool },
    });
    const paused = await runner.runReact(root, "Go", { sessionId: "s" });

    expect((await runner.resume(root, "s", decideAll(paused))).termination.message).toContain("could not go on");
    expect([(await runner.resume(root, "s")).data, log.at(-1)]).toEqual(["Done.", "pay"]);
  });

  it("goes on where it was when its failure had aborted a plan", async () => {
    const log = [];
    const child = (maxTurns) => agentTool(agent("child", { tools: [spy("pay", log)], maxTurns }));
    const { runner } = setUp(scripts({ child: [calls("pay"), "Paid."] }));
    const failed = await runner.runPlan(
      agent("root", { tools: [child(1)] }),
      plan("p").step("a", child(1), { task: "Pay." }).build(),
    );

    const resumed = await runner.resume(agent("root", { tools: [child(2)] }), failed.sessionId);

    expect([failed.termination.message, resumed.data, log]).toEqual([
      expect.stringMatching(/Step "a".*max_turns/),
      { a: "Paid." },
      ["pay"],
    ]);
  });

  it("reflects if it has a reflection, and runs alone if one of its tools must", async () => {
    const child = agent("child", {
      tools: [spy("edit", [], { execution: { mutatesWorkspace: true } })],
      reflection: { evaluate: ({ answer }) => ({ passed: answer === "Better." }) },
    });
    const { runner, model } = setUp(scripts({ root: [delegate("child"), "Done."], child: ["Draft.", "Better."] }));

    await runner.runReact(agent("root", { tools: [agentTool(child)] }), "Go");

    expect([resultsSeen(model), agentTool(child).execution.exclusive]).toEqual([["Better."], true]);
  });
});
