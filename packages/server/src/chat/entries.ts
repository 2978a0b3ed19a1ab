import type { UserMessage } from "@nonoka/core";
import type { ChatMetadata, Chunk } from "./protocol.js";
import { ReplyText } from "./reply-text.js";

/** One of the user's messages. */
export interface UserEntry {
  role: "user";
  id: string;
  /** The position of the record that brought it, which is what `rewindTo` takes. */
  seq: number;
  /** The position at which it entered the conversation. Undefined while it is queued. */
  from?: number | undefined;
  message: UserMessage;
  isDropped?: true;
}

/** One assistant message: all that the agents say and do from one of the user's messages, or a run's start, to the next. */
export class Reply {
  readonly role = "assistant";
  readonly id: string;
  readonly from: number;
  readonly text: ReplyText = new ReplyText();
  metadata: ChatMetadata;
  /** Each with the position of the record that it came of. A delta has that of the record that is to follow. */
  chunks: { seq: number; chunk: Chunk }[] = [];
  /** How many of the calls that it shows are open. */
  openCalls = 0;
  /** It has anything to show. */
  hasParts = false;
  isDropped = false;

  constructor(sessionId: string, from: number, agent: string) {
    this.id = `${sessionId}:${from}`;
    this.from = from;
    this.metadata = { sessionId, seq: from, status: "running", agent };
  }

  /** Returns whether there were any. */
  add(seq: number, chunks: Iterable<Chunk>): boolean {
    const { length } = this.chunks;
    for (const chunk of chunks) {
      this.chunks.push({ seq, chunk });
      this.hasParts ||= !chunk.type.endsWith("-step");
    }
    return this.chunks.length > length;
  }

  /** Call it when a record has changed it. The page then knows how far its copy goes. */
  stamp(seq: number, change: ChatMetadata = {}): void {
    this.metadata = { ...this.metadata, ...change, seq };
    this.chunks.push({ seq, chunk: { type: "message-metadata", messageMetadata: { ...change, seq } } });
  }
}

export type Entry = UserEntry | Reply;
