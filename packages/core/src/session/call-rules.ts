import type { ToolMessage } from "../messages/message.js";
import { shortenResult } from "../messages/shorten.js";
import { type Call, newCall, parentOf, resultOf, updateCall } from "./call.js";
import { callOf, forgetCallsBelow } from "./call-tree.js";
import { guardAbandoned, settleRepeated, trackEffect } from "./effects.js";
import { forgetCalls, forgetLastFailures, frameOf, openFrame } from "./frames.js";
import { takeEvent, takeMessage } from "./received.js";
import type { CallRecord, CallResult, JournalRecord } from "./records.js";
import type { Rules } from "./reducer.js";
import { addGuidance, addMessage, addToTask, type Session, type Thread } from "./session.js";
import { noteChange, noteDecision, trackWait } from "./waits.js";

/** What the life of a call means for the rest of the session. */
export const callRules: Rules<CallRecord["type"] | "calls_abandoned" | "step_skipped"> = {
  tool_requested(session, { run }, record) {
    const { callId, tool, origin } = record;
    session.calls[callId] = newCall(callId, tool, record.arguments, origin, record);
    const frame = openFrame(session, run, origin);
    frame.calls.push(callId);
    frame.requested++;
  },

  repeat_detected: (session, _, record) => advance(session, record),
  tool_waiting: endAttempt,
  tool_retrying: endAttempt,
  tool_started: (session, _, record) => advance(session, record),

  tool_decided(session, _, record) {
    const call = advance(session, record);
    noteDecision(session, record, record);
    if (record.decision === "retry") settleRepeated(session, call);
  },

  tool_finished(session, thread, record) {
    const { run } = thread;
    const { status, failure } = record;
    const call = advance(session, record);
    forgetCallsBelow(session, call);
    noteChange(session, call);
    if (record.tookEvent !== undefined) takeEvent(session, record.tookEvent);
    if (record.tookMessage !== undefined) {
      takeMessage(session, record.tookMessage);
      addToTask(run, record.output.text);
      run.turnsBeforeAnswer = run.turns;
      run.handoffs &&= { ...run.handoffs, count: 0 };
    }
    // A nested result is no progress: a parent that crashes after new calls each time would never be stopped.
    if (parentOf(call) === undefined) session.takeovers = 0;
    if (failure) (failure.reason === "safety" ? session.root : thread).run.failure ??= failure;

    if (call.origin.type !== "model") return;
    if (status === "not_run") run.steps--;
    if (--run.open === 0) closeBatch(session, thread);
  },

  calls_abandoned(session, { run }, { callIds }) {
    const calls = new Set(callIds.map((callId) => callOf(session, callId)));
    for (const call of calls) guardAbandoned(session, call);
    const [first] = calls;
    const frame = first && frameOf(session, run, first.origin);
    if (frame && frame === run.frames.afterRun) run.afterRunActed = true;
    forgetCalls(session, frame, (call) => calls.has(call));
  },

  step_skipped(_, { run }, { step, reason }) {
    if (run.plan) run.plan.skipped[step] = reason;
  },
};

function advance(session: Session, record: CallRecord): Call {
  const call = callOf(session, record.callId);
  const wasWaiting = call.state.status === "waiting";
  updateCall(call, record, session.holder ?? "");
  if (wasWaiting || record.type === "tool_waiting") trackWait(session, call);
  // From here on, this call answers for the effect that it has taken over.
  if ("repeats" in record && record.repeats?.key !== undefined) delete session.guarded.byCall[record.repeats.callId];
  trackEffect(session, call);
  return call;
}

function endAttempt(session: Session, _: Thread, record: JournalRecord<"tool_waiting" | "tool_retrying">): void {
  const { frame } = advance(session, record);
  // A failure that a tool returned is its answer, and a person's no stands.
  if (record.failed)
    forgetLastFailures(session, frame, (call) => resultOf(call)?.status === "error" && call.effect !== "done");
}

/** Results are committed as they arrive, but enter the history together and in the order of their calls. */
function closeBatch(session: Session, thread: Thread): void {
  let guidance = "";
  for (const callId of thread.run.batch) {
    const call = callOf(session, callId);
    const result = resultOf(call) as CallResult;
    const { text } = result.output;
    const whole = toolMessage(call, result, text);
    const seen =
      result.shown === undefined ? whole : toolMessage(call, result, shortenResult(text, result.shown, callId));
    addMessage(thread, seen, whole);
    if (result.guidance) guidance += guidance ? `\n${result.guidance}` : result.guidance;
  }
  if (guidance) addGuidance(thread, guidance);
  thread.run.phase = "observed";
}

function toolMessage({ id, tool, origin, effect }: Call, result: CallResult, shown: string): ToolMessage {
  const text = result.notes ? `${shown}\n\n${result.notes.join("\n")}` : shown;
  const { media } = result.output;
  const message: ToolMessage = {
    role: "tool",
    callId: id,
    name: tool,
    content: media ? [{ type: "text", text }, ...media] : text,
  };
  if (origin.type === "model" && origin.wireId) message.wireId = origin.wireId;
  if (result.status !== "ok") message.isError = true;
  if (result.protected) message.protected = true;
  if (result.status !== "ok" && effect !== "none") message.metadata = { mayHaveActed: true };
  if (result.tookMessage !== undefined) message.metadata = { isAnswer: true };
  return message;
}
