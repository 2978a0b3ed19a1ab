// Durable mode is createDurableAgent with per-step checkpoints (recovery 'auto') and no replay cache.
// options.storageVersion 2: experimental, saves only what changed.
// options.memory: a fixed Memory with savePerStep, the docs' advice for smaller checkpoints.
import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { INSTRUCTIONS, PROMPT, TOOL } from "../workload.js";
import { languageModel } from "./shared/language-model.js";

export async function create({ model, execute, maxTurns, dbPath, approval, options }) {
  const agent = new Agent({
    id: "bench",
    name: "bench",
    instructions: INSTRUCTIONS,
    model: languageModel(model, "v3"),
    tools: {
      [TOOL.name]: createTool({
        id: TOOL.name,
        description: TOOL.description,
        inputSchema: TOOL.schema,
        execute,
        requireApproval: approval,
      }),
    },
    memory: options.memory ? new (await import("@mastra/memory")).Memory() : undefined,
  });
  if (!dbPath) return { run: async () => (await agent.generate(PROMPT, { maxSteps: maxTurns })).text };

  const { Mastra } = await import("@mastra/core");
  const { createDurableAgent } = await import("@mastra/core/agent/durable");
  const { LibSQLStore } = await import("@mastra/libsql");
  const storage = new LibSQLStore({ id: "bench", url: `file:${dbPath}` });
  const durable = createDurableAgent({
    agent,
    maxSteps: maxTurns,
    cache: false,
    storageVersion: options.storageVersion,
  });
  new Mastra({ agents: { durable }, storage, logger: false, recovery: { durableAgents: "auto" } });
  await storage.init();

  async function finish(started) {
    const { output, cleanup } = await started;
    const text = await output.text;
    cleanup();
    return text;
  }
  return {
    async run(runId) {
      const memory = options.memory && { memory: { thread: runId, resource: "user" }, savePerStep: true };
      const started = durable.stream(PROMPT, { runId, maxSteps: maxTurns, closeOnSuspend: approval, ...memory });
      if (!approval) return finish(started);
      await (await started).output.text;
      return "paused";
    },
    // force: the owner is known to be dead, so don't wait up to 15 s for its claim to lapse.
    recover: (runId) => finish(durable.recover(runId, { force: true })),
    approve: (runId) => finish(durable.resume(runId, { approved: true })),
    synchronous: async () => (await storage.client.execute("PRAGMA synchronous")).rows[0].synchronous,
  };
}
