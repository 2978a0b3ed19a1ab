import type { JournalRecord, RunEvent, RunStatus, UserMessage } from "@nonoka/core";
import { CallLog, isFromPerson, type SentMessage, type Wait, waitOf } from "@nonoka/core/internal";
import type { Audience } from "../customers/audience.js";
import { terminationFor } from "../customers/customer-views.js";
import { type Asked, CallParts } from "./call-parts.js";
import { type Entry, Reply, type UserEntry } from "./entries.js";
import type { ChatMetadata, Chunk } from "./protocol.js";

/**
 * A session as a chat shows it, for one caller. Streams, history and updates are all made from it, so they cannot
 * differ. Give it each event in order, from the start of any run on.
 */
export class Conversation {
  /** In the order in which the model met them. */
  readonly entries: Entry[] = [];
  /** The ids of the user's messages that rewinds have dropped. */
  readonly dropped: string[] = [];
  /** The position of the next record. */
  length: number;
  /** The records before this position hold the earlier messages. A rewind can move it back. */
  start: number;
  status: RunStatus = "completed";
  readonly #sessionId: string;
  readonly #audience: Audience;
  readonly #log = new CallLog();
  readonly #calls: CallParts;
  /** By the position of the record that brought each. */
  readonly #queued = new Map<number, UserEntry>();
  readonly #unread = new Map<string, UserEntry>();
  /** Those that the record in hand has changed. */
  readonly #changed = new Map<Reply, ChatMetadata>();
  #current: Reply | undefined;
  #agent = "";

  constructor(sessionId: string, audience: Audience, start: number) {
    this.#sessionId = sessionId;
    this.#audience = audience;
    this.#calls = new CallParts(audience, (reply, chunks) => this.#emit(reply, chunks));
    this.start = start;
    this.length = start;
  }

