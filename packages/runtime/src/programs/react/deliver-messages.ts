import type { SentMessage } from "@nonoka/core/internal";
import type { Journal } from "../../journal/writer.js";
import type { RunScope } from "../../observe/scope.js";

/** Puts the messages that have come for this turn in the conversation. They are committed, so that a chat sees them before the reply. */
export function deliverMessages({ journal, thread, parent }: RunScope): Promise<void> | undefined {
  const { messages } = journal.session.received;
  // Once `beforeTurn` has been asked, a message would get past a guardrail there.
  if (parent || messages.length === 0 || thread.run.phase === "prepared") return undefined;
  const due = messages.filter(({ afterRun }) => !afterRun);
  stageDelivery(journal, due);
  return due.length > 0 ? journal.commit() : undefined;
}

export function stageDelivery(journal: Journal, sent: readonly SentMessage[]): void {
  if (sent.length === 0) return;
  journal.stage({ type: "messages_delivered", messages: sent.map(({ seq, message }) => ({ seq, message })) });
}
