import { createHash } from "node:crypto";
import { NonokaError } from "@nonoka/core";
import type { SessionQuery, SessionSummary } from "@nonoka/core/store";
import type { Database, RootDatabase } from "lmdb";

type Entry = [filter: string, createdAt: number, sessionKey: string];

/** LMDB limits a key's length and bytes, and ids and owners can be any text. */
export function keyOf(...values: (string | undefined)[]): string {
  return createHash("sha256").update(JSON.stringify(values)).digest("hex");
}

/** Files a session under each filter that matches it, so that any page is one range of keys. */
export class SessionIndex {
  readonly #entries: Database<true, Entry>;

  constructor(db: RootDatabase) {
    this.#entries = db.openDB({ name: "index" });
  }

  /** Call it inside the transaction that changes the summary. */
  move(key: string, from: SessionSummary | undefined, to: SessionSummary | undefined): void {
    if (from?.status === to?.status) return;
    if (from) for (const entry of entriesOf(key, from)) this.#entries.removeSync(entry);
    if (to) for (const entry of entriesOf(key, to)) this.#entries.putSync(entry, true);
  }

  page({ status, agent, owner, limit, cursor }: SessionQuery): { keys: string[]; cursor: string | undefined } {
    const filter = keyOf(status, agent, owner);
    const start = [filter, ...(cursor === undefined ? [Number.MAX_SAFE_INTEGER] : positionOf(cursor))];
    const found = [...this.#entries.getKeys({ start, end: [filter], reverse: true, limit: limit + 1 })];
    // The cursor is the first entry of the next page.
    return { keys: found.slice(0, limit).map(([, , key]) => key), cursor: found[limit]?.slice(1).join(":") };
  }
}

function entriesOf(key: string, { status, agent, owner, createdAt }: SessionSummary): Entry[] {
  return [status, undefined].flatMap((byStatus) =>
    [agent, undefined].flatMap((byAgent) =>
      [owner, undefined].map((byOwner): Entry => [keyOf(byStatus, byAgent, byOwner), createdAt, key]),
    ),
  );
}

function positionOf(cursor: string): [createdAt: number, sessionKey: string] {
  const [, createdAt, key] = /^(\d+):([0-9a-f]{64})$/.exec(cursor) ?? [];
  if (key === undefined) throw new NonokaError("invalid_argument", "This store did not give that cursor.");
  return [Number(createdAt), key];
}
