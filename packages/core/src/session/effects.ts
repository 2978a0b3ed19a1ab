import { excerpt } from "../messages/shorten.js";
import type { CallResult } from "./records.js";
import type { Call, Session } from "./session.js";

const MAX_EFFECTS_KEPT = 30;

/** It has no result, and one of its own attempts may have taken effect. */
export function isInDoubt(call: Call): boolean {
  return !call.result && (call.marker !== undefined || call.mayHaveLanded === true) && !call.execution?.readOnly;
}

/** The innermost call in doubt among those that it made through `callTool`. */
export function nestedDoubt(session: Session, call: Call): Call | undefined {
  for (const id of call.nested ?? []) {
    const nested = session.calls[id];
    const found = nested && (nestedDoubt(session, nested) ?? (isInDoubt(nested) ? nested : undefined));
    if (found) return found;
  }
  return undefined;
}

/** An open call has done something, or may have: itself, or through the calls below it. */
export function hasBegunToAct(session: Session, call: Call): boolean {
  return (
    isInDoubt(call) ||
    call.effects !== undefined ||
    call.id in session.children ||
    nestedDoubt(session, call) !== undefined
  );
}

/** Tells the calls above a finished one of its effect, so that none of them can end as if nothing had happened. */
export function noteEffect(session: Session, call: Call, { status, mayHaveActed }: CallResult): void {
  if (call.parent === undefined && call.path.length === 0) return;
  const hadEffect = status === "ok" || status === "unknown" || mayHaveActed;
  // A sub-agent's own calls have spoken for it.
  if (!hadEffect || call.execution?.readOnly || call.id in session.children) return;
  const effect = `${call.tool} ${excerpt(call.arguments, 200)}${status === "ok" ? "" : " (may have happened)"}`;
  for (let above = callAbove(session, call); above; above = callAbove(session, above)) {
    above.effects = [...(above.effects ?? []), effect].slice(-MAX_EFFECTS_KEPT);
  }
}

function callAbove({ calls }: Session, { parent, path }: Call): Call | undefined {
  return calls[parent ?? path.at(-1) ?? ""];
}
