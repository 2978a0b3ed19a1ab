import type { JournalRecord } from "../session/records.js";

/** The messages that a session has taken in, and that its model has yet to see. */
export class MessageQueue {
  /** By position, oldest first. */
  readonly #queued = new Map<number, JournalRecord<"message_received">>();

  get messages(): JournalRecord<"message_received">[] {
    return [...this.#queued.values()];
  }

  /** When the queued message at this position was sent. */
  sentAt(seq: number | undefined): number | undefined {
    return this.#queued.get(seq ?? -1)?.sentAt;
  }

  add(record: JournalRecord): void {
    if (record.type === "message_received") {
      const { replaces = -1 } = record;
      if (this.#queued.has(replaces))
        for (const { seq, message } of this.messages) if (seq >= replaces && !message.source) this.#queued.delete(seq);
      this.#queued.set(record.seq, record);
    }
    if (record.type === "messages_delivered") for (const { seq } of record.messages) this.#queued.delete(seq);
    if (record.type === "run_started") this.#queued.delete(record.received ?? -1);
    if (record.type === "tool_finished") this.#queued.delete(record.tookMessage ?? -1);
    if (record.type === "history_rewound" || record.type === "session_forked") this.#queued.clear();
  }
}
