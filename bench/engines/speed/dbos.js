// As in DBOS's programming guide, with its defaults apart from the log level.
import { DBOS } from "@dbos-inc/dbos-sdk";

export async function launch({ url, effect, lastStep }) {
  const chain = DBOS.registerWorkflow(
    async (steps) => {
      let sum = 0;
      for (let i = 1; i <= steps; i++) sum += parseInt(await DBOS.runStep(() => effect(i), { name: "effect" }), 10);
      if (lastStep) await DBOS.runStep(lastStep, { name: "last" });
      return sum;
    },
    { name: "chain" },
  );
  DBOS.setConfig({ name: "bench", systemDatabaseUrl: url, logLevel: "error" });
  await DBOS.launch();

  return {
    run: async (workflowID, steps) => (await DBOS.startWorkflow(chain, { workflowID })(steps)).getResult(),
    recovered: (workflowID) => DBOS.retrieveWorkflow(workflowID).getResult(),
  };
}
