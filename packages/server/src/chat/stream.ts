import type { RunEvent } from "@nonoka/core";
import { hasEnded } from "@nonoka/core/internal";
import { ownershipOf } from "@nonoka/runtime";
import { describeError, serverClosed } from "../http/errors.js";
import type { Frame, Reply as HttpReply } from "../http/route.js";
import type { Started } from "../runs/launch.js";
import { watch } from "../sessions/records.js";
import { type OpenChat, readUpTo } from "./chat.js";
import type { Conversation } from "./conversation.js";
import type { Reply, UserEntry } from "./entries.js";
import type { Chunk } from "./protocol.js";

/**
 * Which reply a request is answered with: the one to the user's message `messageId`, or a reply that has begun.
 * Chunks that came of the records up to position `after` are not sent.
 */
export type Subject = { after: number } & ({ messageId: string } | { reply: Reply });

export interface ChatStream {
  chat: OpenChat;
  subject: Subject;
  /** The run that the request has set off. */
  run?: Started | undefined;
  /** A watch that began before the request took effect, and so misses none of the reply's deltas. */
  watching?: AsyncIterable<RunEvent> | undefined;
  /** The journal's length once the request had taken effect. */
  length: number;
  /** What the page is told at the end, in place of the run's status. */
  error?: string | undefined;
}

export function streamOf(chat: OpenChat, subject: Subject, run: Started | undefined): ChatStream {
  // A request that sets a run off has its first record at `after + 1`.
  return { chat, subject, run, length: Math.max(chat.session.length, (run?.after ?? 0) + 2) };
}

export function chatReply(stream: ChatStream, ended: AbortSignal): HttpReply {
  // Piped, so that the end of the request cancels it, whether or not it is being read.
  const events = stream.run?.events?.pipeThrough(new TransformStream<RunEvent, RunEvent>(), { signal: ended });
  async function* frames(): AsyncGenerator<Frame> {
    for await (const chunk of chunksOf(stream, events ?? stream.watching, ended)) yield { data: JSON.stringify(chunk) };
    yield { data: "[DONE]" };
  }
  return {
    frames: frames(),
    onError: (error) => ({
      data: JSON.stringify({ type: "error", errorText: describeError(ended.aborted ? serverClosed() : error).message }),
    }),
    headers: { "x-vercel-ai-ui-message-stream": "v1" },
  };
}

/** Resolves once the watch has begun. */
export async function startWatching(
  { api, session, conversation }: OpenChat,
  signal: AbortSignal,
): Promise<AsyncIterable<RunEvent>> {
  const events = watch(api, session, { after: conversation.length - 2, until: "aborted", signal });
  await events.next();
  signal.addEventListener("abort", () => void events.return(undefined));
  return events;
}

async function* chunksOf(
  stream: ChatStream,
  live: AsyncIterable<RunEvent> | undefined,
  signal: AbortSignal,
): AsyncGenerator<Chunk> {
  const { chat, subject } = stream;
  const { conversation } = chat;
  let said: UserEntry | undefined;
  let reply = "reply" in subject ? subject.reply : undefined;
  let sent: number | undefined;

  for await (const _ of steps(stream, live, signal)) {
    // What went before the request, such as the message that an edit replaces, is not its answer.
    if (conversation.length < stream.length) continue;
    const found = "messageId" in subject && !said ? conversation.find(subject.messageId) : undefined;
    if (found?.role === "user" && found.seq > subject.after) said = found;
    if (said && !reply) {
      const next =
        said.from === undefined ? undefined : conversation.entries[conversation.entries.lastIndexOf(said) + 1];
      // Messages that the model gets together have one reply, which goes to the last of them.
      if (said.isDropped || next?.role === "user") return yield { type: "finish", finishReason: "other" };
      reply = next;
    }
    if (reply) {
      if (sent === undefined) yield { type: "start", messageId: reply.id, messageMetadata: startOf(reply, subject) };
      for (const { seq, chunk } of reply.chunks.slice(sent))
        if (seq > subject.after) yield withoutStaleCall(conversation, chunk);
      sent = reply.chunks.length;
    }
    if ((reply || said) && (await isOver(chat, reply))) return yield ending(reply, stream.error);
  }
  throw serverClosed();
}

/** Reads the conversation on, and yields after each change. */
async function* steps(
  { chat, run, length }: ChatStream,
  live: AsyncIterable<RunEvent> | undefined,
  signal: AbortSignal,
): AsyncGenerator<void> {
  const { api, session, conversation } = chat;
  await readUpTo(chat, run?.events ? run.after + 1 : length);
  if (!run?.events) yield;
  // A watch that joins in the middle of a model's reply has missed some of its deltas, and waits for the whole.
  let hasAllDeltas = Boolean(run?.events);
  for await (const event of live ?? []) {
    if ("seq" in event) await readUpTo(chat, event.seq);
    if ("seq" in event ? event.seq >= conversation.length : hasAllDeltas) conversation.add(event);
    hasAllDeltas ||= "seq" in event && event.seq === conversation.length - 1 && beginsTurn(event);
    yield;
  }
  for await (const event of watch(api, session, { after: conversation.length - 1, until: "aborted", signal })) {
    if ("seq" in event) conversation.add(event);
    yield;
  }
}

function beginsTurn({ type }: RunEvent): boolean {
  return type === "run_started" || type === "messages_delivered" || type === "tool_finished";
}

function startOf({ from, metadata }: Reply, subject: Subject): object {
  const { sessionId, agent } = metadata;
  return subject.after >= from ? { sessionId } : { sessionId, agent, seq: from, status: "running" };
}

/** A page must not be made to run a tool whose result has come since. */
function withoutStaleCall(conversation: Conversation, chunk: Chunk): Chunk {
  const isStale =
    chunk.providerExecuted === false && conversation.waitOf(String(chunk.toolCallId))?.kind !== "external";
  return isStale ? { ...chunk, providerExecuted: true } : chunk;
}

/** With no reply, the message is still queued. */
async function isOver({ api, session, conversation }: OpenChat, reply: Reply | undefined): Promise<boolean> {
  const { status, current, length } = conversation;
  if (reply && (reply.isDropped || (reply !== current && reply.openCalls === 0))) return true;
  if (status === "running" || hasEnded(status)) return status !== "running" && reply !== undefined;
  // The run is at rest, but something that it has been sent may let it go on at once.
  const row = await api.runner.describeSession(session.id, ownershipOf(session));
  if (!row) return true;
  const isDue = row.keptMessages !== undefined && (row.wakeAt ?? Infinity) <= row.updatedAt;
  return row.length <= length && !isDue;
}

function ending(reply: Reply | undefined, told: string | undefined): Chunk {
  const { status, error } = reply?.metadata ?? {};
  if (told || status === "failed") return { type: "error", errorText: told ?? error };
  return {
    type: "finish",
    finishReason: status === "paused" ? "tool-calls" : status === "completed" ? "stop" : "other",
  };
}
