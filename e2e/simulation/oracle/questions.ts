import { type Check, repliesIn, textIn } from "./check.js";
import { saidIn, Utterances } from "./utterances.js";

/**
 * A message answers a question if it is sent once the question is known to be pending. A message that was stored before
 * the model asked is no answer, and only such a message may close a question as not asked. `messagesInOrder` checks
 * which of several messages is the answer.
 */
export const questionsHold: Check = (history, report) => {
  const utterances = new Utterances(history);
  const turns = new Map<number, number>();
  /** Where a client first learnt of each question, by its session and call. */
  const known = new Map<string, number>();

  history.forEach((event, index) => {
    if (event.type === "replied" || event.type === "settled") {
      const { session } = event.type === "replied" ? event.operation : event;
      const pending = event.type === "settled" ? event.pending : "pending" in event.reply ? event.reply.pending : [];
      for (const { callId } of pending.filter(({ kind }) => kind === "question")) {
        const since = known.get(`${session} ${callId}`) ?? index;
        known.set(`${session} ${callId}`, since);
        const owed = event.type === "settled" ? utterances.owed(session, index) : [];
        const answer = owed.find(({ kind, sent }) => kind === "next_turn" && sent > since);
        if (answer) report(index, `${callId} is still pending, though ${answer.id} answers it.`);
      }
    }
    if (event.type === "modelReplied") turns.set(event.turn, index);
    if (event.type !== "modelAsked" || !event.turn) return;

    const { session, messages } = event;
    let askedAt = 0;
    messages.forEach((message, at) => {
      const { role, callId } = message;
      if (role === "assistant") askedAt = turns.get(repliesIn([message])[0] ?? 0) ?? 0;
      if (role !== "tool") return;
      const answer = utterances.get(saidIn([message])[0]?.id ?? "");
      if (answer && answer.stored < askedAt) report(index, `${answer.id} answers ${callId}, which was asked after it.`);

      const since = known.get(`${session} ${callId}`);
      if (since === undefined || !textIn(message).includes("Not asked")) return;
      const read = saidIn(messages.slice(0, at)).map(({ id }) => id);
      const isUnread = utterances
        .of(session)
        .some(({ id, kind, sent }) => kind === "next_turn" && sent < since && !read.includes(id));
      if (!isUnread) report(index, `${callId} was closed as not asked, though the user had it before they wrote.`);
    });
  });
};
