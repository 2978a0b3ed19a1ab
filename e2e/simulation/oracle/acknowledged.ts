import type { Reply } from "../events.js";
import { type Check, receiptIn, seenCalls } from "./check.js";

const RUN_RESULTS: readonly Reply["status"][] = ["completed", "paused", "waiting", "failed", "cancelled"];

export function isLastWord(reply: Reply): boolean {
  return reply.status === "completed" || reply.status === "cancelled" || (reply.status === "failed" && reply.isFinal);
}

/** What a client has been told stays true: how a run ended, that a decision was taken, that a prompt was stored. */
export const repliesHold: Check = (history, report) => {
  const endings = new Map<string, string>();
  const decided = new Set<string>();
  const prompts = new Map<string, string>();
  const deleted = new Set<string>();

  history.forEach((event, index) => {
    if (event.type === "deleted") deleted.add(event.session);
    if (event.type === "audited") {
      for (const [prompt, session] of prompts) {
        const times = event.prompts.filter((stored) => stored === prompt).length;
        if (session === event.session && times !== 1) report(index, `"${prompt}" is stored ${times} times.`);
      }
    }
    if (event.type !== "replied" || !RUN_RESULTS.includes(event.reply.status)) return;
    const { reply, operation } = event;
    const { session, run, request, decisions = {} } = operation;
    if (deleted.has(session)) report(index, `${run} ran again after its session was deleted.`);
    if (request?.kind === "prompt") prompts.set(`${request.job} for ${request.id}`, session);

    const ending = endings.get(`${session} ${run}`);
    if (ending && ending !== JSON.stringify(reply)) report(index, `${run} had already ended with ${ending}.`);
    if (isLastWord(reply)) endings.set(`${session} ${run}`, JSON.stringify(reply));

    for (const id of Object.keys(decisions)) decided.add(`${session} ${id}`);
    for (const { id } of reply.status === "paused" ? reply.pending : [])
      if (decided.has(`${session} ${id}`)) report(index, `${id} is pending, though it has been decided.`);
  });
};

/** A result that a model or code is given belongs to that call's own effect, and never changes afterwards. */
export const resultsHold: Check = (history, report) => {
  const refs = new Map<string, string>();
  const shown = new Map<string, string>();

  history.forEach((event, index) => {
    function checkReceipt(ref: string, receipt: string | undefined): void {
      if (receipt && refs.get(receipt) !== ref) report(index, `${ref} was given ${receipt}, which is not its own.`);
    }
    if (event.type === "effect") refs.set(event.effect.receipt, event.effect.args.ref);
    if (event.type === "received") checkReceipt(event.ref, receiptIn(event.result));
    if (event.type !== "modelAsked") return;
    for (const { callId, ref, isError, receipt } of seenCalls(event.messages)) {
      if (!isError) checkReceipt(ref, receipt);
      const call = `${event.session} ${callId}`;
      const result = isError ? "an error" : (receipt ?? "a success");
      const before = shown.get(call) ?? result;
      shown.set(call, result);
      if (before !== result) report(index, `The result of ${callId} was ${before}, and is now ${result}.`);
    }
  });
};
