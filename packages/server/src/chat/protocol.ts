// The shapes that go between the server and a chat's page. This file and `client.ts` run in browsers too.

/** A chunk of the AI SDK's UI message stream. */
export type Chunk = { type: string } & Record<string, unknown>;

/** What the server adds to each message, as its `metadata`. */
export interface ChatMetadata {
  sessionId?: string;
  /** The position of the last record that has changed the message. */
  seq?: number;
  /** A user's message is `queued` until the model has been given it. A reply has the status of its run. */
  status?: "queued" | "delivered" | "running" | "paused" | "waiting" | "completed" | "failed" | "cancelled";
  /** The agent that had the conversation when the reply began. */
  agent?: string;
  /** Why its run failed. */
  error?: string;
  /** On the first message of a list: the journal's length when the page got the list, and a mark of that copy. */
  loaded?: string;
  /** `followChat` puts it on a message that was still unsent when a question arrived. */
  mayAnswerQuestion?: false;
}

/** The data of the `data-…` parts that the server sends. */
export type ChatData = {
  /** The conversation has gone to another agent. */
  handoff: { agent: string };
  /** A question, whose text is the part before this one. The user's next message answers it. */
  question: { tool: string; args: Record<string, unknown> };
  /** A call that waits for somebody else, and what has become of it. */
  pending: {
    id: string;
    kind: "approval" | "external" | "in_doubt";
    tool: string;
    args: unknown;
    by?: string;
    reason?: string;
    expiresAt?: number;
    status: "pending" | "approve" | "reject" | "result" | "retry" | "expire" | "closed";
  };
  /** The step's text before this part is void. */
  retracted: Record<string, never>;
  "vendor-tool": { name: string; input?: unknown };
};

/** A message as the AI SDK's `useChat` holds it. */
export interface UiMessage {
  id: string;
  role: "system" | "user" | "assistant";
  parts: Chunk[];
  metadata: ChatMetadata;
}

/** A page of a chat's history. */
export interface ChatPage {
  messages: UiMessage[];
  /** Present if there are earlier messages. Pass it as `before` to get them. */
  before?: number | undefined;
}

/** The latest page has changed: the first `keep` of its messages stay, and `messages` follow them. */
export interface ChatUpdate extends ChatPage {
  keep: number;
  /** The ids of the user's messages that a rewind has dropped. The page may have one that no update has confirmed. */
  dropped: string[];
  loaded: string;
}
