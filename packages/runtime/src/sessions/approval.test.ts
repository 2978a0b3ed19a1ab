import { externalTool, receipt, ToolRegistry } from "@nonoka/core";
import { byTurn, calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { agentWith, decideAll, READ_ONLY, recordsOf, resultsSeen, setUp, spy } from "../../test/kit.js";

const parameters = z.object({ cents: z.number() });
const approve = { type: "approve" };

async function paused(
  batch,
  makeTools = (log) => [spy("refund", log, { parameters, needsApproval: ({ cents }) => cents > 50 })],
  options = {},
) {
  const log = [];
  const script = byTurn([calls(...batch), "Done."]);
  const kit = setUp(script);
  const agent = agentWith({ tools: makeTools(log), ...options });
  const result = await kit.runner.runReact(agent, "Go", { sessionId: "s" });
  const decide = (decisions, as = agent, more = {}) => kit.runner.resume(as, "s", { decisions, ...more });
  return {
    ...kit,
    log,
    agent,
    result,
    decide,
    ids: result.pending?.map(({ id }) => id),
    journal: () => recordsOf(kit.runner, "s"),
  };
}

const refund = (cents) => ["refund", { cents }];

describe("approval", () => {
  it("lists all gated calls at once, and lets none overtake one that waits", async () => {
    const { log, result, ids, decide } = await paused([refund(1), refund(100), refund(2), refund(200)]);
    const paid = () => log.map(([, { cents }]) => cents);

    expect(result.pending).toMatchObject([{ kind: "approval", args: { cents: 100 } }, { args: { cents: 200 } }]);
    expect(paid()).toEqual([1]);

    expect((await decide({ [ids[1]]: approve })).pending.map(({ id }) => id)).toEqual([ids[0]]);
    expect(paid()).toEqual([1]);

    expect((await decide({ [ids[0]]: approve })).status).toBe("completed");
    expect(paid()).toEqual([1, 100, 2, 200]);
  });

  it("holds back even a read that comes after a gated read", async () => {
    const { log } = await paused([["open"], ["secret"], ["open"]], (log) => [
      spy("open", log, READ_ONLY),
      spy("secret", log, { ...READ_ONLY, needsApproval: true }),
    ]);
    expect(log).toEqual(["open"]);
  });

  it("gives identical calls ids of their own", async () => {
    const { ids, decide, log, model } = await paused([refund(100), refund(100)]);

    await decide({ [ids[1]]: approve, [ids[0]]: { type: "reject", reason: "A duplicate." } });

    expect(log).toHaveLength(1);
    expect(resultsSeen(model)).toEqual([expect.stringMatching(/rejected.*A duplicate/), "ok"]);
  });

  it("runs edited arguments, tells the model, keeps both, and records who decided", async () => {
    const { ids, decide, log, model, agent, journal } = await paused([refund(100)]);

    await decide({ [ids[0]]: { type: "approve", args: { cents: 60 } } }, agent, { decidedBy: "reviewer-7" });

    expect(log).toEqual([refund(60)]);
    expect(resultsSeen(model)[0]).toContain('changed the arguments to {"cents":60}');
    expect(model.requests[1].messages[1].content[0].arguments).toBe('{"cents":100}');
    expect(await journal()).toContainEqual(
      expect.objectContaining({ type: "tool_decided", by: "reviewer-7", at: expect.any(Number) }),
    );
  });

  it.each([
    ["an invalid edit", (id) => ({ [id]: { type: "approve", args: { cents: "all" } } }), "invalid_decision"],
    ["a misspelt edit", (id) => ({ [id]: { type: "approve", arguments: { cents: 1 } } }), "invalid_decision"],
    ["an edit that names another tool", (id) => ({ [id]: { type: "approve", tool: "wire" } }), "invalid_decision"],
    ["an answer of the wrong kind", (id) => ({ [id]: { type: "retry" } }), "invalid_decision"],
    ["no answer at all", (id) => ({ [id]: true }), "invalid_decision"],
    ["an unknown id", () => ({ constructor: approve }), "unknown_pending"],
  ])("refuses the whole resume for %s, and changes nothing", async (_, bad, code) => {
    const { ids, decide, log, journal } = await paused([refund(100), refund(200)]);
    const before = await journal();

    await expect(decide({ [ids[0]]: approve, ...bad(ids[1]) })).rejects.toMatchObject({ code });

    expect([await journal(), log]).toEqual([before, []]);
  });

  it("answers a repeat with the first outcome, even after a later run, and a contradiction with a conflict", async () => {
    const { ids, decide, log, journal, runner, agent } = await paused([refund(100)]);
    const first = await decide({ [ids[0]]: approve });
    expect((await runner.runReact(agent, "Again", { sessionId: "s" })).status).toBe("paused");
    const before = await journal();

    expect(await decide({ [ids[0]]: approve })).toEqual(first);
    await expect(decide({ [ids[0]]: { type: "reject" } })).rejects.toMatchObject({ code: "decision_conflict" });
    await expect(decide({ [ids[0]]: { type: "approve", args: { cents: 1 } } })).rejects.toMatchObject({
      code: "decision_conflict",
    });

    expect([await journal(), log.length]).toEqual([before, 1]);
  });

  it("does not take an id from a deleted session for one in its successor", async () => {
    const { ids, decide, runner, agent } = await paused([refund(100)]);
    await runner.deleteSession("s");
    await runner.runReact(agent, "Go", { sessionId: "s" });

    await expect(decide({ [ids[0]]: approve })).rejects.toMatchObject({ code: "unknown_pending" });
  });

  it("asks again if the tool's schema has changed, even if the tool no longer asks", async () => {
    const { ids, decide, log } = await paused([refund(100)]);
    const changed = agentWith({
      tools: [spy("refund", log, { parameters: parameters.extend({ currency: z.string().default("EUR") }) })],
    });

    const again = await decide({ [ids[0]]: approve }, changed);

    expect(again.pending).toMatchObject([{ kind: "approval", reason: expect.stringContaining("changed") }]);
    expect(log).toEqual([]);
    expect((await decide(decideAll(again).decisions, changed)).status).toBe("completed");
  });

  it("refuses the resume if the tool is gone, and stays resumable", async () => {
    const { ids, decide, journal } = await paused([refund(100)]);
    const before = await journal();

    await expect(decide({ [ids[0]]: approve }, agentWith())).rejects.toMatchObject({
      code: "tool_missing",
      message: expect.stringContaining('"refund"'),
    });

    expect(await journal()).toEqual(before);
    expect((await decide({ [ids[0]]: approve })).status).toBe("completed");
  });

  it("works for a tool that was added in the middle of the run, with fresh deps", async () => {
    const registry = new ToolRegistry();
    registry.add(
      spy("load", [], {
        run: () => void registry.add(spy("late", [], { needsApproval: true, run: (_, ctx) => ctx.deps })),
      }),
    );
    const { runner, model } = setUp([calls("load"), calls("late"), "Done."]);
    const agent = agentWith({ tools: [registry] });
    const result = await runner.runReact(agent, "Go", { deps: "friday" });

    await runner.resume(agent, result.sessionId, { ...decideAll(result), deps: "monday" });

    expect(resultsSeen(model)[1]).toBe("monday");
  });

  it("holds across processes whose schemas have a computed default", async () => {
    const tools = (log) => [
      spy("refund", log, {
        parameters: parameters.extend({ id: z.string().default(() => crypto.randomUUID()) }),
        needsApproval: true,
      }),
    ];
    const { ids, decide } = await paused([refund(1)], tools);
    expect((await decide({ [ids[0]]: approve }, agentWith({ tools: tools([]) }))).status).toBe("completed");
  });

  it.each([() => JSON.parse("{"), () => {}])(
    "fails closed when the check throws or gives no answer",
    async (needsApproval) => {
      const { result, log } = await paused([refund(1)], (log) => [spy("refund", log, { needsApproval })]);
      expect([result.pending[0].kind, log]).toEqual(["approval", []]);
    },
  );

  it("follows the agent's rules, on the arguments as the tool will get them", async () => {
    const approval = [{ tool: "ref*", when: ({ cents }) => cents > 50, reason: "Large." }];
    const tools = (log) => [spy("refund", log, { parameters: z.object({ cents: z.number().default(500) }) })];

    const { result, log } = await paused([refund(1), ["refund", {}]], tools, { approval });

    expect(result.pending).toMatchObject([{ reason: "Large." }]);
    expect(log).toHaveLength(1);
  });

  it("refuses a new prompt, unless it supersedes the request, which can then not be approved", async () => {
    const { ids, decide, log, runner, agent, model } = await paused([refund(100)]);

    await expect(runner.runReact(agent, "No, wait", { sessionId: "s" })).rejects.toMatchObject({
      code: "session_unfinished",
    });
    await runner.runReact(agent, "No, wait", { sessionId: "s", supersede: true });

    expect(resultsSeen(model)).toEqual([expect.stringContaining("Never started")]);
    await expect(decide({ [ids[0]]: approve })).rejects.toMatchObject({ code: "unknown_pending" });
    expect(log).toEqual([]);
  });
});

describe("external tools", () => {
  const tools = (log) => [
    externalTool({ name: "read", description: "", execution: { readOnly: true } }),
    externalTool({ name: "edit", description: "", execution: { mutatesWorkspace: true } }),
    spy("local", log),
    spy("gated", log, { needsApproval: true }),
  ];
  const workspace = { root: "/repo", beforeDigest: "a", afterDigest: "b", modified: ["x.ts"] };

  it("take results by id, and keep an unanswered call pending", async () => {
    const { runner, agent, ids, model } = await paused([["read"], ["edit"]], tools);

    const half = await runner.resumeExternalTools(agent, "s", { [ids[1]]: receipt({ result: "edited", workspace }) });
    expect(half.pending.map(({ id }) => id)).toEqual([ids[0]]);
    await runner.resumeExternalTools(agent, "s", { [ids[0]]: { exitCode: 3 } });

    expect(resultsSeen(model)).toEqual(['{"exitCode":3}', "edited"]);
  });

  it.each([
    [[["read"], ["local"], ["edit"]], ["external read"]],
    [[["gated"], ["edit"]], ["approval gated"]],
    [
      [["edit"], ["gated"], ["read"]],
      ["external edit", "approval gated"],
    ],
  ])("are shown to the host only when their turn has come: %j", async (batch, shown) => {
    const { result, log } = await paused(batch, tools);
    expect([result.pending.map(({ kind, tool }) => `${kind} ${tool}`), log]).toEqual([shown, []]);
  });

  it.each([
    ["a plain value", "edited"],
    ["a lookalike of a receipt", { result: "edited", workspace }],
    ["a receipt with no attestation", receipt({ result: "edited" })],
    ["an attestation with no digest", receipt({ workspace: { root: "/repo" } })],
    ["an exit code as text", receipt({ workspace, exitCode: "0" })],
  ])("refuse an edit that is answered with %s", async (_, answer) => {
    const { runner, agent, ids, journal } = await paused([["read"], ["edit"]], tools);
    const before = await journal();

    await expect(runner.resumeExternalTools(agent, "s", { [ids[0]]: "text", [ids[1]]: answer })).rejects.toMatchObject({
      code: "invalid_receipt",
    });

    expect(await journal()).toEqual(before);
  });

  it("are approved before the host sees them", async () => {
    const { result, decide } = await paused([["edit"]], tools, { approval: [{ tool: "edit" }] });
    expect(result.pending[0].kind).toBe("approval");
    expect((await decide(decideAll(result).decisions)).pending).toMatchObject([{ kind: "external" }]);
  });

  it("count as possibly done when they are superseded", async () => {
    const { runner, agent } = await paused([["edit"]], tools);
    const repeated = await runner.runReact(agent, "Again", { sessionId: "s", supersede: true });
    expect(repeated.pending).toMatchObject([{ kind: "in_doubt", tool: "edit" }]);
  });
});
