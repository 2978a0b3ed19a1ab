import { never, type Process } from "./process.js";

/** The Runners' `onPending`. */
export async function announce(process: Process, session: string, id: string): Promise<void> {
  if (process.isDead) return never();
  const fault = process.fault("announcement");
  if (fault === "crash before an announcement") return process.crash();
  if (fault === "onPending throws") throw new Error("The pager is down.");
  if (fault === "onPending hangs") return never();
  process.world.record({ type: "announced", session, id });
  if (fault === "crash after an announcement") return process.crash();
}
