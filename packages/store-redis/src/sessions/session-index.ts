import { createHash } from "node:crypto";
import type { RunStatus } from "@nonoka/core";
import type { SessionQuery, SessionRow, SessionSummary } from "@nonoka/core/store";
import type { Connection } from "../server/connection.js";
import { ANNOUNCE, FORGET, SCAN, SETTLE, TAKE_DUE } from "./index-scripts.js";
import { cursorAfter, placeOfCursor, sessionAt } from "./place.js";

/** What a session's own keys say. `life` is absent if it does not exist, and `row` until it has records. */
export interface Observation {
  life?: string | undefined;
  row?: SessionRow | undefined;
}

const STATUSES: readonly RunStatus[] = ["running", "paused", "completed", "failed", "cancelled"];
const MAX_BATCH = 500;

/**
 * The index is in another hash slot than the sessions, so the two cannot change in one step. Instead it always holds
 * too much: a status is announced before the append that sets it, and the old one is dropped afterwards. A crash
 * leaves at worst a stale entry, which listing checks against the session, skips and removes.
 */
export class SessionIndex {
  readonly #redis: Connection;
  readonly #keys: string[];
  readonly #retentionMs: number;
  readonly #observe: (id: string) => Promise<Observation>;
  #nextSweep = 0;

  /** A `retentionMs` of 0 keeps sessions for ever. */
  constructor(redis: Connection, retentionMs: number, observe: (id: string) => Promise<Observation>) {
    this.#redis = redis;
    this.#keys = ["entries", "order", "due"].map((name) => `${redis.prefix}{index}:${name}`);
    this.#retentionMs = retentionMs;
    this.#observe = observe;
  }

  /** Says that the append at `seq` is about to give the session this summary. */
  announce(place: string, { status, agent, owner }: SessionSummary, seq: number): Promise<void> {
    const filters = new Set([{}, { agent }, { owner }, { agent, owner }].map(filterOf));
    return this.#redis.run(ANNOUNCE, this.#keys, [place, status, seq, this.#retentionMs, ...filters]);
  }

  /** Says that the session had this status when its journal had this length. Safe to say late, or never. */
  settle(place: string, status: RunStatus, length: number): void {
    this.#redis.inBackground(this.#redis.run(SETTLE, this.#keys, [place, status, length]));
    this.#sweepNowAndThen();
  }

  /** Says that the session is gone. */
  forget(place: string): void {
    this.#redis.inBackground(this.#redis.run(FORGET, this.#keys, [place]));
  }

  async list(query: SessionQuery): Promise<{ rows: SessionRow[]; cursor: string | undefined }> {
    const { status, limit } = query;
    const statuses = status === undefined ? STATUSES : [status];
    const found: { place: string; row: SessionRow }[] = [];
    let before: string | undefined = placeOfCursor(query.cursor);
    // One row more than the page shows that there is a next page. Batches grow if stale entries leave it short.
    for (let count = limit + 1; before !== undefined && found.length <= limit; count *= 2) {
      const size = Math.min(count, MAX_BATCH);
      const scanned: string[] = await this.#redis.run(SCAN, this.#keys, [filterOf(query), before, size, ...statuses]);
      const places = [...new Set(scanned)].sort().reverse().slice(0, size);
      const rows = await Promise.all(places.map((place) => this.#verify(place, status)));
      found.push(...places.flatMap((place, i) => (rows[i] ? [{ place, row: rows[i] }] : [])));
      before = places[size - 1];
    }
    this.#sweepNowAndThen();
    const last = found.length > limit ? found[limit - 1] : undefined;
    return { rows: found.slice(0, limit).map(({ row }) => row), cursor: last && cursorAfter(last.place) };
  }

  /** The session's row, if it exists and has the status. Corrects the index where it does not. */
  async #verify(place: string, status?: RunStatus): Promise<SessionRow | undefined> {
    const { id, life } = sessionAt(place);
    const { life: currentLife, row } = await this.#observe(id);
    if (currentLife !== life) this.forget(place);
    else if (row && status && row.status !== status) this.settle(place, row.status, row.length);
    else return row;
    return undefined;
  }

  /** Redis expires a session's own keys. Its index entries go here, as the store is used. */
  #sweepNowAndThen(): void {
    if (this.#retentionMs === 0 || performance.now() < this.#nextSweep) return;
    const graceMs = Math.ceil(this.#retentionMs / 10);
    this.#nextSweep = performance.now() + Math.min(graceMs, 60_000);
    this.#redis.inBackground(this.#sweep(Math.max(graceMs, 1000)));
  }

  async #sweep(postponeMs: number): Promise<void> {
    let places: string[];
    do {
      places = await this.#redis.run(TAKE_DUE, this.#keys, [MAX_BATCH, postponeMs]);
      await Promise.allSettled(places.map((place) => this.#verify(place)));
    } while (places.length === MAX_BATCH && !this.#redis.closing);
  }
}

/** Names a combination of agent and owner, at a fixed length and with no spaces. */
function filterOf({ agent, owner }: { agent?: string | undefined; owner?: string | undefined }): string {
  return createHash("sha256").update(JSON.stringify({ agent, owner })).digest("base64url").slice(0, 22);
}
