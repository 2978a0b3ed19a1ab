import { AbstractChat, DefaultChatTransport, lastAssistantMessageIsCompleteWithApprovalResponses } from "ai";
import { TOKEN } from "./fixtures.js";

class Chat extends AbstractChat {}

/** The class that `useChat` is built on, with a plain array in place of React's state. */
export function chatWith(url: string, { id = "chat-1", token = TOKEN, ...transport } = {}) {
  const state = {
    status: "ready",
    error: undefined,
    messages: [],
    pushMessage: (message) => state.messages.push(structuredClone(message)),
    popMessage: () => state.messages.pop(),
    replaceMessage: (index, message) => state.messages.splice(index, 1, structuredClone(message)),
    snapshot: structuredClone,
  };
  const api = `${url}/agents/support/chat`;
  return new Chat({
    id,
    state,
    transport: new DefaultChatTransport({ api, headers: { authorization: `Bearer ${token}` }, ...transport }),
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
}

/** The last message, as a person would see it. */
export function shown(chat: Chat): string[] {
  return chat.lastMessage.parts
    .filter(({ type }) => type !== "step-start")
    .map((part) => part.text ?? [part.type, part.state].filter(Boolean).join(" "));
}

export function answer(chat: Chat, approved: boolean, reason?: string) {
  const { approval } = chat.lastMessage.parts.find(({ state }) => state === "approval-requested");
  return chat.addToolApprovalResponse({ id: approval.id, approved, reason });
}
