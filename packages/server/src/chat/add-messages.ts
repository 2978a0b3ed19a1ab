import { setTimeout as sleep } from "node:timers/promises";
import type { Content } from "@nonoka/core";
import type { StartOptions } from "@nonoka/runtime";
import { notFound } from "../access/session-ids.js";
import { serverClosed } from "../http/errors.js";
import type { Started } from "../runs/launch.js";
import { type Launched, sendMessage, startRun } from "../runs/requests.js";
import { answerBeside } from "./answers.js";
import { copyOf } from "./changes.js";
import { type Chat, type OpenChat, openAt, readFrom, sessionOf } from "./chat.js";
import { startedOf, unlessBusy } from "./launching.js";
import { contentOf, type Listed, lastReplyIn } from "./request.js";
import { type ChatStream, startWatching, streamOf } from "./stream.js";

interface Request {
  chat: Chat;
  /** Undefined for a new chat. */
  open: OpenChat | undefined;
  list: readonly Listed[];
  ended: AbortSignal;
}

interface Draft extends Pick<StartOptions, "requestId" | "metadata"> {
  content: Content;
}

type Replacing = Pick<StartOptions, "rewindTo" | "supersede">;

/** What has come of the last message. `isRepeat`: an earlier request had brought it. */
interface Outcome extends Pick<ChatStream, "run" | "watching"> {
  isRepeat?: boolean;
}

const CANCEL_POLL_MS = 50;

/** Adds the user's messages to the conversation. The stream is the reply to the last. */
export async function addMessages(
  request: Request,
  messages: readonly Listed[],
  replacing: Replacing,
): Promise<ChatStream> {
  const { chat, open } = request;
  const drafts = await Promise.all(messages.map((message) => draftOf(request, message)));
  const isReplacing = replacing.rewindTo !== undefined || replacing.supersede;
  const { run, watching, isRepeat } = await (isReplacing
    ? replace(request, drafts, replacing)
    : append(request, drafts));

  const session = await sessionOf(chat);
  if (!session) throw notFound(chat.id);
  const messageId = messages.at(-1)?.id ?? "";
  const read = isRepeat ? await readFrom(chat, session, 0, [messageId]) : (open ?? openAt(chat, session, 0));
  return { ...streamOf({ ...read, session }, { messageId }, run), watching };
}

/** All but the last are only stored, so that the model gets them together and one reply answers them. */
async function append({ chat, open, list, ended }: Request, drafts: readonly Draft[]): Promise<Outcome> {
  const last = drafts.at(-1) as Draft;
  for (const draft of drafts.slice(0, -1)) await send(chat, draft, true);
  const launched = open?.session.status === "running" ? undefined : await unlessBusy(start(chat, last));
  if (launched) return { run: startedOf(launched), isRepeat: "status" in launched.run };

  const watching = open && (await startWatching(open, ended));
  const { duplicate } = await send(chat, last, false);
  const holder = lastReplyIn(list);
  const answered = open && holder && (await answerBeside(open, holder));
  answered?.events?.cancel().catch(() => {});
  return { watching, isRepeat: duplicate };
}

/** A run that a process holds is cancelled first. */
async function replace(
  { chat, ended }: Request,
  [first, ...rest]: readonly Draft[],
  replacing: Replacing,
): Promise<Outcome> {
  let run: Started | undefined;
  for (;;) {
    const launched = await unlessBusy(start(chat, first as Draft, replacing));
    run = startedOf(launched);
    if (launched) break;
    if (ended.aborted) throw serverClosed();
    await chat.api.runner.cancel(chat.id, chat.caller.whose);
    await sleep(CANCEL_POLL_MS);
  }
  for (const draft of rest) await send(chat, draft, false);
  return { run };
}

function start(
  { api, caller, agent, id }: Chat,
  { content, ...options }: Draft,
  replacing?: Replacing,
): Promise<Launched> {
  return startRun(api, caller, agent, { prompt: content }, { ...options, ...replacing, sessionId: id });
}

function send(
  { api, caller, agent, id }: Chat,
  { content, ...options }: Draft,
  isHeldBack: boolean,
): Promise<{ duplicate: boolean }> {
  return sendMessage(api, caller, agent, id, content, { ...options, isHeldBack });
}

/** A message's id is its requestId. With an edit or after a rewind, the same id is another request. */
async function draftOf({ chat, open, list }: Request, message: Listed): Promise<Draft> {
  const { id: messageId } = message;
  const version = open?.conversation.find(messageId) ? `edit${open.session.length}` : open?.session.rewoundAt;
  const requestId = `message${version ?? ""}:${messageId}`;
  return { content: await contentOf(chat, message), requestId, metadata: { messageId, copy: copyOf(list) } };
}
