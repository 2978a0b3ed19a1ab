import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { PAGE_BYTES } from "@nonoka/core/internal";
import { ownershipOf, type SessionInfo } from "@nonoka/runtime";
import type { Call } from "../http/route.js";
import { recordsOf, startsRun, watch } from "../sessions/records.js";
import { type Chat, type OpenChat, openAt, readUpTo, sessionOf } from "./chat.js";
import type { Entry } from "./entries.js";
import type { ChatPage, ChatUpdate, UiMessage } from "./protocol.js";
import { uiMessageOf, versionOf } from "./ui-messages.js";

type HistoryRequest = Pick<Call, "url" | "ended" | "inTurn">;

const SEARCH_STEP = 500;
/** How often a chat that does not exist yet is looked for. */
const NEW_CHAT_MS = 500;
/** A reply is sent whole each time that it has changed, so changes that come together go together. */
const UPDATE_MS = 50;

/** The last page of messages before position `before`. */
export async function historyOf(chat: Chat, { url, inTurn }: HistoryRequest, before = Infinity): Promise<ChatPage> {
  const session = await sessionOf(chat);
  if (!session) return { messages: [] };
  const open = await inTurn(() => readPage(chat, session, before));
  const { conversation } = open;
  const messages = uiMessagesOf(open, conversation.shown, url);
  if (messages[0] && before >= session.length) messages[0].metadata = { ...messages[0].metadata, loaded: markOf(open) };
  return { messages, before: conversation.start || undefined };
}

/** The latest page, and then each change to it, whoever has made that. It ends if the page has to be read anew. */
export async function* updatesOf(
  chat: Chat,
  { url, ended: signal, inTurn }: HistoryRequest,
  found: SessionInfo | undefined,
): AsyncGenerator<ChatUpdate> {
  let session = found;
  if (!session) yield { keep: 0, messages: [], dropped: [], loaded: "0" };
  for (; !session; session = await sessionOf(chat)) {
    await sleep(NEW_CHAT_MS, undefined, { signal }).catch(() => {});
    if (signal.aborted) return;
  }
  const open = await inTurn(() => readPage(chat, session, Infinity));
  const { conversation } = open;
  const { start } = conversation;

  let changed = (): void => {};
  let isOver = false;
  // Apart from the sending, so that a slow page gets fewer updates and not older ones.
  const reading = (async (): Promise<void> => {
    for await (const event of watch(chat.api, session, { after: conversation.length - 1, until: "aborted", signal })) {
      if ("seq" in event) conversation.add(event);
      changed();
    }
  })().finally(() => {
    isOver = true;
    changed();
  });
  reading.catch(() => {});

  for (let sent: string[] | undefined; !isOver && conversation.start === start; ) {
    const next = new Promise<void>((resolve) => {
      changed = resolve;
    });
    const { shown } = conversation;
    const versions = shown.map((entry) => `${versionOf(entry)} ${entry.id}`);
    const first = versions.findIndex((version, index) => version !== sent?.[index]);
    const keep = first < 0 ? versions.length : first;
    const messages = uiMessagesOf(open, shown.slice(keep), url);
    const dropped = conversation.dropped.splice(0);
    if (keep !== sent?.length || first >= 0 || dropped.length > 0)
      yield { keep, messages, dropped, before: start || undefined, loaded: markOf(open) };
    sent = versions;
    await Promise.all([next, sleep(UPDATE_MS)]);
  }
  if (isOver) await reading;
}

/** Whole runs, as many as fit a page and at least one. */
async function readPage(chat: Chat, found: SessionInfo, before: number): Promise<OpenChat> {
  // The inbox first, so that a message which moves to the journal meanwhile is in one of the two.
  const unread = before < found.length ? [] : await chat.api.runner.unreadMessages(found.id, ownershipOf(found));
  const session = (await sessionOf(chat)) ?? found;
  const end = Math.min(before, session.length);
  const open = openAt(chat, session, await pageStart(chat, session, end));
  await readUpTo(open, end);
  if (end < session.length) open.conversation.endAtCut();
  open.conversation.addUnread(unread);
  return open;
}

async function pageStart({ api }: Chat, session: SessionInfo, end: number): Promise<number> {
  let start: number | undefined;
  let bytes = 0;
  for (let to = end; to > 0; to -= SEARCH_STEP) {
    const sizes: { seq: number; size: number; isStart: boolean }[] = [];
    for await (const record of recordsOf(api, session, Math.max(to - SEARCH_STEP, 0), to))
      sizes.push({ seq: record.seq, size: JSON.stringify(record).length, isStart: startsRun(record) });
    for (const { seq, size, isStart } of sizes.reverse()) {
      bytes += size;
      if (bytes > PAGE_BYTES && start !== undefined) return start;
      if (isStart) start = seq;
    }
  }
  return 0;
}

function uiMessagesOf({ session }: OpenChat, entries: readonly Entry[], { pathname }: URL): UiMessage[] {
  const basePath = pathname.replace(/\/agents\/[^/]+\/chat\/[^/]+(\/updates)?$/, "");
  return entries.map((entry) => uiMessageOf(entry, `${basePath}/sessions/${encodeURIComponent(session.id)}/media`));
}

function markOf({ conversation }: OpenChat): string {
  return `${conversation.length}-${randomUUID().slice(0, 8)}`;
}
