import type { Termination, Undo } from "@nonoka/core";
import {
  argumentsOf,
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
import { hasUndosBelow, mayNeedUndo, recordFailure, stopChildren } from "./failure.js";
import { forgetUnmadeReads } from "./inserted-reads.js";
import { type Recorded, UNDO } from "./operation.js";
import { record } from "./record.js";

const NOT_UNDONE = " was not undone: ";
const MAX_LISTED = 10;

/**
 * Ends a run whose body has thrown, and gives the stop for that: a pause while anything is in doubt or an undo waits.
 * With nothing to undo, the run keeps its open calls, and can be resumed like any other that has failed.
 */
export async function failAndUndo(body: Body, termination: Termination, isRecorded: boolean): Promise<Stop> {
  const { journal, path } = body.frame.scope;
  const isFinal =
    isRecorded ||
    body.undoable.some(({ call }) => mayNeedUndo(call)) ||
    [...body.open.values()].some(({ call }) => hasUndosBelow(journal.session, call));
  for (const operation of body.asked) if (!operation.call && operation.work.type === "value") record(body, operation);
  forgetUnmadeReads(body);
  if (isFinal && !isRecorded) recordFailure(journal, path, body.position, termination);
  if (!(await settleOpenCalls(body, isFinal))) return new Stop({ kind: "pause" });

  const shared = termination.reason === "safety";
  if (!isFinal) return new Stop({ kind: "fail", termination, shared });
  const own = await undoAll(body);
  if (!own) return new Stop({ kind: "pause" });
  const faults = [...faultsOfChildren(body).filter((line) => !termination.message.includes(line)), ...own];
  const more =
    faults.length > MAX_LISTED ? [`${faults.length - MAX_LISTED} more were not undone. The trace has them.`] : [];
  const message = [termination.message, ...faults.slice(0, MAX_LISTED), ...more].join("\n");
  return new Stop({ kind: "fail", termination: { ...termination, message }, shared, final: true });
}

/** Sees through what has begun, and returns whether it is known of every call whether it has happened. */
async function settleOpenCalls(body: Body, isFinal: boolean): Promise<boolean> {
  const { frame } = body;
  const { scope } = frame;
  for (const { call, work } of [...body.open.values()])
    if (isOpen(call) && call.effect === "possible" && work.type === "call")
      await dispatch(scope, call, work.tool, work.options);

  const unsettled = await stopChildren(body, "The workflow that called it has failed.");
  // A host that has been handed a call may be carrying it out.
  for (const { call } of body.undoable) if (call && isOpen(call) && mayNeedUndo(call)) unsettled.add(call);
  const open = callsIn(scope.journal.session, frame.state).filter(
    (call) => isOpen(call) && !stepOf(call)?.startsWith(UNDO),
  );
  for (const call of open) if (askAboutDoubts(frame, call)) unsettled.add(call);
  if (isFinal)
    dropCalls(
      frame,
      open.filter((call) => !unsettled.has(call)),
      "its workflow had failed",
    );
  return unsettled.size === 0;
}

function faultsOfChildren({ frame }: Body): string[] {
  const failed = callsIn(frame.scope.journal.session, frame.state).filter(
    (call) => call.subAgent !== undefined && !hasSucceeded(call),
  );
  return failed.flatMap(
    (call) =>
      resultOf(call)
        ?.output.text.split("\n")
        .filter((line) => line.includes(NOT_UNDONE)) ?? [],
  );
}

/** Newest first. One that fails does not keep the rest from running. Gives what went wrong, or nothing if one waits. */
async function undoAll(body: Body): Promise<string[] | undefined> {
  const done = body.undoable.filter((operation): operation is Recorded => hasSucceeded(operation.call));
  const faults: string[] = [];
  for (const operation of done.sort((a, b) => placeOfResult(b.call) - placeOfResult(a.call))) {
    const undone = await undo(body, operation);
    if (typeof undone === "object" && isOpen(undone)) return undefined;
    const fault = typeof undone === "object" ? !hasSucceeded(undone) && resultOf(undone)?.output.text : undone;
    if (fault) faults.push(`"${operation.key}"${NOT_UNDONE}${excerpt(fault, 300)}`);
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
    asked = work.type === "call" ? work.undo?.(unwrap(call, result), argumentsOf(call)) : undefined;
    if (!asked) return undefined;
    if (!isCapability(asked.tool)) throw new Error("it must give { tool, args }, with a tool from tool()");
    text = checkedText(asked.args ?? {});
  } catch (error) {
    return `its undo function failed: ${messageOf(error)}`;
  }
  const origin = { type: "code", step: key, after: position, undoes: call.id } as const;
  const undoing = frame.claim(key) ?? frame.request(asked.tool.name, text, origin);
  await dispatch(frame.scope, undoing, undoing.tool === asked.tool.name ? asked.tool : undefined);
  return undoing;
}

function hasSucceeded(call: Call | undefined): boolean {
  return call !== undefined && resultOf(call)?.status === "ok";
}
