import { plan, receipt } from "@nonoka/core";
import { agentTool } from "@nonoka/runtime";
import { byTurn, calls, fails } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { agentWith, decideAll, interrupt, isResult, READ_ONLY, setUp, spy } from "../../test/kit.js";

function outline({ spans }, parentId, depth = 0) {
  return spans
    .filter((span) => span.parentId === parentId)
    .flatMap((span) => [
      `${"  ".repeat(depth)}${span.kind} ${span.name} ${span.status ?? ""}`.trimEnd(),
      ...outline({ spans }, span.id, depth + 1),
    ]);
}

describe("a trace", () => {
  it("shows turns, retries, a child and its wait, and the cost by model", async () => {
    const prices = { "scripted/model": { input: 1, output: 1 } };
    const { runner } = setUp(
      [fails("Busy.", "rate_limit"), calls("child", { task: "Pay." }), calls("pay"), "Paid.", "Done."],
      { prices },
    );
    const child = agentWith({
      name: "child",
      model: "scripted/small",
      tools: [spy("pay", [], { needsApproval: true })],
    });
    const agent = agentWith({ tools: [agentTool(child)] });
    const paused = await runner.runReact(agent, "Go");
    const result = await runner.resume(agent, paused.sessionId, decideAll(paused));

    const trace = await result.trace();

    expect(outline(trace).join("\n")).toBe(`run agent completed
  turn turn 1
    model scripted/model rate_limit
    model scripted/model tool_calls
    tool child ok
      run child completed
        turn turn 1
          model scripted/small tool_calls
          tool pay ok
            wait approval approve
        turn turn 2
          model scripted/small stop
  turn turn 2
    model scripted/model stop`);
    expect(trace.spans.every(({ start, end }) => end >= start)).toBe(true);
    expect(trace.usage).toEqual(result.usage);
    expect(trace.usageByModel).toMatchObject({
      "scripted/model": { modelCalls: 2, costUsd: expect.any(Number) },
      "scripted/small": { costUsd: null },
    });
    expect((await paused.trace()).status).toBe("paused");
  });

  it("shows where a process died", async () => {
    const script = byTurn([calls("read"), "Done."]);
    const agent = agentWith({ tools: [spy("read", [], READ_ONLY)] });
    const { runner } = setUp(script, { checkpoint: await interrupt(agent, script, isResult) });
    await runner.resume(agent, "s");

    const { spans } = await runner.getTrace("s");

    expect(spans.filter(({ kind }) => kind === "takeover" || kind === "tool")).toMatchObject([
      { details: { attempts: 2 } },
      { kind: "takeover" },
    ]);
  });

  it("shows a step that exited 1 as failed, with no credential from a long result or from the calls that it made", async () => {
    const lines = [];
    const log = (fields) => lines.push(fields);
    const login = spy("login", []);
    const run = (_, ctx) =>
      ctx
        .callTool(login, { credentials: { pin: "SECRET" } })
        .then(() =>
          receipt({ result: `${"x".repeat(50)} Bearer SECRET123 ${"y".repeat(3990)}`, exitCode: 1, failed: true }),
        );
    const [deploy, check] = [spy("deploy", [], { run }), spy("check", [], { run: () => receipt({ exitCode: 1 }) })];
    const { runner } = setUp([], { observability: { logger: { debug: log, info: log, warn: log, error: log } } });

    const trace = await (
      await runner.runPlan(
        agentWith({ tools: [deploy, check] }),
        plan("p").step("a", deploy, {}).step("b", check, {}, { onError: "skip" }).build(),
      )
    ).trace();

    expect(trace.spans.filter(({ details }) => details.step)).toMatchObject([
      { status: "error", details: { notes: expect.arrayContaining([expect.stringContaining("- login")]) } },
      { status: "error" },
    ]);
    expect(JSON.stringify([trace, lines])).not.toContain("SECRET");
    expect(lines.at(-1).termination).toEqual({ reason: "step_failed", step: "a" });
  });

  it("holds no credential that was in arguments, results or errors, and neither does the log", async () => {
    const secrets = [
      "sk-proj-AAAABBBBCCCCDDDD1234",
      "abc.DEF-ghi_123456",
      "correct-horse",
      "ghp_0123456789abcdefghij",
      "p4ssw0rd",
    ];
    const lines = [];
    const log = (fields, message) => lines.push({ fields, message });
    const tools = [
      spy("fetch", [], { run: () => ({ config: `{"api_key": "${secrets[2]}"}`, note: `line\n${secrets[3]}` }) }),
      spy("connect", [], { run: () => Promise.reject(new Error(`redis://app:${secrets[4]}@db refused`)) }),
    ];
    const batch = calls(
      ["fetch", { url: `https://example.test/?key=${secrets[2]}`, curl: `-H 'Authorization: Bearer ${secrets[1]}'` }],
      ["connect", { password: secrets[4] }],
    );
    const hooks = { onToolEnd: () => Promise.reject(new Error(`Bearer ${secrets[1]}`)) };
    const { runner } = setUp([batch, fails(`Bad key ${secrets[0]}`, "auth")], {
      hooks,
      observability: { logger: { debug: log, info: log, warn: log, error: log } },
    });

    const result = await runner.runReact(agentWith({ tools }), `Use ${secrets[0]}`, { sessionId: "s" });

    const exported = JSON.stringify([await result.trace(), lines]);
    for (const secret of secrets) expect(exported).not.toContain(secret);
    expect(exported).toContain("example.test");
    expect(lines.at(-1)).toMatchObject({
      message: "run_ended",
      fields: { sessionId: "s", termination: { message: "scripted/model: Bad key [redacted]" } },
    });
  });
});

describe("a trace of a session that went on", () => {
  it("drops the error of a plan's step once its sub-agent is resumed", async () => {
    const { runner } = setUp([() => Promise.reject(new Error("No key.")), calls("pay"), "Paid."]);
    const child = agentWith({ name: "child", tools: [spy("pay", [], { needsApproval: true })] });
    const ask = agentTool(child);
    const agent = agentWith({ tools: [ask] });
    const stepOf = async (result) => (await result.trace()).spans.find(({ details }) => details.step === "ask");

    const failed = await runner.runPlan(agent, plan("Ask").step("ask", ask, { task: "Pay." }).build());
    expect(await stepOf(failed)).toMatchObject({
      status: "error",
      details: { result: expect.stringContaining("No key.") },
    });
    const paused = await runner.resume(agent, failed.sessionId);

    expect(paused.status).toBe("paused");
    expect((await stepOf(paused)).details).not.toHaveProperty("result");
  });

  it("says when each message was sent, whether it began a run or joined one", async () => {
    const { runner } = setUp([calls("pay"), "Paid."]);
    const agent = agentWith({ tools: [spy("pay", [], { needsApproval: true })] });
    const paused = await (await runner.send(agent, "s", "Pay.")).result();
    await (await runner.send(agent, "s", "And hurry.")).result();
    await runner.resume(agent, "s", decideAll(paused));
    const { spans } = await runner.getTrace("s");

    const sent = spans.filter(({ details, start }) => details.sentAt <= start);
    expect(sent.map(({ details }) => details.task ?? details.text)).toEqual(["Pay.", "And hurry."]);
  });
});
