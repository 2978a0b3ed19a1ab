import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Conversation, callsOf, isWrite, type RecordedCall, writesOf } from "./recordings.js";

export interface LedgerEntry extends RecordedCall {
  idempotencyKey: string;
}

/**
 * The world of one conversation. Its state is a ledger of writes in a file, which outlives the processes. It accepts
 * every write, even under a key that it has seen, so that nothing but the framework prevents a repeat.
 */
export class Airline {
  readonly #path: string;
  readonly #conversation: Conversation;

  constructor(folder: string, conversation: Conversation) {
    this.#path = join(folder, `${conversation.id}.ledger`);
    this.#conversation = conversation;
  }

  ledger(): LedgerEntry[] {
    const lines = existsSync(this.#path) ? readFileSync(this.#path, "utf8").split("\n") : [];
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  find(idempotencyKey: string): LedgerEntry | undefined {
    return this.ledger().find((entry) => entry.idempotencyKey === idempotencyKey);
  }

  /** Answers as the recording did after as many writes as the ledger now has. */
  read(tool: string, args: unknown): string {
    let writesAhead = this.ledger().length;
    for (const call of callsOf(this.#conversation)) {
      if (isWrite(call.tool)) writesAhead--;
      else if (writesAhead === 0 && call.tool === tool && isDeepStrictEqual(call.args, args)) return call.result;
    }
    return "The recording has no such read at this point.";
  }

  /** A write that the airline answers with an error is in the ledger too, since it must not be sent twice either. */
  write(tool: string, args: unknown, idempotencyKey: string): string {
    const result = writesOf(this.#conversation)[this.ledger().length]?.result ?? "The recording has no more writes.";
    appendFileSync(this.#path, `${JSON.stringify({ tool, args, result, idempotencyKey })}\n`);
    return result;
  }
}
