// options.delta: the experimental MessagesDeltaValue, which checkpoints message deltas.
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { Command, MessagesDeltaValue, StateSchema } from "@langchain/langgraph";
import { AIMessage, createAgent, humanInTheLoopMiddleware, tool } from "langchain";
import { INSTRUCTIONS, PROMPT, TOOL } from "../workload.js";

export async function create({ model, execute, maxTurns, dbPath, approval, options }) {
  class Scripted extends BaseChatModel {
    _llmType() {
      return "scripted";
    }
    bindTools() {
      return this;
    }
    async _generate(messages) {
      const last = messages.at(-1);
      const { text = "", calls } = await model(
        last.type === "tool" ? last.content : undefined,
        () => messages.filter((m) => m.type === "tool").length,
      );
      const tool_calls = calls.map((c) => ({ type: "tool_call", id: c.id, name: TOOL.name, args: JSON.parse(c.json) }));
      return { generations: [{ text, message: new AIMessage({ content: text, tool_calls }) }] };
    }
  }
  let checkpointer;
  if (dbPath) {
    const { SqliteSaver } = await import("@langchain/langgraph-checkpoint-sqlite");
    checkpointer = SqliteSaver.fromConnString(dbPath);
    checkpointer.setup();
  }
  const agent = createAgent({
    model: new Scripted({}),
    systemPrompt: INSTRUCTIONS,
    tools: [tool(execute, { ...TOOL })],
    checkpointer,
    middleware: approval ? [humanInTheLoopMiddleware({ interruptOn: { [TOOL.name]: true } })] : [],
    stateSchema: options.delta ? new StateSchema({ messages: MessagesDeltaValue }) : undefined,
  });
  async function invoke(id, input) {
    const durable = dbPath && { durability: "sync", configurable: { thread_id: id } };
    const state = await agent.invoke(input, { recursionLimit: 3 * maxTurns, ...durable });
    return state.__interrupt__ ? "paused" : state.messages.at(-1).content;
  }
  return {
    run: (id) => invoke(id, { messages: [{ role: "user", content: PROMPT }] }),
    recover: (id) => invoke(id, null),
    approve: (id) => invoke(id, new Command({ resume: { decisions: [{ type: "approve" }] } })),
    synchronous: () => checkpointer.db.pragma("synchronous", { simple: true }),
  };
}
