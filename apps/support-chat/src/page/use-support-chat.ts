import { type UseChatHelpers, useChat } from "@ai-sdk/react";
import { type ChatData, type ChatMetadata, followChat, hasAnswers } from "@nonoka/server/chat";
import { DefaultChatTransport, type UIMessage } from "ai";
import { useEffect, useEffectEvent, useState } from "react";
import { headers } from "./api.js";

export type Message = UIMessage<ChatMetadata, ChatData>;
type Connection = "connecting" | "up" | "down";
export type SupportChat = UseChatHelpers<Message> & { connection: Connection };

const api = "/api/agents/triage/chat";
const transport = new DefaultChatTransport<Message>({ api, headers });

/** The server gives a status to each message that it has. */
export function isUnsent({ role, metadata }: Message): boolean {
  return role === "user" && !metadata?.status;
}

export function useSupportChat(id: string): SupportChat {
  const [connection, setConnection] = useState<Connection>("connecting");
  const chat: UseChatHelpers<Message> = useChat<Message>({
    id,
    transport,
    sendAutomaticallyWhen: hasAnswers,
    onToolCall({ toolCall: { toolName, toolCallId } }): void {
      const output = Intl.DateTimeFormat().resolvedOptions().timeZone;
      if (toolName === "time_zone") void chat.addToolOutput({ tool: toolName, toolCallId, output });
    },
  });

  const { setMessages } = chat;
  useEffect(() => {
    const onConnect = (): void => setConnection("up");
    const onError = (): void => setConnection("down");
    return followChat({ api, id, headers, setMessages, onConnect, onError });
  }, [id, setMessages]);

  // Sends what was said or answered while the server was down, or else follows the reply under way.
  const catchUp = useEffectEvent((): void => {
    chat.clearError();
    void (chat.messages.some(isUnsent) || hasAnswers(chat) ? chat.sendMessage() : chat.resumeStream());
  });
  useEffect(() => {
    if (connection === "up") catchUp();
  }, [connection]);

  return { ...chat, connection };
}
