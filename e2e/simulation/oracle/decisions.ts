import type { Event } from "../events.js";
import { type Check, textIn } from "./check.js";
import { decisionsOf, describeWinner, Winners } from "./winners.js";

/** Each pending call is decided once. Its decider is acknowledged, and all others are told who that is. */
export const oneDecisionStands: Check = (history, report) => {
  const winners = new Winners(history);
  for (const { index, session, winner } of winners.claims) {
    const [first, now] = [winners.of(session, winner.pendingId) ?? winner, winner].map(describeWinner);
    if (first !== now) report(index, `${winner.pendingId} was decided as "${first}", and now as "${now}".`);
  }

  const sent = new Set<string>();
  history.forEach((event, index) => {
    if (event.type !== "sent" && event.type !== "replied") return;
    const { session } = event.operation;
    const own = decisionsOf(event.operation);
    for (const each of own) sent.add(`${session} ${each.pendingId} ${describeWinner(each)}`);
    if (event.type !== "replied" || event.reply.status !== "threw" || own.length === 0) return;

    const { code, decided } = event.reply;
    if (code === "session_busy") report(index, "A decision was refused, only because the session was held.");
    if (code === "unknown_pending" && own.every(({ pendingId }) => winners.of(session, pendingId)?.by))
      report(index, "A loser was not told whose decision stands.");
    if (code !== "decision_conflict") return;
    const rival = own.find(({ pendingId }) => pendingId === decided?.pendingId);
    if (!rival) report(index, "A conflict names none of the calls that were answered.");
    if (!decided || !rival) return;
    const named = describeWinner(decided);
    // A deadline or a message can decide a call too, and then there is no decider to name.
    if (decided.by !== undefined && !sent.has(`${session} ${decided.pendingId} ${named}`))
      report(index, `A conflict names "${named}", which nobody has sent.`);
    // A conflict does not say what a result was.
    if (named === describeWinner(rival) && decided.decision !== "result")
      report(index, `"${named}" is in conflict with itself.`);
  });
};

/** A call that the winner has rejected does not go on, and no loser's rejection is shown. Edits are for `approvedValues`. */
export const winnerIsCarriedOut: Check = (history, report) => {
  const winners = new Winners(history);
  /** The calls that wait for a decision which turns out to be a rejection. */
  const rejected = new Set<string>();
  /** A body may be shown a decision before it is recorded, so what code has caught counts from its process's next write. */
  const caught = new Map<number, string>();

  history.forEach((event, index) => {
    let errors = errorsIn(event);
    if (event.type === "caught") caught.set(event.process, (caught.get(event.process) ?? "") + event.message);
    if (event.type === "written" && event.records > 0) errors = caught.get(event.process) ?? "";
    if (event.type === "written" || event.type === "acquired") caught.delete(event.process);
    if (event.type === "decided" && winners.of(event.session, event.pending.id)?.decision === "reject")
      rejected.add(`${event.session} ${event.pending.callId}`);
    if (event.type === "attemptBegan" && rejected.has(`${event.attempt.session} ${event.attempt.callId}`))
      report(index, `${event.attempt.callId} runs, though it has been rejected.`);
    if (event.type === "modelAsked")
      for (const { callId, isError } of event.messages)
        if (!isError && rejected.has(`${event.session} ${callId}`))
          report(index, `${callId} has succeeded, though it has been rejected.`);

    for (const [, session = "", pendingId = "", person] of errors.matchAll(/<(\S+) (\S+) (\w+)>/g)) {
      const winner = winners.of(session, pendingId);
      if (winner && (winner.decision !== "reject" || winner.by !== person))
        report(index, `The rejection by ${person} was carried out, and had lost to "${describeWinner(winner)}".`);
    }
  });
};

function errorsIn(event: Event): string {
  if (event.type === "replied" && event.reply.status === "failed") return event.reply.message;
  return event.type === "modelAsked" ? event.messages.flatMap((each) => (each.isError ? textIn(each) : [])).join() : "";
}
