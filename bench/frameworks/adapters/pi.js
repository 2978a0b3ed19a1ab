// @earendil-works/pi-agent-core. pi validates arguments itself, against the zod schema's JSON Schema.
import { Agent } from "@earendil-works/pi-agent-core";
import { createAssistantMessageEventStream } from "@earendil-works/pi-ai/utils/event-stream";
import { z } from "zod";
import { INSTRUCTIONS, PROMPT, TOOL } from "../workload.js";
import { MODEL, scriptedStream } from "./shared/pi-stream.js";

export async function create({ model, execute }) {
  const tools = [
    {
      name: TOOL.name,
      label: TOOL.name,
      description: TOOL.description,
      parameters: { ...z.toJSONSchema(TOOL.schema) },
      execute: async (_id, args) => ({ content: [{ type: "text", text: await execute(args) }], details: {} }),
    },
  ];
  const streamFn = scriptedStream(model, createAssistantMessageEventStream);
  return {
    async run() {
      const agent = new Agent({ initialState: { systemPrompt: INSTRUCTIONS, model: MODEL, tools }, streamFn }); // an Agent is one conversation
      await agent.prompt(PROMPT);
      return agent.state.messages.at(-1).content[0].text;
    },
  };
}
