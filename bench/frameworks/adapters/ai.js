import { stepCountIs, ToolLoopAgent, tool } from "ai";
import { INSTRUCTIONS, PROMPT, TOOL } from "../workload.js";
import { languageModel } from "./shared/language-model.js";

export async function create({ model, execute, maxTurns }) {
  const agent = new ToolLoopAgent({
    model: languageModel(model, "v4"),
    instructions: INSTRUCTIONS,
    tools: { [TOOL.name]: tool({ description: TOOL.description, inputSchema: TOOL.schema, execute }) },
    stopWhen: stepCountIs(maxTurns),
    telemetry: { isEnabled: false },
  });
  return { run: async () => (await agent.generate({ prompt: PROMPT })).text };
}
