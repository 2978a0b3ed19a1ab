import { isOpen, stepOf, subAgentOf } from "@nonoka/core/internal";
import { dispatch } from "../../calls/dispatch.js";
import { dropCalls } from "../../frames/abandoned-calls.js";
import type { Body } from "./body.js";
import { type Operation, UNDO } from "./operation.js";
import { record } from "./record.js";

// New code may make a read at a point that the run has passed, and the rest of the replay may depend on it. So it is made
// during the replay. Its result comes before all that are still to come, then and later, so that it changes no race.

/** `forgotten`: the keys that the run has had before, which are therefore no deploy's. */
export function isInsertedRead(body: Body, operation: Operation, forgotten: () => Set<string>): boolean {
  const { key, call, after } = operation;
  if (!isRead(operation)) return false;
  if (call) return isOpen(call) && "isInserted" in call.origin && call.origin.isInserted === true;
  if (after > body.horizon || forgotten().has(key)) return false;
  return body.next !== undefined || body.frame.hasUnclaimed((each) => !stepOf(each)?.startsWith(UNDO));
}

export async function runInserted(body: Body, operation: Operation): Promise<void> {
  const { work } = operation;
  const call = operation.call ?? record(body, operation, true).call;
  if (work.type === "call") await dispatch(body.frame.scope, call, work.tool, work.options);
  // Other results will come first, so it has to be made like any new step.
  if (isOpen(call)) forget(body, [operation], "it had to wait, and is asked for anew");
}

/** Records the reads that a body had asked for when it failed, or a later replay would take them for a deploy's. */
export function forgetUnmadeReads(body: Body): void {
  const unmade = body.asked.filter((operation) => !operation.call && isRead(operation));
  const known = new Set(unmade.length > 0 ? body.frame.state?.forgotten : []);
  forget(
    body,
    unmade.filter(({ key }) => !known.has(key)),
    "its workflow had failed",
  );
}

function forget(body: Body, operations: readonly Operation[], because: string): void {
  const calls = operations.map((operation) => operation.call ?? record(body, operation).call);
  dropCalls(body.frame, calls, because);
  for (const operation of operations) body.detach(operation);
}

function isRead({ work }: Operation): boolean {
  if (work.type !== "call") return false;
  const { tool } = work;
  return tool.execution.readOnly === true && !tool.external && !subAgentOf(tool);
}
