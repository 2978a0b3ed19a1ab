import type { SessionInfo } from "@nonoka/runtime";
import type { Api } from "../options.js";
import { recordsOf } from "../sessions/records.js";
import { Outline } from "./outline.js";

interface Kept {
  outline: Outline;
  /** The last reading of the journal, which the next one follows. */
  reading: Promise<unknown>;
  expiry: ReturnType<typeof setTimeout>;
}

const MAX_KEPT = 8;
const KEEP_MS = 5 * 60_000;

/** The outlines of the sessions that were read last, so that a further look reads only the records that are new. */
export class Outlines {
  readonly #api: Api;
  /** The least recently used comes first. */
  readonly #kept = new Map<string, Kept>();

  constructor(api: Api) {
    this.#api = api;
  }

  /** `session` is one that the caller has been found to have access to. */
  async of(session: SessionInfo): Promise<Outline> {
    const kept = this.#use(session);
    const { outline } = kept;
    const reading = kept.reading.then(async () => {
      for await (const record of recordsOf(this.#api, session, outline.length, session.length)) outline.add(record);
    });
    kept.reading = reading.catch(() => {});
    await reading;
    return outline;
  }

  #use({ id, createdAt, owner, tenant }: SessionInfo): Kept {
    // A deleted session's id may be used again, even by someone else.
    const key = JSON.stringify([id, createdAt, owner, tenant]);
    const { outline = new Outline(), reading = Promise.resolve() } = this.#kept.get(key) ?? {};
    this.#forget(key);
    const kept = { outline, reading, expiry: setTimeout(() => this.#forget(key), KEEP_MS).unref() };
    this.#kept.set(key, kept);
    for (const oldest of [...this.#kept.keys()].slice(0, -MAX_KEPT)) this.#forget(oldest);
    return kept;
  }

  #forget(key: string): void {
    clearTimeout(this.#kept.get(key)?.expiry);
    this.#kept.delete(key);
  }
}
