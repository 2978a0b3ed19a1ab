import * as ai6 from "ai";
import * as ai7 from "ai-v7";
import { onTestFinished } from "vitest";
import { followChat } from "../src/chat/client.js";
import { TOKEN } from "./fixtures.js";

export const MAJORS = [
  ["ai 6", ai6],
  ["ai 7", ai7],
];

/** The class that `useChat` is built on, with a plain array in place of React's state. */
export function chatWith(
  url: string,
  {
    id = "chat-1",
    token = TOKEN,
    ai = ai6,
    messages = [],
    onToolCall = undefined,
    sendAutomaticallyWhen = ai.lastAssistantMessageIsCompleteWithApprovalResponses,
    ...transport
  } = {},
) {
  const state = {
    status: "ready",
    error: undefined,
    messages,
    pushMessage: (message) => state.messages.push(structuredClone(message)),
    popMessage: () => state.messages.pop(),
    replaceMessage: (index, message) => state.messages.splice(index, 1, structuredClone(message)),
    snapshot: structuredClone,
  };
  const api = `${url}/agents/support/chat`;
  const headers = { authorization: `Bearer ${token}` };
  const chat = new (class extends ai.AbstractChat {})({
    id,
    state,
    transport: new ai.DefaultChatTransport({ api, headers, ...transport }),
    onToolCall: ({ toolCall }) => onToolCall?.(toolCall, chat),
    sendAutomaticallyWhen,
  });
  const history = async (query = "") => (await fetch(`${api}/${id}${query}`, { headers })).json();
  return Object.assign(chat, {
    history,
    async load() {
      chat.messages = (await history()).messages;
      return chat;
    },
    follow: (options = {}) =>
      new Promise((connected) => {
        const setMessages = (change) => {
          chat.messages = change(chat.messages);
        };
        chat.unfollow = followChat({ api, id, headers, setMessages, onConnect: () => connected(chat), ...options });
        onTestFinished(chat.unfollow);
      }),
  });
}

function partsShown({ parts }): string[] {
  return parts
    .filter(({ type }) => type !== "step-start")
    .map((part) => part.text ?? [part.type, part.state].filter(Boolean).join(" "));
}

/** The last message, as a person would see it. */
export function shown(chat): string[] {
  return partsShown(chat.lastMessage);
}

/** Every message that shows anything. A user's has a ">" before it. */
export function screen({ messages }): string[] {
  return messages
    .map((message) => (message.role === "user" ? "> " : "") + partsShown(message).join(" | "))
    .filter(Boolean);
}

export function answer(chat, approved: boolean, reason?: string) {
  const { approval } = chat.messages.flatMap(({ parts }) => parts).find(({ state }) => state === "approval-requested");
  return chat.addToolApprovalResponse({ id: approval.id, approved, reason });
}
