import { mediaBytesOf } from "../messages/media.js";
import { answerOf, sourcesOf } from "../messages/reply.js";
import { addSpend, type Spend } from "../models/usage.js";
import { hasActed, newCall } from "./call.js";
import { batchOf } from "./call-tree.js";
import { guardRewound } from "./effects.js";
import { callsIn, closeFrame, forgetCalls, openFrame } from "./frames.js";
import type { HistoryPieces, RecordedDecision } from "./records.js";
import type { Rules } from "./reducer.js";
import { addGuidance, addMessage, type Session, type Thread } from "./session.js";

const BATCHES_KEPT = 3;

/** How model calls, handoffs, changes to the history and the decisions of extensions move a turn along. */
export const turnRules: Rules<
  | "model_briefed"
  | "model_replied"
  | "model_failed"
  | "aside_replied"
  | "handed_off"
  | "context_compacted"
  | "history_rewound"
  | "loop_steered"
> = {
  model_briefed(session, thread, { digest, briefing }) {
    thread.briefing = digest;
    if (briefing) session.briefings.push(digest);
  },

  model_replied(session, thread, record) {
    const { path, message, finish, refusal, spend } = record;
    const { run } = thread;
    charge(session, path, spend);
    closeFrame(session, run, "compaction");
    retireBatch(session, thread);
    thread.measured = spend.usage && { messages: thread.context.length, tokens: spend.usage.inputTokens };
    addMessage(thread, message);
    for (const part of message.content) {
      if (part.type !== "tool_call") continue;
      session.calls[part.id] = newCall(
        part.id,
        part.name,
        part.arguments,
        { type: "model", wireId: part.wireId },
        record,
      );
      run.batch.push(part.id);
    }
    run.open = run.batch.length;
    run.steps += run.open;
    run.turns++;
    run.phase = run.open > 0 ? "called" : "answered";
    const sources = sourcesOf(message);
    run.reply = { text: answerOf(message), finish, refusal, sources: sources.length > 0 ? sources : undefined };
    run.cutOffs = finish === "length" ? run.cutOffs + 1 : 0;
    run.toolsDisabled = false;
    session.takeovers = 0;
  },

  model_failed(session, _, { path, spend }) {
    if (spend) charge(session, path, spend);
  },

  aside_replied(session, { run }, { path, point, key, text, spend }) {
    charge(session, path, spend);
    openFrame(session, run, { type: "code", point }).replies[key] = text;
  },

  handed_off(_, thread, { seq, to }) {
    const { run } = thread;
    thread.active = to === thread.agent ? undefined : to;
    thread.measured = undefined;
    run.handoffs = { count: (run.handoffs?.count ?? 0) + 1, seq };
  },

  context_compacted(session, thread, { pieces }) {
    rewrite(thread, pieces);
    closeFrame(session, thread.run, "compaction");
  },

  history_rewound(session, root, { seq, pieces, closing, effects, active }) {
    session.rewoundAt = seq;
    rewrite(root, pieces);
    if (closing) root.transcript?.push(...root.context.slice(-closing));
    root.active = active;
    session.received.messages = [];
    guardRewound(session, effects);
  },

  loop_steered(session, thread, { point, decisions, termination }) {
    const { run } = thread;
    let feedback = "";
    for (const decision of decisions) {
      if (decision.state !== undefined) run.extensionState[decision.extension] = decision.state;
      if (decision.feedback) feedback += feedback ? `\n\n${decision.feedback}` : decision.feedback;
      if (decision.disableTools) run.toolsDisabled = true;
      if (decision.replacementContent !== undefined && run.reply)
        run.reply = { ...run.reply, text: decision.replacementContent, sources: undefined };
      run.failure ??= decision.failure;
    }

    const frame = run.frames[point];
    if (point === "afterRun") {
      run.concluded = { termination: termination ?? run.failure };
      run.afterRunActed ||= callsIn(session, frame).some(hasActed);
    }
    // A resume asks again before the same turn, and the callbacks must then find the effects that they have had.
    if (point === "beforeTurn" && run.failure) forgetCalls(session, frame, (call) => !hasActed(call));
    else closeFrame(session, run, point);

    if (point === "afterRun") return;
    if (point === "beforeFinalAnswer") {
      if (run.failure) return;
      run.phase = decisions.some(sendsBack) ? "ready" : "accepted";
      if (run.phase === "ready") addGuidance(thread, feedback || "Continue.");
      return;
    }
    if (feedback) addGuidance(thread, feedback);
    retireBatch(session, thread);
    run.phase = point === "beforeTurn" && !run.failure ? "prepared" : "ready";
  },
};

function rewrite(thread: Thread, pieces: HistoryPieces): void {
  const old = thread.context;
  thread.context = pieces.flatMap((piece) => ("role" in piece ? piece : old.slice(piece[0], piece[1])));
  thread.mediaBytes = thread.context.reduce((sum, { content }) => sum + mediaBytesOf(content), 0);
  thread.compactions++;
  thread.measured = undefined;
}

function sendsBack({ continueLoop, feedback }: RecordedDecision): boolean {
  return continueLoop ?? Boolean(feedback);
}

function retireBatch(session: Session, { run }: Thread): void {
  if (run.batch.length === 0) return;
  if (run.earlierBatches.unshift(batchOf(session, run)) > BATCHES_KEPT) run.earlierBatches.pop();
  for (const callId of run.batch) delete session.calls[callId];
  run.batch = [];
}

/** A sub-agent's spend is also that of every run above it. */
function charge(session: Session, path: readonly string[] | undefined, spend: Spend): void {
  const { model, usage, costUsd } = spend;
  addTo(session, spend);
  addTo(session.root.run, spend);
  if (path) for (const callId of path) addTo((session.children[callId] as Thread).run, spend);
  if (usage && costUsd === undefined) {
    session.unpriced[model] ??= { inputTokens: 0, outputTokens: 0 };
    session.unpriced[model].inputTokens += usage.inputTokens;
    session.unpriced[model].outputTokens += usage.outputTokens;
  }
}

function addTo({ usage, estimated }: Pick<Session, "usage" | "estimated">, spend: Spend): void {
  addSpend(usage, spend);
  estimated.tokens += spend.estimate?.tokens ?? 0;
  estimated.costUsd += spend.estimate?.costUsd ?? 0;
}
