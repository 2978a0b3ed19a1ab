// Runs in Temporal's sandbox. An approval is a signal that the workflow waits for.
import { condition, defineQuery, defineSignal, proxyActivities, setHandler } from "@temporalio/workflow";

export async function flow({ calls, needsApproval, retry }) {
  // An activity must have a timeout, and that is how the server learns that its worker has died.
  const { work } = proxyActivities({ startToCloseTimeout: "10s", retry });
  if (needsApproval) {
    let isApproved = false;
    setHandler(defineSignal("approve"), () => {
      isApproved = true;
    });
    setHandler(defineQuery("status"), () => "paused");
    await condition(() => isApproved);
  }
  await Promise.all(calls.map((i) => work(i)));
  return "completed";
}
