import { EventSourceParserStream } from "eventsource-parser/stream";
import type { ChatMetadata, ChatUpdate, Chunk } from "./protocol.js";

/** As much of the AI SDK's `UIMessage` as is needed here. */
export interface ChatMessage {
  id: string;
  role: string;
  parts: readonly object[];
  metadata?: unknown;
}

type HeaderList = Record<string, string> | Headers;

export interface FollowChatOptions<Message extends ChatMessage> {
  /** The transport's `api`, such as `/api/agents/support/chat`, and the chat's id. */
  api: string;
  id: string;
  /** From `useChat`. */
  setMessages: (change: (messages: Message[]) => Message[]) => void;
  /** A function is asked at each reconnection. */
  headers?: HeaderList | (() => HeaderList | Promise<HeaderList>) | undefined;
  credentials?: "omit" | "same-origin" | "include" | undefined;
  /** Called once the page has the history, and again after each reconnection. */
  onConnect?: (() => void) | undefined;
  /** Called each time that the connection fails. It is tried again, less and less often. */
  onError?: ((error: Error) => void) | undefined;
}

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 10_000;

/**
 * Keeps a page's messages the same as the journal's: it loads the history, and brings what happens later, such as a
 * manager's answer. Returns a function that stops it.
 *
 * @example
 * ```ts
 * import { useChat } from "@ai-sdk/react";
 * import { followChat } from "@nonoka/server/chat";
 * import { useEffect } from "react";
 *
 * const { id, setMessages } = useChat();
 * useEffect(() => followChat({ api: "/api/agents/support/chat", id, setMessages }), [id, setMessages]);
 * ```
 */
export function followChat<Message extends ChatMessage>(options: FollowChatOptions<Message>): () => void {
  const stopper = new AbortController();
  const { signal } = stopper;
  void (async () => {
    for (let retryMs = FIRST_RETRY_MS; !signal.aborted; retryMs = Math.min(retryMs * 2, MAX_RETRY_MS)) {
      try {
        let page: Message[] | undefined;
        for await (const update of updatesOf(options, signal)) {
          const isFirst = !page;
          const now = [...(page ?? []).slice(0, update.keep), ...(update.messages as ChatMessage[] as Message[])];
          page = now;
          retryMs = FIRST_RETRY_MS;
          options.setMessages((messages) => merged(messages, now, update));
          if (isFirst) options.onConnect?.();
        }
      } catch (error) {
        if (!signal.aborted) options.onError?.(error as Error);
      }
      await new Promise((resolve) => setTimeout(resolve, retryMs));
    }
  })();
  return () => stopper.abort();
}

/** For `sendAutomaticallyWhen`. It sends each approval and tool result, even if the user has written since it was asked for. */
export function hasAnswers({ messages }: { messages: readonly ChatMessage[] }): boolean {
  const { parts = [] } =
    [...messages].reverse().find(({ role, parts }) => role === "assistant" && parts.length > 0) ?? {};
  return parts.some((part) => {
    const { state, providerExecuted } = part as { state?: string; providerExecuted?: boolean };
    return state === "approval-responded" || (providerExecuted === false && state?.startsWith("output-"));
  });
}

async function* updatesOf(
  { api, id, headers, credentials }: Omit<FollowChatOptions<never>, "setMessages">,
  signal: AbortSignal,
): AsyncGenerator<ChatUpdate> {
  const init = { headers: typeof headers === "function" ? await headers() : headers, credentials, signal };
  const response = await fetch(`${api}/${encodeURIComponent(id)}/updates`, init);
  if (!response.ok || !response.body) throw new Error(await response.text());
  const events = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  // Safari cannot iterate a stream.
  for (let next = await events.read(); !next.done; next = await events.read()) {
    if (next.value.event === "failure") throw new Error(next.value.data);
    yield JSON.parse(next.value.data);
  }
}

/** The journal's messages, in its order. The page keeps a copy that is as new, with its deltas and its unsent answers. */
function merged<Message extends ChatMessage>(
  own: readonly Message[],
  page: readonly Message[],
  { before = 0, loaded, dropped }: ChatUpdate,
): Message[] {
  const ownById = new Map(own.map((message) => [message.id, message]));
  const ids = new Set(page.map(({ id }) => id));
  const lastStored = own.map(({ id, role }) => role === "user" && ids.has(id)).lastIndexOf(true);
  // The server stores a page's messages in order, so one that it has passed over was refused.
  const isRefused = (message: Message, index: number): boolean =>
    message.role === "user" && seqOf(message) === undefined && index < lastStored;
  const others = own.filter(
    (message, index) => !ids.has(message.id) && !dropped.includes(message.id) && !isRefused(message, index),
  );
  const length = Number.parseInt(loaded, 10);
  // Earlier pages and a greeting of the page's own come first. What the server has yet to record comes last.
  const head = others.filter((message) => (seqOf(message) ?? (message.role === "user" ? Infinity : -1)) < before);
  const tail = others.filter((message) => (seqOf(message) ?? (message.role === "user" ? Infinity : -1)) >= length);

  const ownQuestions = new Set(own.flatMap(questionsOf));
  const isNewlyAsked = page.flatMap(questionsOf).some((id) => !ownQuestions.has(id));
  const unsent = isNewlyAsked
    ? tail.map((message) => withMetadata(message, message.metadata, { mayAnswerQuestion: false }))
    : tail;

  const middle = page.map((message, index) => {
    const copy = ownById.get(message.id);
    const newer =
      copy && (seqOf(copy) ?? -1) >= (seqOf(message) ?? 0)
        ? copy
        : withMetadata(message, copy?.metadata, message.metadata);
    return index === 0 ? withMetadata(newer, newer.metadata, { loaded }) : newer;
  });
  return [...head, ...middle, ...unsent];
}

function questionsOf({ parts }: ChatMessage): unknown[] {
  return (parts as Chunk[]).filter(({ type }) => type === "data-question").map(({ id }) => id);
}

function seqOf({ metadata }: ChatMessage): number | undefined {
  return (metadata as ChatMetadata | undefined)?.seq;
}

function withMetadata<Message extends ChatMessage>(message: Message, ...layers: unknown[]): Message {
  return { ...message, metadata: Object.assign({}, ...layers) };
}