  /** With the messages that the model has yet to see, and without the replies that came to nothing. */
  get shown(): Entry[] {
    const isShown = (entry: Entry): boolean =>
      entry.role === "user" || entry.hasParts || entry.metadata.status !== "completed";
    return [...this.entries.filter(isShown), ...this.#queued.values(), ...this.#unread.values()];
  }

  /** Shows the messages that are still in the session's inbox, until their records come. */
  addUnread(messages: readonly UserMessage[]): void {
    for (const message of messages.filter((each) => isFromPerson(each) && each.metadata?.messageId)) {
      const entry = this.#userEntry(-1, message);
      if (!this.find(entry.id)) this.#unread.set(entry.id, entry);
    }
  }

  /** The reply that a run adds to, or last did. */
  get current(): Reply | undefined {
    return this.#current;
  }

  find(id: string): Entry | undefined {
    return (
      [...this.#queued.values()].find((said) => said.id === id) ?? this.entries.findLast((entry) => entry.id === id)
    );
  }

  /** By an approval's id, or that of a call which the page runs. */
  asked(id: string): Asked | undefined {
    return this.#calls.asked.get(id);
  }

  waitOf(callId: string): Wait | undefined {
    const call = this.#log.open.get(callId);
    return call && waitOf(call);
  }

  add(event: RunEvent): void {
    for (const heard of this.#audience.hears(event)) this.#add(heard);
    if ("seq" in event) {
      for (const [reply, change] of this.#changed) reply.stamp(event.seq, change);
      this.length = event.seq + 1;
    }
    this.#changed.clear();
  }

  /** For a page that ends where a later rewind has cut the conversation. */
  endAtCut(): void {
    this.#calls.closeAll();
    this.#queued.clear();
    if (this.#current?.metadata.status === "running") this.#current.metadata.status = "completed";
  }

  #add(event: RunEvent): void {
    const [call] = "seq" in event ? this.#log.add(event) : [];
    const reply = this.#current;
    if (reply && call && "callId" in event && "seq" in event) this.#calls.update(reply, call, event);
    if (event.type === "tool_finished" && event.tookMessage !== undefined) this.#answer(event.tookMessage);
    if (event.path?.length) return;
    if ("seq" in event) this.#addToConversation(event);
    if (reply) this.#emit(reply, reply.text.chunksOf(event));
    if (reply && "seq" in event) this.#addToRun(reply, event);
  }

  #addToConversation(record: JournalRecord): void {
    switch (record.type) {
      case "message_received":
        if (this.#queued.has(record.replaces ?? -1))
          this.#drop([...this.#queued.values()].filter(({ seq }) => seq >= (record.replaces as number)));
        if (isFromPerson(record.message)) this.#queued.set(record.seq, this.#userEntry(record.seq, record.message));
        return;
      case "run_started":
        this.#agent = record.active ?? record.agent;
        this.status = "running";
        if (record.prompt) this.#enter([{ seq: record.received ?? record.seq, message: record.prompt }]);
        this.#openReply();
        return;
      case "messages_delivered":
        // Between two runs, the next one's prompt follows.
        if (this.#enter(record.messages) && this.status === "running") this.#openReply();
        return;
      case "history_rewound":
        this.#rewind(record.from);
        return;
      // A fork does not get its original's queue.
      case "session_forked":
        this.#queued.clear();
    }
  }

  #addToRun(reply: Reply, record: JournalRecord): void {
    if (record.type === "handed_off") this.#agent = record.to;
    if (record.type === "run_resumed") this.#setStatus(reply, "running");
    if (record.type === "run_waiting") this.#setStatus(reply, "waiting");
    if (record.type === "run_paused") {
      this.#calls.ask(reply, [...this.#log.open.values()], record.seq);
      this.#setStatus(reply, "paused");
    }
    if (record.type === "run_ended") {
      const termination = this.#audience.isStaff ? record.termination : terminationFor(record.termination);
      const error = record.status === "failed" ? `${termination?.reason}: ${termination?.message}` : undefined;
      this.#setStatus(reply, record.status, error);
    }
  }

  #setStatus(reply: Reply, status: RunStatus, error?: string): void {
    this.status = status;
    if (status !== "running") this.#emit(reply, reply.text.endStep());
    // The AI SDK merges metadata, so an earlier error has to be written over.
    this.#changed.set(reply, { status, error: error ?? (reply.metadata.error ? "" : undefined) });
  }

  #emit(reply: Reply, chunks: Iterable<Chunk>): void {
    if (reply.add(this.length, chunks) && !this.#changed.has(reply)) this.#changed.set(reply, {});
  }

  #userEntry(seq: number, message: UserMessage): UserEntry {
    const given = message.metadata?.messageId;
    this.#unread.delete(String(given));
    return { role: "user", id: typeof given === "string" ? given : `${this.#sessionId}:${seq}:user`, seq, message };
  }

  /** Returns whether any was a person's. The result of background work is for the model alone. */
  #enter(messages: readonly SentMessage[]): boolean {
    const own = messages.filter(({ message }) => isFromPerson(message));
    for (const { seq, message } of own) {
      this.entries.push(Object.assign(this.#queued.get(seq) ?? this.#userEntry(seq, message), { from: this.length }));
      this.#queued.delete(seq);
    }
    return own.length > 0;
  }

  #answer(seq: number): void {
    const said = this.#queued.get(seq);
    if (said && this.#enter([said])) this.#openReply();
  }

  #openReply(): void {
    const last = this.#current;
    if (last?.metadata.status === "running") {
      this.#emit(last, last.text.endStep());
      this.#changed.set(last, { status: "completed" });
    }
    this.#current = new Reply(this.#sessionId, this.length, this.#agent);
    this.entries.push(this.#current);
  }

  #drop(entries: readonly Entry[]): void {
    for (const entry of entries) {
      entry.isDropped = true;
      if (entry.role !== "user") continue;
      this.dropped.push(entry.id);
      this.#queued.delete(entry.seq);
    }
  }

  #rewind(from: number): void {
    this.#calls.closeAll();
    const kept = this.entries.findLastIndex((entry) => (entry.from as number) < from) + 1;
    this.#drop([...this.entries.splice(kept), ...this.#queued.values()]);
    this.#current = this.entries.findLast((entry) => entry.role === "assistant");
    this.start = Math.min(this.start, from);
  }
}
