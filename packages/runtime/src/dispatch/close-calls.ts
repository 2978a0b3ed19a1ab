import type { CallResult } from "@nonoka/core";
import { type Call, isInDoubt, type Session } from "@nonoka/core/internal";
import type { Journal } from "../journal/writer.js";
import { finishRecord, told } from "./finish.js";

/** Gives open calls a result that says what is known of each, so that the history can be sent again. All, by default. */
export function closeOpenCalls(
  journal: Journal,
  because: string,
  isClosed: (call: Call) => boolean = () => true,
): Call[] {
  const open = Object.values(journal.session.calls).filter((call) => !call.result && isClosed(call));
  // Innermost first: closing a call forgets the calls below it.
  for (const call of open.reverse())
    journal.stage(finishRecord(call, { ...closingResult(journal.session, call, because), interrupted: true }));
  return open;
}

/** Nested calls and a sub-agent's, at any depth. */
export function isBelow({ id }: Call): (call: Call) => boolean {
  return (call) => call.id.startsWith(`${id}.`) || call.path.includes(id);
}

function closingResult(session: Session, call: Call, because: string): CallResult {
  if (isInDoubt(call)) {
    return {
      ...told("unknown", `Interrupted, because ${because}. Its outcome is unknown: it may have taken effect.`),
      pausesRepeat: true,
    };
  }
  if (call.effects || call.id in session.children)
    return told("error", `Stopped before it finished, because ${because}.`);
  return told(
    "not_run",
    call.attempts > 0 ? `Interrupted, because ${because}. It had no effect.` : `Never started, because ${because}.`,
  );
}
