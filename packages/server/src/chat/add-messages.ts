import { type Content, NonokaError } from "@nonoka/core";
import { findPartFault } from "@nonoka/core/internal";
import type { StartOptions } from "@nonoka/runtime";
import { notFound } from "../access/session-ids.js";
import { type Launched, sendMessage, startRun } from "../runs/requests.js";
import { answerBeside } from "./answers.js";
import { copyOf, mayAnswerQuestion } from "./changes.js";
import { type Chat, type OpenChat, openAt, readFrom, sessionOf } from "./chat.js";
import type { UserEntry } from "./entries.js";
import { startedOf, unlessBusy } from "./launching.js";
import { contentOf, type Listed, lastReplyIn, positionOf } from "./request.js";
import { type ChatStream, startWatching, streamOf } from "./stream.js";

interface Source {
  chat: Chat;
  /** Undefined for a new chat. */
  open: OpenChat | undefined;
  list: readonly Listed[];
}

interface AddRequest extends Source {
  supersede: boolean | undefined;
  ended: AbortSignal;
}

interface Draft extends Pick<StartOptions, "requestId" | "metadata" | "mayAnswerQuestion"> {
  content: Content;
  replaces?: number | undefined;
}

/** What has come of the last message. `isRepeat`: an earlier request had brought it. */
interface Outcome extends Pick<ChatStream, "run" | "watching"> {
  isRepeat?: boolean;
}

/** Adds the user's messages to the conversation, at its end or in place of `replaced`. The stream is the reply to the last. */
export async function addMessages(
  request: AddRequest,
  messages: readonly Listed[],
  replaced?: UserEntry,
): Promise<ChatStream> {
  const { chat, open } = request;
  const drafts = await sendableOf(request, messages.slice(0, -1));
  drafts.push(await draftOf(request, messages.at(-1) as Listed));
  const [first, ...rest] = drafts as [Draft, ...Draft[]];
  // To replace a message that is still queued need not disturb the run.
  const { run, watching, isRepeat } =
    replaced?.from === undefined
      ? await append(request, [{ ...first, replaces: replaced?.seq }, ...rest])
      : await rewind(chat, replaced.seq, first, rest);

  const session = await sessionOf(chat);
  if (!session) throw notFound(chat.id);
  const messageId = messages.at(-1)?.id ?? "";
  const read = isRepeat ? await readFrom(chat, session, 0, [messageId]) : (open ?? openAt(chat, session, 0));
  const subject = { messageId, after: isRepeat || !replaced ? -1 : (open?.session.length ?? 0) - 1 };
  return { ...streamOf({ ...read, session }, subject, run), watching };
}

/**
 * Stores the user's messages that follow `holder`, the reply that holds the page's answers, and that never arrived.
 * Call it before those answers are given.
 */
export async function addUnsent(chat: Chat, list: readonly Listed[], holder: Listed): Promise<void> {
  const later = list.slice(list.indexOf(holder) + 1).filter(({ role }) => role === "user");
  const session = later.some(({ metadata }) => metadata?.seq === undefined) && (await sessionOf(chat));
  if (!session) return;
  const open = await readFrom(chat, session, positionOf(holder, session.id) ?? 0);
  const unsent = later.filter(({ id }) => !open.conversation.find(id) && !open.conversation.dropped.includes(id));
  for (const draft of await sendableOf({ chat, open, list }, unsent)) await send(chat, draft, false);
}

/** All but the last are only stored, so that the model gets them together and one reply answers them. */
async function append({ chat, open, list, supersede, ended }: AddRequest, drafts: readonly Draft[]): Promise<Outcome> {
  const last = drafts.at(-1) as Draft;
  for (const draft of drafts.slice(0, -1)) await send(chat, draft, true);
  const mayStart = last.replaces === undefined && (supersede || open?.session.status !== "running");
  const launched = mayStart ? await unlessBusy(start(chat, last, { supersede })) : undefined;
  if (launched) return { run: startedOf(launched), isRepeat: "status" in launched.run };

  const watching = open && (await startWatching(open, ended));
  if (supersede) await chat.api.runner.cancel(chat.id, chat.caller.whose);
  const { duplicate } = await send(chat, last, false);
  const holder = lastReplyIn(list);
  const answered = open && holder && (await answerBeside(open, holder));
  answered?.events?.cancel().catch(() => {});
  return { watching, isRepeat: duplicate };
}

async function rewind(chat: Chat, rewindTo: number, first: Draft, rest: readonly Draft[]): Promise<Outcome> {
  const run = startedOf(await start(chat, first, { rewindTo }));
  for (const draft of rest) await send(chat, draft, false);
  return { run };
}

function start(
  { api, caller, agent, id }: Chat,
  { content, requestId, metadata, mayAnswerQuestion }: Draft,
  more: StartOptions,
): Promise<Launched> {
  return startRun(
    api,
    caller,
    agent,
    { prompt: content },
    { ...more, requestId, metadata, mayAnswerQuestion, sessionId: id },
  );
}

function send(
  { api, caller, agent, id }: Chat,
  { content, ...options }: Draft,
  isHeldBack: boolean,
): Promise<{ duplicate: boolean }> {
  return sendMessage(api, caller, agent, id, content, { ...options, isHeldBack });
}

/** A message that was refused stays in the page's list. It is passed over, or every later one would be refused with it. */
async function sendableOf(request: Source, messages: readonly Listed[]): Promise<Draft[]> {
  const drafts: Draft[] = [];
  for (const message of messages) {
    const draft = await draftOf(request, message).catch((error) => {
      if (!(error instanceof NonokaError && ["invalid_request", "media_not_found"].includes(error.code))) throw error;
    });
    if (draft && isSendable(draft.content)) drafts.push(draft);
  }
  return drafts;
}

function isSendable(content: Content): boolean {
  return typeof content === "string" ? content.trim() !== "" : content.length > 0 && !content.some(findPartFault);
}

/** A message's id is its requestId. With an edit or after a rewind, the same id is another request. */
async function draftOf({ chat, open, list }: Source, message: Listed): Promise<Draft> {
  const { id: messageId } = message;
  const isKnown = open && (open.conversation.find(messageId) || open.conversation.dropped.includes(messageId));
  const requestId = `message${isKnown ? `-again-${open.session.length}` : (open?.session.rewoundAt ?? "")}:${messageId}`;
  return {
    content: await contentOf(chat, message),
    requestId,
    metadata: { messageId, copy: copyOf(list) },
    mayAnswerQuestion: mayAnswerQuestion(list, message, open?.conversation),
  };
}
