import { textOf } from "../messages/message.js";
import { addSpend, type Spend } from "../models/usage.js";
import { callOf, forgetCall, openCall } from "./call-rules.js";
import { workOf } from "./helpers.js";
import type { RecordedDecision } from "./records.js";
import type { Rules } from "./reducer.js";
import { addGuidance, addMessage, type HelperPoint, type Session, type Thread } from "./session.js";

const BATCHES_KEPT = 3;

/** How model calls, compactions and the decisions of extensions move a turn along. */
export const turnRules: Rules<
  "model_briefed" | "model_replied" | "model_failed" | "aside_replied" | "context_compacted" | "loop_steered"
> = {
  model_briefed(session, thread, { digest, briefing }) {
    thread.briefing = digest;
    if (briefing) session.briefings.push(digest);
  },

  model_replied(session, thread, { path, message, finish, refusal, spend }) {
    const { run } = thread;
    charge(session, path, spend);
    forgetHelpers(session, thread, "compaction");
    retireBatch(session, thread);
    thread.measured = spend.usage && { messages: thread.context.length, tokens: spend.usage.inputTokens };
    addMessage(thread, message);
    for (const part of message.content) {
      if (part.type !== "tool_call") continue;
      openCall(session, part.id, part.name, part.arguments, path).wireId = part.wireId;
      run.batch.push(part.id);
    }
    run.open = run.batch.length;
    run.steps += run.open;
    run.turns++;
    run.phase = run.open > 0 ? "called" : "answered";
    run.reply = { text: textOf(message), finish, refusal };
    run.cutOffs = finish === "length" ? run.cutOffs + 1 : 0;
    run.toolsDisabled = false;
    session.takeovers = 0;
  },

  model_failed(session, _, { path, spend }) {
    if (spend) charge(session, path, spend);
  },

  aside_replied(session, { run }, { path, key, text, spend }) {
    charge(session, path, spend);
    workOf(run, key).asides[key] = text;
  },

  context_compacted(session, thread, { pieces }) {
    const old = thread.context;
    thread.context = pieces.flatMap((piece) => ("role" in piece ? piece : old.slice(piece[0], piece[1])));
    thread.compactions++;
    thread.measured = undefined;
    forgetHelpers(session, thread, "compaction");
  },

  loop_steered(session, thread, { point, decisions, termination }) {
    const { run } = thread;
    forgetHelpers(session, thread, point);
    let feedback = "";
    for (const decision of decisions) {
      if (decision.state !== undefined) run.extensionState[decision.extension] = decision.state;
      if (decision.feedback) feedback += feedback ? `\n\n${decision.feedback}` : decision.feedback;
      if (decision.disableTools) run.toolsDisabled = true;
      if (decision.replacementContent !== undefined && run.reply) run.reply.text = decision.replacementContent;
      run.failure ??= decision.failure;
    }

    if (point === "afterRun") {
      run.concluded = { termination: termination ?? run.failure };
      return;
    }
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

function sendsBack({ continueLoop, feedback }: RecordedDecision): boolean {
  return continueLoop ?? Boolean(feedback);
}

function retireBatch(session: Session, { run }: Thread): void {
  if (run.batch.length === 0) return;
  if (run.earlierBatches.unshift(run.batch.map((callId) => callOf(session, callId))) > BATCHES_KEPT)
    run.earlierBatches.pop();
  for (const callId of run.batch) delete session.calls[callId];
  run.batch = [];
}

function forgetHelpers(session: Session, { run }: Thread, point: HelperPoint): void {
  const work = run.helpers[point];
  if (!work) return;
  for (const callId of work.calls) forgetCall(session, callId);
  delete run.helpers[point];
}

/** One ledger: a sub-agent's spend is also that of every run above it. */
function charge(session: Session, path: readonly string[] | undefined, spend: Spend): void {
  const { model, usage, costUsd, estimate } = spend;
  for (const ledger of [
    session,
    session.root.run,
    ...(path?.map((callId) => (session.children[callId] as Thread).run) ?? []),
  ]) {
    addSpend(ledger.usage, spend);
    ledger.estimated.tokens += estimate?.tokens ?? 0;
    ledger.estimated.costUsd += estimate?.costUsd ?? 0;
  }
  if (usage && costUsd === undefined) {
    session.unpriced[model] ??= { inputTokens: 0, outputTokens: 0 };
    session.unpriced[model].inputTokens += usage.inputTokens;
    session.unpriced[model].outputTokens += usage.outputTokens;
  }
}
