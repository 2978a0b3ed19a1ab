import type { Reply } from "../events.js";
import { type Check, isRunResult, receiptIn, seenCalls } from "./check.js";
import { saidIn, Utterances } from "./utterances.js";
import { isAcknowledged } from "./winners.js";

export function isLastWord(reply: Reply): boolean {
  return reply.status === "completed" || reply.status === "cancelled" || (reply.status === "failed" && reply.isFinal);
}

/** What a client has been told stays true: how a run ended, that a decision was taken, that a prompt was stored. */
export const repliesHold: Check = (history, report) => {
  const endings = new Map<string, { text: string; index: number }>();
  const utterances = new Utterances(history);
  /** Where each decision was first acknowledged, and where each process last began a call or wrote. */
  const decided = new Map<string, number>();
  const lastActive = new Map<number, number>();
  const deleted = new Set<string>();

  history.forEach((event, index) => {
    if (event.type === "deleted") deleted.add(event.session);
    if (event.type === "audited") {
      for (const { id } of utterances.owed(event.session, index).filter(({ kind }) => kind === "prompt")) {
        const times = saidIn(event.messages).filter((stored) => stored.id === id).length;
        if (times !== 1) report(index, `The prompt ${id} is stored ${times} times.`);
      }
    }
    if (event.type === "sent" || event.type === "written") lastActive.set(event.process, index);
    if (event.type !== "replied" || !isAcknowledged(event.reply)) return;
    const { reply, operation } = event;
    const { session, run, request, decisions = {} } = operation;
    for (const id of Object.keys(decisions))
      if (!decided.has(`${session} ${id}`)) decided.set(`${session} ${id}`, index);
    if (!isRunResult(reply)) return;
    if (deleted.has(session)) report(index, `${run} ran again after its session was deleted.`);

    // A resume gives the result of the session's latest run, which may be one that a message has started.
    const isOfRun = request || !utterances.of(session).some(({ kind, sent }) => kind !== "prompt" && sent < index);
    // Somebody else may have decided a call, and even ended the run, while word of a pause was on its way.
    const asOf = reply.status === "paused" ? (lastActive.get(event.process) ?? index) : index;
    const [ending, text] = [isOfRun && endings.get(`${session} ${run}`), JSON.stringify(reply)];
    if (ending && ending.index < asOf && ending.text !== text)
      report(index, `${run} had already ended with ${ending.text}.`);
    if (isOfRun && !ending && isLastWord(reply)) endings.set(`${session} ${run}`, { text, index });

    const isKnown = (id: string): boolean => id in decisions || (decided.get(`${session} ${id}`) ?? Infinity) < asOf;
    for (const { id } of reply.status === "paused" ? reply.pending : [])
      if (isKnown(id)) report(index, `${id} is pending, though it has been decided.`);
  });
};

/** A result that a model or code is given belongs to that call's own effect, and never changes afterwards. */
export const resultsHold: Check = (history, report) => {
  const refs = new Map<string, string>();
  const shown = new Map<string, string>();
  /**
   * The messages that a rewind replaces. If one answered a question, the rewind also drops the results of the other
   * calls in that reply.
   */
  const replaced = new Set<string | undefined>();
  const besideAnswer = new Map<string, string[]>();

  history.forEach((event, index) => {
    function checkReceipt(ref: string, receipt: string | undefined): void {
      if (receipt && refs.get(receipt) !== ref) report(index, `${ref} was given ${receipt}, which is not its own.`);
    }
    if (event.type === "effect") refs.set(event.effect.receipt, event.effect.args.ref);
    if (event.type === "received") checkReceipt(event.ref, receiptIn(event.result));
    if (event.type === "sent") replaced.add(event.operation.request?.rewindTo?.id);
    if (event.type !== "modelAsked") return;
    for (const { callId, ref, isError, receipt, answersBeside } of seenCalls(event.messages)) {
      if (!isError) checkReceipt(ref, receipt);
      const call = `${event.session} ${callId}`;
      const result = isError ? "an error" : (receipt ?? "a success");
      const before = shown.get(call) ?? result;
      shown.set(call, result);
      const answers = [...(besideAnswer.get(call) ?? []), ...answersBeside];
      besideAnswer.set(call, [...new Set(answers)]);
      if (before !== result && !answers.some((id) => replaced.has(id)))
        report(index, `The result of ${callId} was ${before}, and is now ${result}.`);
    }
  });
};
