import { isUnfinished, type Session } from "@nonoka/core/internal";
import type { StoreReads } from "./outages.js";

/** A session, and about how many characters of text it holds. */
export interface SizedSession {
  session: Session;
  characters: number;
  /** The size of its last snapshot, and of the records since, which say when the next is due. */
  snapshotSize: number;
  sinceSnapshot: number;
}

/** A shorter journal is as quick to load as its copy is to check. */
const MIN_RECORDS = 64;
const MAX_CHARACTERS = 32 * 1024 * 1024;
/** Beside those, one larger run that waits is kept, since each of its many events would otherwise load it again. */
const MAX_OUTSIZE_CHARACTERS = 256 * 1024 * 1024;

/** The long sessions that this Runner has lately held, so that a chat's next prompt reads only what is new. */
export class SessionCache {
  /** The least recently used comes first. */
  readonly #sessions = new Map<string, SizedSession>();
  #characters = 0;
  #outsize: SizedSession | undefined;

  /** The session must be just as its journal has it, and nothing may change it afterwards. */
  put(kept: SizedSession): void {
    this.remove(kept.session.id);
    if (kept.characters > MAX_CHARACTERS) {
      const mayWakeOften = isUnfinished(kept.session) && kept.session.root.run.frames.main;
      if (mayWakeOften && kept.characters <= MAX_OUTSIZE_CHARACTERS) this.#outsize = kept;
      return;
    }
    if (kept.session.length < MIN_RECORDS) return;
    this.#sessions.set(kept.session.id, kept);
    this.#characters += kept.characters;
    for (const sessionId of this.#sessions.keys()) {
      if (this.#characters <= MAX_CHARACTERS) return;
      this.remove(sessionId);
    }
  }

  has(sessionId: string): boolean {
    return this.#sessions.has(sessionId) || this.#outsize?.session.id === sessionId;
  }

  /** Hands the session over, if the store's journal still begins with the records that made it. */
  async take(store: StoreReads, sessionId: string): Promise<SizedSession | undefined> {
    const kept = this.remove(sessionId);
    if (!kept) return undefined;
    // It may have been deleted and made again, or restored from a backup.
    const { nonce, nonceSeq, length, updatedAt } = kept.session;
    const [first, last] = await Promise.all(
      [nonceSeq, length - 1].map(async (seq) => (await store.read(sessionId, seq, { count: 1, bytes: 0 })).records[0]),
    );
    return first?.includes(`"nonce":"${nonce}"`) && last?.includes(`"at":${updatedAt}`) ? kept : undefined;
  }

  remove(sessionId: string): SizedSession | undefined {
    const outsize = this.#outsize;
    if (outsize?.session.id === sessionId) {
      this.#outsize = undefined;
      return outsize;
    }
    const kept = this.#sessions.get(sessionId);
    this.#sessions.delete(sessionId);
    this.#characters -= kept?.characters ?? 0;
    return kept;
  }
}
