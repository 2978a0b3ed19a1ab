import type { ToolMessage } from "../messages/message.js";
import { shortenResult } from "../messages/shorten.js";
import { noteEffect, resolveRepeated } from "./effects.js";
import { helperCallsOf, workOf } from "./helpers.js";
import type { CallResult } from "./records.js";
import type { Rules } from "./reducer.js";
import { addGuidance, addMessage, type Call, type Session, type StepState, type Thread } from "./session.js";

const MAX_REASON_LENGTH = 4000;
const ROOT_PATH: readonly string[] = Object.freeze([]);

/** The life of a call: requested, waiting, decided, started, retried, finished. */
export const callRules: Rules<
  | "tool_requested"
  | "tool_waiting"
  | "tool_decided"
  | "tool_started"
  | "tool_retrying"
  | "tool_finished"
  | "step_skipped"
> = {
  tool_requested(session, { run }, { path, callId, tool, arguments: args, step, parent, helper }) {
    Object.assign(openCall(session, callId, tool, args, path), { step, parent, helper });
    if (parent !== undefined) {
      const caller = callOf(session, parent);
      caller.nested ??= [];
      caller.nested.push(callId);
    } else if (helper !== undefined) {
      workOf(run, helper).calls.push(callId);
    } else if (step !== undefined && run.plan) {
      run.plan.steps[step] = { status: "open", callId };
    }
  },

  tool_waiting(session, _, record) {
    const {
      callId,
      pendingId,
      kind,
      arguments: args,
      fingerprint,
      execution,
      reason,
      attemptOver,
      repeats,
      key,
    } = record;
    const call = callOf(session, callId);
    Object.assign(call, { arguments: args, execution, pending: { id: pendingId, kind, fingerprint, reason } });
    call.waits++;
    if (kind === "approval") call.approval = undefined;
    // From here on, the host may run it at any time.
    if (kind === "external") call.marker = { holder: undefined };
    if (attemptOver && call.marker) call.marker.isOver = true;
    if (repeats !== undefined) Object.assign(call, { repeats, key });
  },

  tool_decided(session, _, { callId, pendingId, decision, digest, arguments: edited }) {
    const call = callOf(session, callId);
    session.decisions[pendingId] = { digest, run: session.root.run.number };
    if (decision === "approve") {
      call.approval = { fingerprint: call.pending?.fingerprint ?? "", edited: edited !== undefined };
      if (edited !== undefined) Object.assign(call, { arguments: edited, edited: true });
    }
    if (decision === "retry" || decision === "result") resolveRepeated(session, call);
    if (decision === "retry") Object.assign(call, { marker: undefined, mayHaveLanded: undefined });
    call.pending = undefined;
  },

  tool_started(session, _, { callId, attempt, execution, arguments: rewritten }) {
    const call = callOf(session, callId);
    call.attempts = attempt;
    call.execution = execution;
    // A sub-agent keeps its progress in the journal, so it is never in doubt.
    if (!(callId in session.children)) call.marker = { holder: session.holder };
    call.pending = undefined;
    if (rewritten !== undefined) call.arguments = rewritten;
  },

  tool_retrying(session, _, { callId, mayHaveLanded }) {
    const call = callOf(session, callId);
    call.marker = undefined;
    call.pending = undefined;
    call.mayHaveLanded ||= mayHaveLanded;
  },

  tool_finished(session, thread, result) {
    const { run } = thread;
    const call = callOf(session, result.callId);
    call.result = result;
    call.marker = undefined;
    call.pending = undefined;
    noteEffect(session, call, result);
    forgetDescendants(session, call);
    // A nested result is no progress: a parent that crashes after new calls each time would never be stopped.
    if (call.parent === undefined) session.takeovers = 0;
    if (result.failure) (result.failure.reason === "safety" ? session.root : thread).run.failure ??= result.failure;

    if (call.step !== undefined && run.plan) {
      run.plan.steps[call.step] = stepState(result);
      forgetCall(session, call.id);
    } else if (call.parent === undefined && call.helper === undefined) {
      if (result.status === "not_run") run.steps--;
      if (--run.open === 0) closeBatch(session, thread);
    }
  },

  step_skipped(_, { run }, { step, reason }) {
    if (run.plan) run.plan.steps[step] = { status: "skipped", reason };
  },
};

export function openCall(session: Session, id: string, tool: string, args: string, path = ROOT_PATH): Call {
  const call: Call = { id, tool, path, proposed: args, arguments: args, attempts: 0, waits: 0 };
  session.calls[id] = call;
  return call;
}

export function callOf(session: Session, callId: string): Call {
  const call = session.calls[callId];
  if (!call) throw new Error(`call ${callId} is not open`);
  return call;
}

export function forgetCall(session: Session, callId: string): void {
  const call = session.calls[callId];
  if (call) forgetDescendants(session, call);
  delete session.calls[callId];
}

/** No model reads a step's exit code, so one that is not 0 must keep the next step from running. */
function stepState({ status, output, receipt, notes = [], interrupted }: CallResult): StepState {
  if (status === "ok" && !receipt?.exitCode) return { status, output };
  return {
    status: "failed",
    reason: [output.text.slice(0, MAX_REASON_LENGTH).toWellFormed(), ...notes].join("\n"),
    interrupted,
  };
}

function forgetDescendants(session: Session, call: Call): void {
  if (call.nested) for (const callId of call.nested.splice(0)) forgetCall(session, callId);
  const child = session.children[call.id];
  if (!child) return;
  for (const callId of [...child.run.batch, ...helperCallsOf(child.run)]) forgetCall(session, callId);
  delete session.children[call.id];
}

/** Results are committed as they arrive, but enter the history together and in the order of their calls. */
function closeBatch(session: Session, thread: Thread): void {
  let guidance = "";
  for (const callId of thread.run.batch) {
    const call = callOf(session, callId);
    const result = call.result as CallResult;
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

function toolMessage({ id, wireId, tool }: Call, result: CallResult, shown: string): ToolMessage {
  const text = result.notes ? `${shown}\n\n${result.notes.join("\n")}` : shown;
  const { media } = result.output;
  const message: ToolMessage = {
    role: "tool",
    callId: id,
    name: tool,
    content: media ? [{ type: "text", text }, ...media] : text,
  };
  if (wireId) message.wireId = wireId;
  if (result.status !== "ok") message.isError = true;
  if (result.protected) message.protected = true;
  if (result.status === "unknown" || result.mayHaveActed || result.pausesRepeat)
    message.metadata = { mayHaveActed: true };
  return message;
}
