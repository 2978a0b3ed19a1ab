import { NonokaError, type PendingCall } from "@nonoka/core";
import { hasEnded } from "@nonoka/core/internal";
import { reportError } from "../invocation/execute.js";
import { hasExpired } from "../runs/decisions.js";
import type { Followed } from "../runs/follow-run.js";
import { reportResult } from "../runs/report-result.js";
import { showPendingCall } from "../runs/show-pending.js";
import { askDecision } from "./ask-decision.js";
import type { Chat, Conversation } from "./conversation.js";

/** Whether the run waits for nothing but the person's next line. */
export function isAsking({ result }: Followed): boolean {
  return result.status === "paused" && result.pending.length > 0 && result.pending.every((call) => call.isQuestion);
}

/**
 * Follows a run to its end, asking for a decision at each pause, and then does the same for any run that waiting
 * messages start. Returns the run that is left unfinished, if there is one.
 */
export async function settle(
  chat: Chat,
  conversation: Conversation,
  first: Followed | undefined,
): Promise<Followed | undefined> {
  const { cli } = chat;
  for (let open = first; ; ) {
    if (open && hasEnded(open.result.status)) {
      reportResult(cli, open);
      open = undefined;
    }
    if (cli.signals.draining) return open;
    let next = await conversation.catchUp();
    if (!next && open?.result.status === "paused") {
      const { pending } = open.result;
      const call = pending.find(({ isQuestion }) => !isQuestion);
      if (call) next = await decide(chat, conversation, call);
      // One answer closes all the questions of one reply, but not those of another agent.
      else
        for (const question of pending)
          if (String(question.path) === String(pending[0]?.path)) showPendingCall(cli.terminal, question);
    }
    if (!next) return open;
    open = next;
  }
}

/** Each answer is committed as it is given, so that none is lost if the person then leaves. */
async function decide(
  { cli, input }: Chat,
  conversation: Conversation,
  call: PendingCall,
): Promise<Followed | undefined> {
  while (!cli.signals.draining) {
    // A whole line that was typed before the call is shown is a message, and no decision.
    conversation.outbox.open();
    const decision = await askDecision(cli.terminal, input, call);
    input.restoreDraft();
    if (!decision) break;
    if (hasExpired(call)) {
      cli.terminal.warn("That call expired before it was answered.");
      return conversation.resume({}, [call]);
    }
    try {
      return await conversation.resume({ [call.id]: decision }, [call]);
    } catch (error) {
      if (!(error instanceof NonokaError)) throw error;
      if (error.code === "decision_conflict") {
        cli.terminal.warn(error.message);
        return (await conversation.catchUp()) ?? conversation.resume({}, [call]);
      }
      if (!["invalid_decision", "invalid_receipt"].includes(error.code)) throw error;
      reportError(cli, error);
    }
  }
  return undefined;
}
