import type { SessionQuery } from "@nonoka/core/store";
import type { Database, RootDatabase } from "lmdb";
import type { Indexed } from "./head.js";
import { type KeyPage, keyOf, type Place, pageOf, placeOf } from "./keys.js";

type Entry = [filter: string, ...Place];

/** Files a session under each filter that matches it, so that any page is one range of keys. */
export class SessionIndex {
  readonly #entries: Database<true, Entry>;

  constructor(db: RootDatabase) {
    this.#entries = db.openDB({ name: "index" });
  }

  /** Call it inside the transaction that changes the summary. */
  move(key: string, from: Indexed | undefined, to: Indexed | undefined): void {
    if (from?.status === to?.status) return;
    if (from) for (const entry of entriesOf(key, from)) this.#entries.removeSync(entry);
    if (to) for (const entry of entriesOf(key, to)) this.#entries.putSync(entry, true);
  }

  page({ status, agent, owner, tenant, limit, cursor }: SessionQuery): KeyPage {
    const filter = keyOf(status, agent, owner, tenant);
    const start = [filter, ...(cursor === undefined ? [Number.MAX_SAFE_INTEGER] : placeOf(cursor))];
    const found = this.#entries.getKeys({ start, end: [filter], reverse: true, limit: limit + 1 });
    return pageOf(
      Array.from(found, ([, ...place]) => place),
      limit,
    );
  }
}

function entriesOf(key: string, { status, agent, owner, tenant, createdAt }: Indexed): Entry[] {
  let filters: (string | undefined)[][] = [[]];
  for (const value of [status, agent, owner, tenant]) {
    filters = filters.flatMap((filter) => [...new Set([value, undefined])].map((choice) => [...filter, choice]));
  }
  return filters.map((filter) => [keyOf(...filter), createdAt, key]);
}
