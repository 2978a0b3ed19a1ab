// Each process is both a worker and a client. The server is never killed.
import { Client, Connection, WorkflowFailedError } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";

export async function launch({ id, address, codePath, calls, needsApproval, execute, options }) {
  Runtime.install({ logger: new DefaultLogger("ERROR") });
  const worker = await Worker.create({
    connection: await NativeConnection.connect({ address }),
    taskQueue: id,
    workflowBundle: { codePath },
    activities: { work: execute },
  });
  void worker.run();
  const client = new Client({ connection: await Connection.connect({ address }) });
  const handle = client.workflow.getHandle(id);

  const result = () =>
    handle.result().catch((error) => {
      if (error instanceof WorkflowFailedError) return `failed: ${error.cause.cause?.message ?? error.cause.message}`;
      throw error;
    });
  return {
    async run() {
      const args = [{ calls, needsApproval, ...options }];
      await client.workflow.start("flow", { workflowId: id, taskQueue: id, args });
      return needsApproval ? handle.query("status") : result();
    },
    recover: result,
    approve: () => handle.signal("approve").then(result),
  };
}
