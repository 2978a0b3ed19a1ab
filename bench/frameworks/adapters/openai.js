// The SDK has no checkpointer. Its documented point for serializing a RunState is an approval
// interruption, so the durable mode interrupts every turn, overwrites one row, approves and goes
// on. The table and its pragmas are ours, and it has no lock: what is measured is the SDK alone.
import { Agent, Runner, RunState, setTraceProcessors, setTracingDisabled, tool, Usage } from "@openai/agents";
import { INSTRUCTIONS, PROMPT, TOOL } from "../workload.js";

setTracingDisabled(true);
setTraceProcessors([]);

export async function create({ model, execute, maxTurns, dbPath, approval }) {
  const isResult = (item) => item.type === "function_call_result";
  async function getResponse({ input }) {
    const last = input.at(-1);
    const reply = await model(isResult(last) ? last.output.text : undefined, () => input.filter(isResult).length);
    const output = reply.text
      ? [
          {
            type: "message",
            role: "assistant",
            status: "completed",
            content: [{ type: "output_text", text: reply.text }],
          },
        ]
      : reply.calls.map((c) => ({
          type: "function_call",
          callId: c.id,
          name: TOOL.name,
          arguments: c.json,
          status: "completed",
        }));
    return { usage: new Usage(), output };
  }
  const agent = new Agent({
    name: "bench",
    instructions: INSTRUCTIONS,
    model: { getResponse },
    tools: [
      tool({
        name: TOOL.name,
        description: TOOL.description,
        parameters: TOOL.schema,
        execute,
        needsApproval: Boolean(dbPath),
      }),
    ],
  });
  const runner = new Runner({ tracingDisabled: true });
  if (!dbPath) return { run: async () => (await runner.run(agent, PROMPT, { maxTurns })).finalOutput };

  const { default: Database } = await import("better-sqlite3");
  const db = new Database(dbPath);
  db.pragma("journal_mode = WAL");
  db.pragma("synchronous = NORMAL");
  db.exec("CREATE TABLE IF NOT EXISTS runs (id TEXT PRIMARY KEY, state TEXT)");
  const save = db.prepare("INSERT OR REPLACE INTO runs VALUES (?, ?)");
  const load = db.prepare("SELECT state FROM runs WHERE id = ?").pluck();

  async function drive(id, input) {
    for (;;) {
      if (input instanceof RunState) for (const call of input.getInterruptions()) input.approve(call);
      const result = await runner.run(agent, input, { maxTurns });
      save.run(id, result.state.toString());
      if (!result.interruptions.length) return result.finalOutput;
      if (approval) return "paused";
      input = result.state;
    }
  }
  const resume = async (id) => drive(id, await RunState.fromString(agent, load.get(id)));
  return {
    run: (id) => drive(id, PROMPT),
    recover: resume,
    approve: resume,
    synchronous: () => db.pragma("synchronous", { simple: true }),
  };
}
