// An approval is a message that the workflow waits for.

export async function launch({ id, url, calls, needsApproval, execute, options, isSecond }) {
  const { DBOS, KnexDataSource } = await import(options?.isTransaction ? "./dbos-knex/index.js" : "@dbos-inc/dbos-sdk");
  const source = options?.isTransaction && new KnexDataSource("app", { client: "pg", connection: url });
  async function insert(i) {
    await source.client("effects").insert({ i });
    return execute(i);
  }
  const call = (i) =>
    source
      ? source.runTransaction(() => insert(i), { name: "work" })
      : DBOS.runStep(() => execute(i), { name: "work" });

  const flow = DBOS.registerWorkflow(
    async () => {
      if (needsApproval) {
        await DBOS.setEvent("status", "paused");
        if (!(await DBOS.recv("approval", 3600))) return "not approved";
      }
      const results = await Promise.allSettled(calls.map(call));
      return results.find(({ reason }) => reason)?.reason.message ?? "completed";
    },
    { name: "flow" },
  );
  // A process recovers the workflows of its own executor id, so two live processes must not share one.
  DBOS.setConfig({
    name: "bench",
    systemDatabaseUrl: url,
    logLevel: "error",
    ...(isSecond && { executorID: "second" }),
  });
  await DBOS.launch();

  const result = () => DBOS.retrieveWorkflow(id).getResult();
  return {
    async run() {
      await DBOS.startWorkflow(flow, { workflowID: id })();
      return needsApproval ? DBOS.getEvent(id, "status") : result();
    },
    recover: result,
    approve: () => DBOS.send(id, true, "approval").then(result),
  };
}
