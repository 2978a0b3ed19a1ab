// Default settings, so a recovery waits up to 30 s for the dead process's lease.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { postgresStore, Runner, tool, transactionalTool, workflow } from "../../nonoka.js";

export async function launch({ id, url, calls, needsApproval, execute, options }) {
  const declaration = {
    name: "work",
    description: "Does one unit of work.",
    parameters: z.object({ i: z.number() }),
    needsApproval,
  };
  async function insert({ i }, { tx }) {
    await tx.query("INSERT INTO effects VALUES ($1)", [i]);
    return execute(i);
  }
  const work = options?.isTransaction
    ? transactionalTool({ ...declaration, url, run: insert })
    : tool({ ...declaration, run: ({ i }) => execute(i) });
  const flow = workflow({ name: "flow", run: (w) => Promise.all(calls.map((i) => w.call(`work ${i}`, work, { i }))) });
  const runner = new Runner({ checkpoint: postgresStore({ url }) });
  const session = await runner.getSession(id);

  const answerOf = (result) => (result.pending?.[0].kind === "in_doubt" ? "in doubt" : result.status);
  const resume = (options) =>
    runner.resume(flow, id, options).then(answerOf, (error) => {
      if (error.code === "session_busy") return error.code;
      throw error;
    });
  return {
    run: async () => answerOf(await runner.runWorkflow(flow, undefined, { sessionId: id })),
    async recover() {
      for (; ; await sleep(1000)) {
        const answer = await resume();
        if (answer !== "session_busy") return answer;
      }
    },
    approve: () => resume({ decisions: { [session.pending[0].id]: { type: "approve" } } }),
  };
}
