import { CallFailedError, type Termination, type Undo } from "@nonoka/core";
import {
  type Call,
  callsIn,
  excerpt,
  isCapability,
  isOpen,
  messageOf,
  placeOfResult,
  resultOf,
  stepOf,
} from "@nonoka/core/internal";
import { dispatch } from "../../calls/dispatch.js";
import { Stop } from "../../control/stop.js";
import { askAboutDoubts, dropCalls } from "../../frames/abandoned-calls.js";
import { loadResult, unwrap } from "../../frames/result-for-code.js";
import { checkedText } from "./arguments.js";
import type { Body } from "./body.js";
import type { Operation, Recorded } from "./operation.js";
import { finishWith, originOf } from "./record.js";

/** The key under which a failure is recorded before anything is undone, so that no deploy can let the body go on. */
export const FAILED = "#failed";
/** What the key of an undo begins with. */
export const UNDO = "#undo/";

const MAX_MESSAGE_LENGTH = 4000;
const MAX_LISTED = 10;

export function terminationOf(error: unknown): Termination {
  const { why } =
    error instanceof CallFailedError && error.step ? Stop.stepFailed(error.step, error.message) : Stop.from(error);
  const termination = why.kind === "fail" ? why.termination : { reason: "error" as const, message: messageOf(error) };
  return { ...termination, message: termination.message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed() };
}

/**
 * Ends a run whose body has thrown, and gives the stop for that: a pause while anything is in doubt or an undo waits.
 * With nothing to undo, the run keeps its open calls, and can be resumed like any other that has failed.
 */
export async function failAndUndo(body: Body, termination: Termination, isRecorded: boolean): Promise<Stop> {
  const { frame } = body;
  const { scope } = frame;
  const mayHaveActed = ({ call }: Operation): boolean =>
    hasSucceeded(call) || (call !== undefined && isOpen(call) && call.effect !== "none");
  const isFinal = isRecorded || body.undoable.some(mayHaveActed);
  if (isFinal && !isRecorded)
    finishWith(frame, frame.request("w.fail", "{}", originOf(FAILED, body.position)), { ...termination });

  for (const { call, work } of [...body.open.values()])
    if (isOpen(call) && call.effect === "possible" && work.type === "call")
      await dispatch(scope, call, work.tool, work.options);
  const open = callsIn(scope.journal.session, frame.state).filter(
    (call) => isOpen(call) && !stepOf(call)?.startsWith(UNDO),
  );
  // A host that has been handed a call may be carrying it out.
  const withHosts = new Set(body.undoable.filter(mayHaveActed).map(({ call }) => call));
  const unsettled = new Set(open.filter((call) => askAboutDoubts(frame, call) || withHosts.has(call)));
  if (isFinal)
    dropCalls(
      frame,
      open.filter((call) => !unsettled.has(call)),
      "its workflow had failed",
    );
  if (unsettled.size > 0) return new Stop({ kind: "pause" });

  const shared = termination.reason === "safety";
  if (!isFinal) return new Stop({ kind: "fail", termination, shared });
  const faults = await undoAll(body);
  if (!faults) return new Stop({ kind: "pause" });
  const message = [termination.message, ...faults.slice(0, MAX_LISTED)].join("\n");
  const more =
    faults.length > MAX_LISTED ? `\n${faults.length - MAX_LISTED} more were not undone. The trace has them.` : "";
  return new Stop({ kind: "fail", termination: { ...termination, message: message + more }, shared, final: true });
}

/** Newest first. One that fails does not keep the rest from running. Gives what went wrong, or nothing if one waits. */
async function undoAll(body: Body): Promise<string[] | undefined> {
  const done = body.undoable.filter((operation): operation is Recorded => hasSucceeded(operation.call));
  const faults: string[] = [];
  for (const operation of done.sort((a, b) => placeOfResult(b.call) - placeOfResult(a.call))) {
    const undone = await undo(body, operation);
    if (typeof undone === "object" && isOpen(undone)) return undefined;
    const fault = typeof undone === "object" ? !hasSucceeded(undone) && resultOf(undone)?.output.text : undone;
    if (fault) faults.push(`"${operation.key}" was not undone: ${excerpt(fault, 300)}`);
  }
  // An undo that a deploy has taken out may have been under way.
  const isInDoubt = body.frame.unclaimed.filter(isOpen).filter((call) => askAboutDoubts(body.frame, call));
  return isInDoubt.length > 0 ? undefined : faults;
}

/** Gives the undo's call, or why there can be none. Gives nothing if there is nothing to undo. */
async function undo({ frame, position }: Body, { call, work }: Recorded): Promise<Call | string | undefined> {
  const key = `${UNDO}${stepOf(call)}`;
  const finished = frame.claim(key, (recorded) => !isOpen(recorded));
  if (finished) return finished;

  const result = await loadResult(frame.scope, call);
  let asked: Undo | undefined;
  let text: string;
  try {
    asked = work.type === "call" ? work.undo?.(unwrap(call, result)) : undefined;
    if (!asked) return undefined;
    if (!isCapability(asked.tool)) throw new Error("it must give { tool, args }, with a tool from tool()");
    text = checkedText(asked.args ?? {});
  } catch (error) {
    return `its undo function failed: ${messageOf(error)}`;
  }
  const undoing = frame.claim(key) ?? frame.request(asked.tool.name, text, originOf(key, position));
  await dispatch(frame.scope, undoing, undoing.tool === asked.tool.name ? asked.tool : undefined, {
    needsCertainty: true,
  });
  return undoing;
}

function hasSucceeded(call: Call | undefined): boolean {
  return call !== undefined && resultOf(call)?.status === "ok";
}
