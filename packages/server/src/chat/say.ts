import { notFound } from "../access/session-ids.js";
import { resumeRun } from "../runs/requests.js";
import { addMessages } from "./add-messages.js";
import { answer } from "./answers.js";
import { findCut, findRegenerated, isEdit, newMessagesOf } from "./changes.js";
import { type Chat, type OpenChat, readFrom, sessionOf } from "./chat.js";
import type { Said } from "./entries.js";
import { startedOf, unlessBusy } from "./launching.js";
import { answersOf, type ChatBody, contentOf, type Listed, lastReplyIn, positionOf } from "./request.js";
import { type ChatStream, streamOf } from "./stream.js";

/** Brings the journal into line with the page's list: with its new messages, an edit, a cut or a reply to make again. */
export async function say(
  chat: Chat,
  body: ChatBody,
  list: readonly Listed[],
  ended: AbortSignal,
): Promise<ChatStream> {
  const session = await sessionOf(chat);
  const last = list.at(-1) as Listed;
  const lastReplyAt = list.reduce((at, message) => Math.max(at, positionOf(message, session?.id ?? "") ?? 0), 0);
  const open = session && (await readFrom(chat, session, lastReplyAt, [last.id]));
  const request = { chat, open, list, ended };
  const fresh = newMessagesOf(list, open?.conversation);
  const cut = open && findCut(list, open.conversation);
  if (fresh.length > 0) return addMessages(request, fresh, { rewindTo: cut?.seq, supersede: body.supersede });
  if (!open) throw notFound(chat.id);

  const { conversation } = open;
  const isRegeneration = body.trigger === "regenerate-message";
  const said = isRegeneration ? findRegenerated(list, conversation) : conversation.find(last.id);
  const message = list.find(({ id }) => id === said?.id);
  if (said?.role !== "user" || !message) return repeat(open, undefined, isRegeneration);

  const isChanged = message === last && isEdit(said, await contentOf(chat, message));
  const isRetry = conversation.entries.at(-2) === said && conversation.status === "failed";
  const isReplaced = isChanged || (isRegeneration ? !isRetry : cut !== undefined && body.messageId === said.id);
  if (isReplaced) return addMessages(request, [message], { rewindTo: said.seq });
  // The page sends an answer by itself, naming its last message, which may be a user's that is queued.
  const holder = lastReplyIn(list);
  if (!isRegeneration && said.from === undefined && holder && answersOf(holder).size > 0)
    return answer(chat, holder, false);
  return repeat(open, said, isRegeneration);
}

/** A message that is sent twice is answered twice, and run once. A run that has stopped short is taken up again. */
async function repeat(chat: OpenChat, said: Said | undefined, mayRetry: boolean): Promise<ChatStream> {
  const { api, caller, session, conversation } = chat;
  const { current: reply } = conversation;
  const subject = said ? { messageId: said.id } : reply && { reply, after: -1 };
  if (!subject) throw notFound(chat.id);
  const isOwed = session.interrupted || (mayRetry && session.status === "failed");
  return streamOf(chat, subject, isOwed ? startedOf(await unlessBusy(resumeRun(api, caller, session, {}))) : undefined);
}
