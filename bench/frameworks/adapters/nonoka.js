// Nonoka with its default settings. It syncs around a tool with side effects, and not around a read.
import { defineAgent, tool } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { INSTRUCTIONS, PROMPT, TOOL } from "../workload.js";

export async function create({ model, execute, maxTurns, dbPath, approval, options }) {
  const provider = {
    name: "scripted",
    async generate({ messages }) {
      const last = messages.at(-1);
      const { calls, text } = await model(
        last.role === "tool" ? last.content : undefined,
        () => messages.filter(({ role }) => role === "tool").length,
      );
      const usage = { inputTokens: 1, outputTokens: 1 };
      if (text) return { content: [{ type: "text", text }], finish: "stop", usage };
      const content = calls.map(({ id, json }) => ({
        type: "tool_call",
        wireId: id,
        name: TOOL.name,
        arguments: json,
      }));
      return { content, finish: "tool_calls", usage };
    },
  };
  const { name, description, schema } = TOOL;
  const work = tool({
    name,
    description,
    parameters: schema,
    execution: { readOnly: options.readOnly },
    needsApproval: approval,
    run: execute,
  });
  const agent = defineAgent({
    name: "bench",
    model: "scripted/model",
    systemPrompt: INSTRUCTIONS,
    tools: [work],
    maxTurns,
    maxSteps: null,
  });
  const checkpoint = dbPath ? (await import("@nonoka/store-sqlite")).sqliteStore({ path: dbPath }) : memoryStore();
  const newRunner = () => new Runner({ providers: [provider], checkpoint });
  const runner = newRunner();

  const answerOf = (result) => result.data ?? (result.pending?.[0].kind === "in_doubt" ? "in doubt" : result.status);
  return {
    run: async (sessionId) => answerOf(await runner.runReact(agent, PROMPT, { sessionId })),
    // A new Runner, as after a restart: the one that ran the session still has it in memory.
    recover: async (sessionId) => answerOf(await newRunner().resume(agent, sessionId)),
    async approve(sessionId) {
      const { pending } = await runner.getSession(sessionId);
      const decisions = Object.fromEntries(pending.map(({ id }) => [id, { type: "approve" }]));
      return answerOf(await runner.resume(agent, sessionId, { decisions }));
    },
  };
}
