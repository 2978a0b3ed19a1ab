import { Chat, type UseChatHelpers, useChat } from "@ai-sdk/react";
import { type ChatData, type ChatMetadata, followChat, hasAnswers } from "@nonoka/server/chat";
import { DefaultChatTransport, type UIMessage } from "ai";
import { useEffect, useMemo, useState } from "react";
import { headers, me } from "./api.js";

export type Message = UIMessage<ChatMetadata, ChatData>;
type Connection = "connecting" | "up" | "down";
export type SupportChat = UseChatHelpers<Message> & { connection: Connection; retry(): void };

const api = "/api/agents/triage/chat";

export function useSupportChat(id: string): SupportChat {
  const [connection, setConnection] = useState<Connection>("connecting");
  const chat = useMemo(() => createChat(id), [id]);
  const helpers = useChat({ chat });
  const { messages, setMessages, status } = helpers;

  useEffect(() => {
    function onConnect(): void {
      setConnection("up");
      void catchUp(chat);
    }
    const unfollow = followChat({ api, id, headers, setMessages, onConnect, onError: () => setConnection("down") });
    // So that not even a reload loses what the server has yet to get.
    const keep = (): void => sessionStorage.setItem(unsentKey(id), JSON.stringify(chat.messages.filter(isUnsent)));
    addEventListener("pagehide", keep);
    return () => {
      unfollow();
      removeEventListener("pagehide", keep);
      void chat.stop();
    };
  }, [id, chat, setMessages]);

  // onToolCall hears only of streams. Have one replayed if a call of ours is left with no result.
  const isCallOpen = messages.some(({ parts }) =>
    parts.some((part) => part.type === "tool-time_zone" && part.state === "input-available"),
  );
  useEffect(() => {
    if (isCallOpen && status === "ready") void chat.resumeStream();
  }, [chat, isCallOpen, status]);

  return { ...helpers, connection, retry: () => catchUp(chat) };
}

/** The server gives a status to each message that it has. */
export function isUnsent({ role, metadata }: Message): boolean {
  return role === "user" && !metadata?.status;
}

/** Not left to useChat, whose own Chat loses the transport's `resumeStreamIsReplay`, and so shows a resumed reply twice. */
function createChat(id: string): Chat<Message> {
  const chat: Chat<Message> = new Chat<Message>({
    id,
    messages: JSON.parse(sessionStorage.getItem(unsentKey(id)) ?? "[]"),
    transport: new DefaultChatTransport({ api, headers }),
    sendAutomaticallyWhen: hasAnswers,
    onToolCall({ toolCall: { toolName, toolCallId } }): void {
      const output = Intl.DateTimeFormat().resolvedOptions().timeZone;
      if (toolName === "time_zone") void chat.addToolOutput({ tool: toolName, toolCallId, output });
    },
  });
  return chat;
}

/** Sends what was answered or said while the server was down. */
async function catchUp(chat: Chat<Message>): Promise<void> {
  chat.clearError();
  await (hasAnswers(chat) || chat.messages.some(isUnsent) ? chat.sendMessage() : chat.resumeStream());
}

function unsentKey(id: string): string {
  return `unsent:${me.id}:${id}`;
}
