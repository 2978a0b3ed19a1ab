import { notFound } from "../access/session-ids.js";
import { HttpError } from "../http/errors.js";
import { resumeRun } from "../runs/requests.js";
import { addMessages } from "./add-messages.js";
import { answer } from "./answers.js";
import { findRegenerated, isEdit, missingFrom, newMessagesOf } from "./changes.js";
import { type Chat, type OpenChat, readFrom, sessionOf } from "./chat.js";
import type { UserEntry } from "./entries.js";
import { startedOf, unlessBusy } from "./launching.js";
import { answersOf, type ChatBody, type Listed, lastReplyIn, positionOf } from "./request.js";
import { type ChatStream, streamOf } from "./stream.js";

/** Brings the journal into line with the page's list: with its new messages, an edit, a cut or a reply to make again. */
export async function say(
  chat: Chat,
  body: ChatBody,
  list: readonly Listed[],
  ended: AbortSignal,
): Promise<ChatStream> {
  const open = await read(chat, body, list);
  const request = { chat, open, list, ended, supersede: body.supersede };
  const fresh = newMessagesOf(list, open?.conversation);
  if (!open) return fresh.length > 0 ? addMessages(request, fresh) : Promise.reject(notFound(chat.id));

  const { conversation } = open;
  const missing = missingFrom(list, conversation);
  const replace = (entry: UserEntry, messages: readonly Listed[]): Promise<ChatStream> => {
    // A list of one message has lost whatever would say what its page had.
    if (missing && !missing.wereSeen && (list.length > 1 || body.trigger === "regenerate-message")) throw chatChanged();
    return addMessages(request, messages, entry);
  };

  // An edit whose own request failed comes with the next message.
  const known = list.at(-1 - fresh.length);
  const entry = known && conversation.find(known.id);
  if (known && entry?.role === "user" && (await isEdit(chat, entry, known))) return replace(entry, [known, ...fresh]);
  if (fresh.length > 0) return addMessages(request, fresh, missing?.wereSeen ? missing.first : undefined);

  if (body.trigger === "regenerate-message") {
    const asked = findRegenerated(list, conversation);
    const hasFailed = conversation.entries.at(-2) === asked && conversation.status === "failed";
    return asked && !hasFailed
      ? replace(asked, list.filter(({ id }) => id === asked.id).slice(-1))
      : repeat(open, asked, true);
  }
  if (!known || entry?.role !== "user") return repeat(open, undefined, false);
  // An edit that changes no word still drops what followed.
  if (missing?.wereSeen && body.messageId === entry.id) return replace(entry, [known]);
  // The page sends an answer by itself, naming its last message, which may be a user's that is queued.
  const holder = entry.from === undefined && lastReplyIn(list);
  return holder && answersOf(holder).size > 0 ? answer(chat, holder, false) : repeat(open, entry, false);
}

/** From the last reply that the page has. A page that sends only its new message needs none of the history. */
async function read(
  chat: Chat,
  { messageId, trigger }: ChatBody,
  list: readonly Listed[],
): Promise<OpenChat | undefined> {
  const session = await sessionOf(chat);
  if (!session) return undefined;
  const isOnlyNew = list.length === 1 && !messageId && trigger === "submit-message";
  const lastReplyAt = list.reduce((at, message) => Math.max(at, positionOf(message, session.id) ?? 0), 0);
  const wanted = list.slice(list.findLastIndex(({ role }) => role !== "user") + 1).map(({ id }) => id);
  return readFrom(chat, session, isOnlyNew ? session.length : lastReplyAt, wanted);
}

function chatChanged(): HttpError {
  return new HttpError(
    "chat_changed",
    "This chat has messages that the page does not show, and they would be dropped. Reload it first.",
  );
}

/** A message that is sent twice is answered twice, and run once. A run that has stopped short is taken up again. */
async function repeat(chat: OpenChat, said: UserEntry | undefined, mayRetry: boolean): Promise<ChatStream> {
  const { api, caller, session, conversation } = chat;
  const { current: reply } = conversation;
  const subject = said ? { messageId: said.id, after: -1 } : reply && { reply, after: -1 };
  if (!subject) throw notFound(chat.id);
  const isOwed = session.interrupted || (mayRetry && session.status === "failed");
  return streamOf(chat, subject, isOwed ? startedOf(await unlessBusy(resumeRun(api, caller, session, {}))) : undefined);
}
