import type { SessionInfo } from "@nonoka/runtime";
import { HttpError } from "../http/errors.js";
import type { Api } from "../options.js";
import { recordsOf } from "../sessions/records.js";
import { Outline } from "./outline.js";

interface Kept {
  sessionId: string;
  outline: Outline;
  /** Remembered, so that each further request is refused without reading the journal again. */
  isTooLarge: boolean;
  /** The last reading of the journal, which the next one follows. */
  reading: Promise<unknown>;
  /** How many requests wait for a reading. */
  readers: number;
  usedAt: number;
  check?: ReturnType<typeof setTimeout>;
}

const LIMITS = {
  outlines: 32,
  /** Of all of them together. */
  bytes: 256 * 1024 * 1024,
  keepMs: 5 * 60_000,
  /** Any process may delete a session, so the store is asked this often about each one that is not in use. */
  checkMs: 10_000,
};

/** The outlines of the sessions that were read last, so that a further look reads only the records that are new. */
export class Outlines {
  readonly #api: Api;
  readonly #limits: typeof LIMITS;
  /** The least recently used comes first. */
  readonly #kept = new Map<string, Kept>();
  #bytes = 0;

  constructor(api: Api, limits: Partial<typeof LIMITS> = {}) {
    this.#api = api;
    this.#limits = { ...LIMITS, ...limits };
  }

  /** About how much memory they take. */
  get bytes(): number {
    return this.#bytes;
  }

  /** `session` is one that the caller has been found to have access to. */
  async of(session: SessionInfo): Promise<Outline> {
    const key = keyOf(session);
    const kept = this.#kept.get(key) ?? newKept(session.id);
    this.#kept.delete(key);
    this.#kept.set(key, kept);
    clearTimeout(kept.check);
    kept.readers++;
    const reading = kept.reading.then(() => this.#catchUp(kept, session));
    kept.reading = reading.then(ignore, ignore);
    try {
      return await reading;
    } finally {
      kept.usedAt = Date.now();
      if (--kept.readers === 0) this.#checkLater(key, kept);
    }
  }

  async #catchUp(kept: Kept, session: SessionInfo): Promise<Outline> {
    if (kept.isTooLarge) throw this.#tooLarge();
    const { outline } = kept;
    for await (const record of recordsOf(this.#api, session, outline.length, session.length)) {
      const before = outline.bytes;
      outline.add(record);
      this.#bytes += outline.bytes - before;
      this.#makeRoom();
      if (this.#bytes <= this.#limits.bytes) continue;
      kept.isTooLarge = outline.bytes > this.#limits.bytes;
      this.#bytes -= outline.bytes;
      kept.outline = new Outline();
      throw kept.isTooLarge ? this.#tooLarge() : noRoomNow();
    }
    return outline;
  }

  /** To forget an outline that is being read would free nothing. */
  #makeRoom(): void {
    for (const [key, { readers }] of this.#kept) {
      if (this.#bytes <= this.#limits.bytes && this.#kept.size <= this.#limits.outlines) return;
      if (readers === 0) this.#forget(key);
    }
  }

  #checkLater(key: string, kept: Kept): void {
    const check = setTimeout(async () => {
      const isWanted = await this.#isWanted(key, kept);
      // A request has come in the meantime, and will plan the next check.
      if (this.#kept.get(key)?.check !== check || kept.readers > 0) return;
      if (isWanted) this.#checkLater(key, kept);
      else this.#forget(key);
    }, this.#limits.checkMs);
    kept.check = check.unref();
  }

  async #isWanted(key: string, { sessionId, usedAt }: Kept): Promise<boolean> {
    if (this.#api.closing.aborted || Date.now() - usedAt >= this.#limits.keepMs) return false;
    const session = await this.#api.runner.describeSession(sessionId).catch(ignore);
    return session !== undefined && keyOf(session) === key;
  }

  #forget(key: string): void {
    const kept = this.#kept.get(key);
    clearTimeout(kept?.check);
    this.#bytes -= kept?.outline.bytes ?? 0;
    this.#kept.delete(key);
  }

  #tooLarge(): HttpError {
    const limit = `${Math.ceil(this.#limits.bytes / 2 ** 20)} MB`;
    const message = `This session's outline is over the limit of ${limit}. Read its records or its trace, a page at a time.`;
    return new HttpError("outline_too_large", message);
  }
}

/** A deleted session's id may be used again, even by someone else. */
function keyOf({ id, createdAt, owner, tenant }: SessionInfo): string {
  return JSON.stringify([id, createdAt, owner, tenant]);
}

function newKept(sessionId: string): Kept {
  return { sessionId, outline: new Outline(), isTooLarge: false, reading: Promise.resolve(), readers: 0, usedAt: 0 };
}

function noRoomNow(): HttpError {
  const message = "The server is reading other large sessions. Try again in 5 s.";
  return new HttpError("rate_limited", message, { headers: { "retry-after": "5" } });
}

function ignore(): undefined {}
