import type { DueQuery, RowPage, SessionRow } from "@nonoka/core/store";
import type { Connection } from "../server/connection.js";
import { BEGIN_LISTING, SET_CAUGHT_UP } from "./due-scripts.js";
import { type Mark, type Marks, markNames, RANK } from "./marks.js";
import { observationOf } from "./observe.js";
import { cursorAfter, decodeCursor } from "./place.js";
import { MAX_BATCH, type SessionIndex } from "./session-index.js";
import type { SessionWriter } from "./session-writer.js";
import { UPGRADE } from "./upgrade.js";
import { REVIEW } from "./write-scripts.js";

interface Review {
  mark: Mark;
  /** The session's row, if it is due and this mark gives its place. */
  row?: SessionRow | undefined;
  /** The session has other marks in place of this one, which may sort among those that were scanned with it. */
  isReplaced: boolean;
}

/**
 * Finds due sessions by their marks. The marks are in another hash slot than the sessions, so, like the listing index,
 * they always say too much:
 *
 * 1. A write that needs a mark is turned back until the mark is in the index. The session then adopts it.
 * 2. A mark is removed only after the session has retired it. That starts a new epoch, and a mark of an earlier epoch
 *    is never adopted. So a listing that clears away a mark cannot hide the write that it was announced for.
 *
 * A crash leaves at worst a mark that nobody adopted, which the first listing to reach it removes. While a session is
 * held, one `held` mark stands in for the others, and listings pass it by until the lease could have ended.
 */
export class DueIndex {
  readonly #redis: Connection;
  readonly #marks: Marks;
  readonly #writer: SessionWriter;
  readonly #sessions: SessionIndex;

  constructor(redis: Connection, marks: Marks, writer: SessionWriter, sessions: SessionIndex) {
    this.#redis = redis;
    this.#marks = marks;
    this.#writer = writer;
    this.#sessions = sessions;
  }

  async list(query: DueQuery): Promise<RowPage> {
    let after: string | undefined = query.cursor === undefined ? "" : decodeCursor(query.cursor, RANK);
    const [clock, isBehind] = await this.#redis.run<[number | string, unknown]>(BEGIN_LISTING, this.#marks.keys);
    const { limit, now = Number(clock) } = query;
    if (isBehind) await this.#catchUp();
    await this.#reviewEndedLeases(Number(clock));

    const found: { rank: string; row: SessionRow }[] = [];
    // One row more than the page shows that there is a next page. Batches grow if stale marks leave it short.
    for (let count = limit + 1; after !== undefined && found.length <= limit; count *= 2) {
      const size = Math.min(count, MAX_BATCH);
      const marks: Mark[] = await this.#marks.scan({ mail: Infinity, timer: now }, after, size);
      after = marks[size - 1]?.rank;
      for (const { mark, row, isReplaced } of await Promise.all(marks.map((each) => this.#review(each, now)))) {
        // A session that changes during the listing can be met again, at a later mark.
        if (row && !found.some((earlier) => earlier.row.id === row.id)) found.push({ rank: mark.rank, row });
        if (!isReplaced) continue;
        after = mark.rank;
        break;
      }
    }
    const last = found.length > limit ? found[limit - 1] : undefined;
    return { rows: found.slice(0, limit).map(({ row }) => row), cursor: last && cursorAfter(last.rank) };
  }

  async #review(mark: Mark, now: number): Promise<Review> {
    const { sessionId } = mark;
    if (sessionId === undefined) return { mark, isReplaced: false };
    const { details } = await this.#writer.run(REVIEW, sessionId, () => [], { found: mark.name });
    const [adopted, ...observed] = details;
    const names = markNames(adopted);
    const isReplaced = !names.includes(mark.name) && names.some((name) => !name.startsWith("held"));
    const { row } = observationOf(sessionId, observed);
    const hasWoken = (row?.wakeAt ?? Infinity) <= now;
    // With both a timer and mail, the earlier one gives the session its place.
    const first = names
      .filter((name) => name.startsWith("mail") || hasWoken)
      .map(withoutKind)
      .sort()[0];
    return { mark, isReplaced, row: first === withoutKind(mark.name) && !row?.lease ? row : undefined };
  }

  /** Gives each session whose lease has ended its own marks back, and moves the others to their lease's new end. */
  async #reviewEndedLeases(clock: number): Promise<void> {
    for (let after: string | undefined = ""; after !== undefined; ) {
      const marks: Mark[] = await this.#marks.scan({ held: clock }, after, MAX_BATCH);
      await Promise.all(marks.map((mark) => this.#review(mark, clock)));
      after = marks[MAX_BATCH - 1]?.rank;
    }
  }

  /** Once for each store that an older version has written to: see upgrade.ts. */
  async #catchUp(): Promise<void> {
    for await (const ids of this.#sessions.candidates(["running", "paused"])) {
      await Promise.all(ids.map((id) => this.#writer.run(UPGRADE, id, () => ["ifCancelled"])));
    }
    await this.#redis.run(SET_CAUGHT_UP, this.#marks.keys);
  }
}

function withoutKind(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}
