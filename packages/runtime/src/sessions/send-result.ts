import type { UserMessage } from "@nonoka/core";
import type { ReplyAddress, Session } from "@nonoka/core/internal";
import { post } from "../journal/inbox.js";
import type { Journal } from "../journal/writer.js";
import type { Environment } from "./environment.js";

const MAX_RESULT_LENGTH = 30_000;

/** Tells the session that started a run in the background how it has ended. Until that is recorded, the run stays due. */
export async function sendResult(env: Environment, journal: Journal): Promise<void> {
  const { session } = journal;
  const { replyTo } = session.root.run;
  if (replyTo?.owedFor === undefined) return;
  // The ending must be certain before anyone hears of it.
  await journal.commit(true);
  const message = { type: "message", message: messageFor(session, replyTo), to: { nonce: replyTo.nonce } } as const;
  try {
    await post(env.store, replyTo.sessionId, message, { id: `result-${session.nonce}-${replyTo.owedFor}` });
  } catch {
    return;
  }
  journal.stage({ type: "result_sent" });
  for (const worker of env.workers) worker.nudge();
}

function messageFor({ id, root }: Session, { callId, tool }: ReplyAddress): UserMessage {
  const { status, output, termination } = root.run;
  const whole = output?.text ?? termination?.message ?? "";
  const text = whole.length > MAX_RESULT_LENGTH ? `${whole.slice(0, MAX_RESULT_LENGTH).toWellFormed()}…` : whole;
  // Quoted, since it is a tool's text inside a message that the model takes for the user's.
  const quoted = output?.json && text === output.text ? text : JSON.stringify(text);
  const ending = { completed: `has completed, with the result ${quoted}`, failed: `has failed: ${quoted}` };
  const how = status === "completed" || status === "failed" ? ending[status] : "was cancelled.";
  return {
    role: "user",
    source: "background",
    content: `The work that call ${callId} (${tool}) started in the background ${how}`,
    metadata: { callId, sessionId: id, status },
  };
}
