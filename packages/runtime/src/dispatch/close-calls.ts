import { type Call, type CallResult, isInDoubt, type Session } from "@nonoka/core";
import type { Journal } from "../journal/journal.js";
import { finishRecord, told } from "./finish.js";

/** Gives every open call at or below `path` a result that says what is known of it, so that the history can be sent again. */
export function closeOpenCalls(journal: Journal, because: string, path: readonly string[] = []): Call[] {
  const open = Object.values(journal.session.calls).filter(
    (call) => !call.result && call.path[path.length - 1] === path.at(-1),
  );
  // Innermost first: closing a call forgets the calls below it.
  for (const call of open.reverse())
    journal.stage(finishRecord(call, { ...closingResult(journal.session, call, because), interrupted: true }));
  return open;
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
