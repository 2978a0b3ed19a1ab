import type { DueQuery } from "@nonoka/core/store";
import type { Database, RootDatabase } from "lmdb";
import type { Head } from "./head.js";
import { type KeyPage, type Place, pageOf, placeOf } from "./keys.js";

/** Why a session is or will be due, and since when. */
interface Due {
  reason: "inbox" | "timer";
  since: number;
}

/** A held session is filed by its lease's expiry, and a released one by `since`. */
type Entry = [shelf: Due["reason"] | "held", ...Place];

/** Files the sessions that have a `wakeAt` or unread entries, so that finding the due ones passes over no others. */
export class DueIndex {
  readonly #entries: Database<Due, Entry>;
  readonly #entryOf: Database<Entry, string>;

  constructor(db: RootDatabase) {
    this.#entries = db.openDB({ name: "due" });
    this.#entryOf = db.openDB({ name: "due-by-session" });
  }

  /** Call it at the end of every transaction that changes the session or its inbox. */
  update(key: string, head: Head | undefined, oldestUnreadAt: number | undefined): void {
    const old = this.#entryOf.get(key);
    if (old) this.#entries.removeSync(old);
    const since = Math.min(head?.indexed?.wakeAt ?? Infinity, oldestUnreadAt ?? Infinity);
    if (!head?.indexed || since === Infinity) {
      this.#entryOf.removeSync(key);
      return;
    }
    const reason = oldestUnreadAt === undefined ? "timer" : "inbox";
    const { expiresAt } = head.lease;
    const entry: Entry = expiresAt === undefined ? [reason, since, key] : ["held", expiresAt, key];
    this.#entries.putSync(entry, { reason, since });
    this.#entryOf.putSync(key, entry);
  }

  page({ limit, cursor, now = Date.now() }: DueQuery): KeyPage {
    const from: Place = cursor === undefined ? [Number.MIN_SAFE_INTEGER, ""] : placeOf(cursor);
    // "g" sorts after every session's key.
    const places = [
      ...this.#entries.getRange({ start: ["inbox", ...from], end: ["inbox", Infinity], limit: limit + 1 }),
      ...this.#entries.getRange({ start: ["timer", ...from], end: ["timer", now, "g"], limit: limit + 1 }),
      ...this.#entries.getRange({ start: ["held"], end: ["held", Date.now(), "g"] }),
    ]
      .filter(({ value }) => value.reason === "inbox" || value.since <= now)
      .map(({ key, value }): Place => [value.since, key[2]])
      .filter((place) => compare(place, from) >= 0);
    return pageOf(places.sort(compare), limit);
  }
}

function compare([timeA, keyA]: Place, [timeB, keyB]: Place): number {
  return timeA - timeB || Number(keyA > keyB) - Number(keyA < keyB);
}
