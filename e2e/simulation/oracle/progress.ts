import { type Check, ENDED } from "./check.js";

/** `code_changed` has a check of its own. */
const ALWAYS_POSSIBLE = ["session_busy", "store_unavailable", "lease_lost", "crash_loop", "code_changed"];
/** The same, as a worker's logger is told of them. */
const ALWAYS_REPORTED = /cannot be reached|has been failed without being loaded|no longer fits workflow/;
/** No generated code throws these, so one that ends a run has come from a mistake in the runtime. */
const INTERNAL_ERROR = /Cannot read|is not a function|is not iterable|is not defined|call stack/;

/** Every call of the Runner returns, every pause has someone to wait for, and every run ends once they answer. */
export const runsEnd: Check = (history, report) => {
  history.forEach((event, index) => {
    if (event.type === "audited" && !ENDED.includes(event.status ?? ""))
      report(index, `${event.session} is ${event.status ?? "missing"}, though everything has been answered.`);
    if (event.type === "reported" && !ALWAYS_REPORTED.test(event.message))
      report(index, `A worker could not go on: ${event.message}`);
    if (event.type !== "replied") return;
    const { reply, operation } = event;
    if (reply.status === "hung") report(index, `The ${operation.method} never returned.`);
    // A fresh fork is paused like this too, but only in the store: a resume goes on with it.
    if (reply.status === "paused" && reply.pending.length === 0) report(index, "The run paused with nothing pending.");
    if (reply.status === "failed" && INTERNAL_ERROR.test(reply.message))
      report(index, `The run failed with an internal error: ${reply.message}`);
    const expected = [...ALWAYS_POSSIBLE, ...(operation.mayThrow ?? [])];
    if (operation.suspends && operation.method === "resume") expected.push("run_suspended");
    if (reply.status === "threw" && !expected.includes(reply.code ?? ""))
      report(index, `The ${operation.method} threw ${reply.code}: ${reply.message}`);
  });
};
