import { defineAgent, type ModelProvider, workflow } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";

/** The first `w.agent` of a process loads a JSON Schema validator. That takes real time, which virtual time would outrun. */
export async function warmUp(): Promise<void> {
  const agent = defineAgent({ name: "agent", model: "scripted/agent" });
  const provider: ModelProvider = {
    name: "scripted",
    generate: async () => ({ content: [{ type: "text", text: "Done." }], finish: "stop" }),
  };
  const runner = new Runner({ checkpoint: memoryStore(), providers: [provider] });
  await runner.runWorkflow(workflow({ name: "warm-up", run: (w) => w.agent("ask", agent, "Begin.") }));
  await runner.close();
}
