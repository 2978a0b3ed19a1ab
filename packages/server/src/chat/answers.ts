import { type Decision, NonokaError } from "@nonoka/core";
import { notFound } from "../access/session-ids.js";
import { HttpError } from "../http/errors.js";
import type { Started } from "../runs/launch.js";
import { resumeRun } from "../runs/requests.js";
import type { Asked } from "./call-parts.js";
import { type Chat, type OpenChat, readFrom, sessionOf } from "./chat.js";
import { answersOf, type Listed, positionOf } from "./request.js";
import type { ChatStream } from "./stream.js";

type Decisions = Record<string, Decision>;
type Answer = Asked & { decision: Decision };

/**
 * Gives the run the approvals and the tool results that one of the page's messages holds. That message then goes on, or
 * is sent whole if it is not the one that the page is adding to.
 */
export async function answer(given: Chat, message: Listed, isContinued: boolean): Promise<ChatStream> {
  const answers = answersOf(message);
  if (answers.size === 0) {
    const fault = "The last message must be the user's, or answer an approval or a tool.";
    throw new HttpError("invalid_request", fault, { field: `messages.${message.index}` });
  }
  const session = await sessionOf(given);
  if (!session) throw notFound(given.id);
  const chat = await readFrom(given, session, positionOf(message, session.id) ?? 0, [message.id]);
  const asked = askedOf(chat, answers);
  const [first] = asked;
  // If the page was asked for none of them, the Runner says why they are not this caller's to give.
  const { run, error } = await decide(chat, first ? decisionsOf(asked) : Object.fromEntries(answers), asked.length > 0);
  const { length = 0 } = (await sessionOf(chat)) ?? {};

  const reply = first?.reply ?? chat.conversation.current;
  if (!reply) throw notFound(given.id);
  const had = message.metadata?.seq ?? asked.reduce((latest, { seq }) => Math.max(latest, seq), -1);
  return { chat, subject: { reply, after: isContinued ? had : -1 }, run, length: run ? run.after + 2 : length, error };
}

/** For answers that come with a new message. The run that they set off is left to the caller. */
export async function answerBeside(chat: OpenChat, message: Listed): Promise<Started | undefined> {
  const open = askedOf(chat, answersOf(message)).filter(
    ({ callId, pendingId }) => chat.conversation.waitOf(callId)?.id === pendingId,
  );
  return open.length > 0 ? (await decide(chat, decisionsOf(open), true)).run : undefined;
}

function askedOf({ conversation }: OpenChat, answers: ReadonlyMap<string, Decision>): Answer[] {
  return [...answers].flatMap(([id, decision]) => {
    const asked = conversation.asked(id);
    return asked && !asked.reply.isDropped ? { ...asked, decision } : [];
  });
}

function decisionsOf(answers: readonly Answer[]): Decisions {
  return Object.fromEntries(answers.map(({ pendingId, decision }) => [pendingId, decision]));
}

/**
 * An answer that comes too late is dropped, and the rest are given. A page cannot take it back, and would otherwise never
 * be shown what did happen. `error` says who was first.
 */
async function decide(
  chat: OpenChat,
  given: Decisions,
  wereAsked: boolean,
): Promise<{ run?: Started; error?: string | undefined }> {
  const { api, caller, session } = chat;
  const decisions = { ...given };
  let error: string | undefined;
  for (let isOwed = true; isOwed; ) {
    try {
      const { run } = await resumeRun(api, caller, session, decisions);
      return "status" in run ? { error } : { run, error };
    } catch (thrown) {
      const decided = thrown instanceof HttpError ? thrown.details.decided : undefined;
      // The run has been cancelled meanwhile.
      if (wereAsked && thrown instanceof NonokaError && thrown.code === "unknown_pending") return { error };
      if (!decided || !wereAsked) throw thrown;
      if (decided.decision !== "expire") error ??= (thrown as HttpError).message;
      delete decisions[decided.pendingId];
      // No worker may have closed a call that has expired.
      isOwed =
        Object.keys(decisions).length > 0 ||
        (decided.decision === "expire" && (await sessionOf(chat))?.status === "paused");
    }
  }
  return { error };
}
