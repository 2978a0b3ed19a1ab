import { createHash } from "node:crypto";
import type { RunStatus } from "@nonoka/core";
import type { RowPage, SessionQuery, SessionRow, SessionSummary } from "@nonoka/core/store";
import type { Args, Connection } from "../server/connection.js";
import type { Script } from "../server/script.js";
import { ANNOUNCE, FORGET, SCAN, SETTLE, TAKE_EXPIRING } from "./index-scripts.js";
import { indexKey, stateKey } from "./keys.js";
import { observe } from "./observe.js";
import { cursorAfter, placeOfCursor, sessionAt } from "./place.js";
import { STATUSES } from "./statuses.js";

export const MAX_BATCH = 500;

/**
 * The index is in another hash slot than the sessions, so the two cannot change in one step. Instead it always holds
 * too much: a status is announced before the append that sets it, and the old one is dropped afterwards. A crash
 * leaves at worst a stale entry, which listing checks against the session, skips and removes.
 */
export class SessionIndex {
  readonly #redis: Connection;
  readonly #keys: string[];
  readonly #retentionMs: number;
  #nextSweep = 0;

  /** A `retentionMs` of 0 keeps sessions for ever. */
  constructor(redis: Connection, retentionMs: number) {
    this.#redis = redis;
    this.#keys = ["entries", "order", "due"].map((name) => indexKey(redis, name));
    this.#retentionMs = retentionMs;
  }

  /** Says that the next append to the session, which is at this version, will give it this summary. */
  async announce(place: string, summary: SessionSummary, version: number): Promise<void> {
    const args = [place, summary.status, version, this.#retentionMs, ...filtersOf(summary)];
    await this.#redis.run(ANNOUNCE, this.#keys, args);
    await this.#redis.orderAfter(indexKey(this.#redis, "entries"));
  }

  /** Says that the session had this status at this version. Safe to say late, or never. */
  settle(place: string, status: RunStatus, version: number): void {
    this.#redis.inBackground(this.#tidy(SETTLE, place, [status, version]));
    this.#sweepNowAndThen();
  }

  /** Says that the session is gone. What is known of it finds its members if its entry is damaged. */
  forget(place: string, known: Filter): Promise<void> {
    return this.#tidy(FORGET, place, [...filtersOf(known)]);
  }

  /** The ids of the sessions that may have one of the statuses, a batch at a time. */
  async *candidates(statuses: readonly RunStatus[]): AsyncGenerator<string[]> {
    for (let before: string | undefined = "~"; before !== undefined; ) {
      const places = await this.#scan({}, statuses, before, MAX_BATCH);
      yield places.flatMap((place) => sessionAt(place)?.id ?? []);
      before = places[MAX_BATCH - 1];
    }
  }

  async list(query: SessionQuery): Promise<RowPage> {
    const { status, limit } = query;
    const statuses = status === undefined ? STATUSES : [status];
    const found: { place: string; row: SessionRow }[] = [];
    let before: string | undefined = placeOfCursor(query.cursor);
    // One row more than the page shows that there is a next page. Batches grow if stale entries leave it short.
    for (let count = limit + 1; before !== undefined && found.length <= limit; count *= 2) {
      const size = Math.min(count, MAX_BATCH);
      const places = await this.#scan(query, statuses, before, size);
      const rows = await Promise.all(places.map((place) => this.#verify(place, query)));
      found.push(...places.flatMap((place, i) => (rows[i] ? [{ place, row: rows[i] }] : [])));
      before = places[size - 1];
    }
    this.#sweepNowAndThen();
    const last = found.length > limit ? found[limit - 1] : undefined;
    return { rows: found.slice(0, limit).map(({ row }) => row), cursor: last && cursorAfter(last.place) };
  }

  async #scan(filter: Filter, statuses: readonly string[], before: string, count: number): Promise<string[]> {
    const places: string[] = await this.#redis.run(SCAN, this.#keys, [filterOf(filter), before, count, ...statuses]);
    return [...new Set(places)].sort().reverse().slice(0, count);
  }

  /** Changes the place's entry, no sooner than the session's own keys are safe. */
  async #tidy(script: Script, place: string, args: Args): Promise<void> {
    const session = sessionAt(place);
    if (session) await this.#redis.orderAfter(stateKey(this.#redis, session.id));
    await this.#redis.run(script, this.#keys, [place, ...args]);
  }

  /** The session's row, if it exists and has the status. Corrects the index where it does not. */
  async #verify(
    place: string,
    { status, agent, owner, tenant }: Omit<SessionQuery, "limit"> = {},
  ): Promise<SessionRow | undefined> {
    const session = sessionAt(place);
    const filter = { agent, owner, tenant };
    const seen =
      session && (await observe(this.#redis, session.id, { ...filter, status, createdAt: session.createdAt }));
    // A journal that has lost its state has no life to compare. It stays listed, so that it can be found and deleted.
    const isHere = seen && (seen.life ? seen.life === session.life : seen.row);
    if (!isHere) this.#redis.inBackground(this.forget(place, filter));
    else if (seen.row && status && seen.row.status !== status) this.settle(place, seen.row.status, seen.version);
    else return seen.row;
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
      places = await this.#redis.run(TAKE_EXPIRING, this.#keys, [MAX_BATCH, postponeMs]);
      await Promise.allSettled(places.map((place) => this.#verify(place)));
    } while (places.length === MAX_BATCH && !this.#redis.closing);
  }
}

type Filter = Pick<SessionQuery, "agent" | "owner" | "tenant">;

/** Every filter that the session matches. */
function filtersOf({ agent, owner, tenant }: Filter): Set<string> {
  const withoutTenant: Filter[] = [{}, { agent }, { owner }, { agent, owner }];
  return new Set(withoutTenant.flatMap((filter) => [filter, { ...filter, tenant }]).map(filterOf));
}

/** Names a filter, at a fixed length and with no spaces. The names are stored, so they must not change. */
function filterOf({ agent, owner, tenant }: Filter): string {
  return createHash("sha256").update(JSON.stringify({ agent, owner, tenant })).digest("base64url").slice(0, 22);
}
