// For a chat's page. It imports nothing of the server's, and runs in a browser.
export { type ChatMessage, type FollowChatOptions, followChat, hasAnswers } from "./chat/client.js";
export type { ChatData, ChatMetadata } from "./chat/protocol.js";
