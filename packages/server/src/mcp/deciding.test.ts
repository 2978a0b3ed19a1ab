import { externalTool, textOf, tool } from "@nonoka/core";
import { calls } from "@nonoka/testing";
import { expect, it } from "vitest";
import { z } from "zod";
import { byName, byOwner, setUp } from "../../test/fixtures.js";
import { eventually } from "../../test/flows.js";
import { mcpClient } from "../../test/mcp-client.js";

const question = { name: "ask", description: "", isQuestion: true, by: "owner", execution: { readOnly: true } };
const ask = externalTool({ ...question, parameters: z.object({}) });

it("returns a run that pauses, and gives its answer once a person has decided elsewhere", async () => {
  const api = await setUp();
  const mcp = await mcpClient(api.url);
  const paused = await mcp.ask({ requestId: "r" });
  expect(paused).toMatchObject({
    status: "paused",
    pending: [{ kind: "approval", tool: "refund", args: { cents: 900 } }],
    next: expect.stringMatching(/the staff to approve a call.*POST \/sessions\/{id}\/resume.*run_status/),
  });
  expect(await mcp.status(paused.sessionId)).toEqual(paused);
  await api.decide(paused.sessionId, paused.pending[0].id);
  expect(await mcp.status(paused.sessionId)).toMatchObject({ status: "completed", data: "All done." });
  expect(await mcp.ask({ requestId: "r" })).toMatchObject({ data: "All done.", repeated: true });
  expect(api.refunds).toHaveLength(1);
});

it.each([
  ["approval", (run) => tool({ name: "act", description: "", needsApproval: { by: "owner" }, run })],
  ["approval", () => externalTool({ ...question, name: "act", parameters: z.object({}), needsApproval: true })],
  ["external", () => externalTool({ name: "act", description: "", parameters: z.object({}) })],
  ["in_doubt", (run) => tool({ name: "act", description: "", timeoutMs: 1, run: () => new Promise(run) })],
])(
  "leaves a pending %s as it is, whatever an operator's model sends",
  async (kind, make) => {
    let runs = 0;
    const api = await setUp({ replies: [calls("act"), "Done."], agent: { tools: [make(() => void runs++)] } });
    const mcp = await mcpClient(api.url);
    const { sessionId, pending } = await mcp.ask({ requestId: "r" });
    expect(pending).toMatchObject([{ kind }]);
    const before = [runs, await api.runner.getSession(sessionId)];

    expect(await mcp.ask({ requestId: "r" })).toMatchObject({ status: "paused", repeated: true });
    expect((await mcp.ask({ sessionId, prompt: "Yes, I approve." })).error.code).toBe("session_unfinished");
    expect((await mcp.cancel(sessionId)).error.code).toBe("forbidden");
    const decisions = { [pending[0].id]: { type: kind === "approval" ? "approve" : "result", result: "ok" } };
    for (const extra of [{ decisions }, { supersede: true }, { rewindTo: 1 }, { plan: {} }]) {
      expect((await mcp.ask({ sessionId, ...extra })).error.code).toBe("invalid_request");
      expect((await mcp.call("run_status", { sessionId, ...extra })).error.code).toBe("invalid_request");
    }
    expect(await mcp.status(sessionId)).toMatchObject({ status: "paused", pending });
    expect([runs, await api.runner.getSession(sessionId)]).toEqual(before);
  },
  60_000,
);

it("leaves a call that a cancel has cut off in doubt, when the next prompt asks for it again", async () => {
  let runs = 0;
  function run(_, { signal }) {
    runs++;
    return new Promise((_, reject) => signal.addEventListener("abort", reject));
  }
  const api = await setUp({
    replies: () => calls("act"),
    agent: { tools: [tool({ name: "act", description: "", run })] },
  });
  const mcp = await mcpClient(api.url);
  const first = mcp.ask();
  await eventually(() => runs).toBe(1);
  const [{ id: sessionId }] = (await api.runner.listSessions()).sessions;
  await mcp.cancel(sessionId);
  expect((await first).status).toBe("cancelled");
  expect(await mcp.ask({ sessionId, prompt: "It did not happen." })).toMatchObject({ pending: [{ kind: "in_doubt" }] });
  expect(runs).toBe(1);
});

it("takes a prompt as the answer to the agent's question, once", async () => {
  const replies = [calls("ask"), ({ messages }) => `Refunding ${textOf(messages.at(-1))}.`];
  const mcp = await mcpClient((await setUp({ ...byOwner, replies, agent: { tools: [ask] } })).url, "ann");
  const { sessionId, next } = await mcp.ask();
  expect(next).toMatch(/^The agent asks a question.*as the prompt\.$/);
  const answer = { sessionId, prompt: "order 7", requestId: "r" };
  expect(await mcp.ask(answer)).toEqual({ sessionId, status: "completed", data: "Refunding order 7." });
  expect(await mcp.ask(answer)).toMatchObject({ data: "Refunding order 7.", repeated: true });
});

it("does not let staff answer a question that is the customer's", async () => {
  const callers = byName({ ann: { owner: "ann" }, sam: { name: "sam", roles: [] } });
  const { url } = await setUp({ ...callers, replies: [calls("ask"), "Done."], agent: { tools: [ask] } });
  const { sessionId } = await (await mcpClient(url, "ann")).ask();
  const sam = await mcpClient(url, "sam");
  expect((await sam.status(sessionId)).next).toContain("You cannot answer");
  expect((await sam.ask({ sessionId })).error.code).toBe("session_unfinished");
});

it("approves nothing with the answer to a question that was asked beside a gated call", async () => {
  let runs = 0;
  const act = tool({ name: "act", description: "", needsApproval: { by: "owner" }, run: () => runs++ });
  const content = ["ask", "act"].map((name) => ({ type: "tool_call", name, arguments: "{}" }));
  const { url } = await setUp({ replies: [{ content, finish: "tool_calls" }, "Done."], agent: { tools: [ask, act] } });
  const mcp = await mcpClient(url);
  const { sessionId } = await mcp.ask();
  expect(await mcp.ask({ sessionId, prompt: "Yes." })).toMatchObject({ pending: [{ kind: "approval", tool: "act" }] });
  expect(runs).toBe(0);
});
