import type { Call, CallResult, Session, Termination } from "@nonoka/core";
import { finishRecord, told } from "../dispatch/finish.js";
import { mayHaveActed } from "../dispatch/gate.js";
import type { Journal } from "../journal/journal.js";

/** Gives every open call a result that says what is known of it, so that the history can be sent again. */
export function closeOpenCalls(journal: Journal, because: string): Call[] {
  // Innermost first: closing a call forgets the calls below it.
  const open = Object.values(journal.session.calls)
    .filter((call) => !call.result)
    .reverse();
  for (const call of open) journal.stage(finishRecord(call, closingResult(journal.session, call, because)));
  return open;
}

/** Ends a run that will never be resumed. */
export function stageCancellation(journal: Journal, termination: Termination): Call[] {
  const closed = closeOpenCalls(
    journal,
    termination.reason === "superseded" ? "a new message took its place" : "the run was cancelled",
  );
  journal.stage({ type: "run_ended", status: "cancelled", termination });
  return closed;
}

export const CANCELLED: Termination = { reason: "cancelled", message: "The run was cancelled." };

function closingResult(session: Session, call: Call, because: string): CallResult {
  if (call.id in session.children)
    return told(
      "unknown",
      `The agent was stopped before it finished, because ${because}. It may have done part of its task.`,
    );
  if (mayHaveActed(call)) {
    return {
      ...told("unknown", `Interrupted, because ${because}. Its outcome is unknown: it may have taken effect.`),
      unsettled: true,
    };
  }
  return told(
    "not_run",
    call.attempts > 0 ? `Interrupted, because ${because}. It had no effect.` : `Never started, because ${because}.`,
  );
}
