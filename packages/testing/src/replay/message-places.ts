import { type JournalRecord, textOf } from "@nonoka/core";

/** Names a conversation's messages by their text, so that a rewind in one journal can be made again in another. */
export class MessagePlaces {
  /** The name of the first message that entered the conversation at each position. */
  readonly #names = new Map<number, string>();
  /** What `rewindTo` takes, by name. */
  readonly #seqs = new Map<string, number>();
  readonly #counts = new Map<string, number>();

  add(record: JournalRecord): void {
    if (record.type === "run_started" && record.prompt && !record.path)
      this.#note(record, record.received ?? record.seq, textOf(record.prompt));
    if (record.type === "messages_delivered")
      for (const { seq, message } of record.messages) this.#note(record, seq, textOf(message));
    if (record.type === "tool_finished" && record.tookMessage !== undefined)
      this.#note(record, record.tookMessage, record.output.text);
  }

  nameAt(position: number): string | undefined {
    return this.#names.get(position);
  }

  seqOf(name: string | undefined): number | undefined {
    return name === undefined ? undefined : this.#seqs.get(name);
  }

  #note(entrance: JournalRecord, seq: number, text: string): void {
    const count = (this.#counts.get(text) ?? 0) + 1;
    const name = `${count} ${text}`;
    this.#counts.set(text, count);
    this.#seqs.set(name, seq);
    if (!this.#names.has(entrance.seq)) this.#names.set(entrance.seq, name);
  }
}
