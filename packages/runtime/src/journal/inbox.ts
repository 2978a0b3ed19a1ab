import { randomUUID } from "node:crypto";
import { type CheckpointStore, NonokaError } from "@nonoka/core";
import { isUnfinished, type Session } from "@nonoka/core/internal";
import type { StoreReads } from "./outages.js";
import { PAGE } from "./reader.js";

/** What can be sent to a session without its lease. */
type InboxMessage = { type: "cancel"; run: number };

/** Whoever holds the session now, or takes it next, will find the cancel. */
export async function postCancel(store: CheckpointStore, sessionId: string, run: number): Promise<void> {
  const message: InboxMessage = { type: "cancel", run };
  await store.post(sessionId, { id: randomUUID(), text: JSON.stringify(message) });
}

/** A holder's view of its session's inbox. An entry is consumed only by the append that records what came of it. */
export class Inbox {
  readonly #store: StoreReads;
  /** The position of the last entry that has been read. */
  #position: number | undefined;
  #cancelledRun: number | undefined;

  constructor(store: StoreReads) {
    this.#store = store;
  }

  async read(session: Session): Promise<void> {
    for (const { position, text } of await this.#store.readInbox(session.id, PAGE)) {
      if (position <= (this.#position ?? -1)) continue;
      this.#position = position;
      const { run } = parse(session.id, text);
      const { number, termination } = session.root.run;
      // A cancel that comes too late must not meet a later resume of the run. But one that was failed unread, for
      // killing its processes, never got to see its cancel.
      if (run === number && (isUnfinished(session) || termination?.reason === "crash_loop")) this.#cancelledRun = run;
    }
  }

  /** Whether the session's run has been asked to end, and has not yet. */
  cancels(session: Session): boolean {
    return this.#cancelledRun === session.root.run.number && isUnfinished(session);
  }

  /** The position up to which the session, as it stands, has dealt with the entries. */
  consumedBy(session: Session): number | undefined {
    return this.cancels(session) ? undefined : this.#position;
  }
}

function parse(sessionId: string, text: string): InboxMessage {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const message = `The inbox of session "${sessionId}" is damaged. Restore the store from a backup, or delete the session.`;
    throw new NonokaError("store_corrupt", message, { cause });
  }
}
