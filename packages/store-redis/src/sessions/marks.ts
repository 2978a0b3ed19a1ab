import type { Connection } from "../server/connection.js";
import { decodeName, encodeName } from "../server/names.js";
import { ADD_MARKS, REMOVE_MARKS, SCAN_MARKS } from "./due-scripts.js";
import { indexKey, stateKey } from "./keys.js";

/** `timer`: at the session's `wakeAt`. `mail`: at its oldest unread entry. `held`: at the end of its lease. */
export type MarkKind = "timer" | "mail" | "held";

/** An entry of the due index: a reason to look at a session. */
export interface Mark {
  /** Absent if the entry is damaged. */
  sessionId: string | undefined;
  /** As the session knows it: "kind:time:life:epoch". */
  name: string;
  /** "time:life:epoch:id", by which marks sort. */
  rank: string;
}

export const RANK = /^\d{16}:[0-9a-f]{8}:\d+:[!-~]*$/;

/** A time as a mark can hold it. */
export function markTime(ms: number): number {
  return Math.min(Math.max(Math.floor(ms), 0), Number.MAX_SAFE_INTEGER);
}

/** Scripts give and take the names of marks with spaces between them. */
export function markNames(text: unknown): string[] {
  return text ? String(text).split(" ") : [];
}

/** The sorted set that holds the marks of all sessions. */
export class Marks {
  readonly keys: [entries: string, marks: string];
  readonly #redis: Connection;

  constructor(redis: Connection) {
    this.#redis = redis;
    this.keys = [indexKey(redis, "entries"), indexKey(redis, "marks")];
  }

  async add(sessionId: string, names: string[], { evenIfFull }: { evenIfFull: boolean }): Promise<void> {
    if (names.length === 0) return;
    await this.#redis.run(ADD_MARKS, this.keys, [String(evenIfFull), ...membersOf(sessionId, names)]);
    await this.#redis.orderAfter(this.keys[0]);
  }

  /** Only for marks that the session has retired. Safe to do late, or never. */
  removeLater(sessionId: string, names: string[]): void {
    if (names.length === 0) return;
    const redis = this.#redis;
    const ordered = redis.orderAfter(stateKey(redis, sessionId));
    redis.inBackground(ordered.then(() => redis.run(REMOVE_MARKS, this.keys, membersOf(sessionId, names))));
  }

  /** The first marks after the rank, of the kinds in `until` and up to their times. */
  async scan(until: Partial<Record<MarkKind, number>>, after: string, count: number): Promise<Mark[]> {
    const ranges = Object.entries(until).flatMap(([kind, time]) => [kind, markTime(time)]);
    const members: string[] = await this.#redis.run(SCAN_MARKS, this.keys, [after, count, ...ranges]);
    return members
      .map(markOf)
      .sort((a, b) => Number(a.rank > b.rank) - Number(a.rank < b.rank))
      .slice(0, count);
  }
}

function membersOf(sessionId: string, names: string[]): string[] {
  return names.map((name) => `${name}:${encodeName(sessionId)}`);
}

function markOf(member: string): Mark {
  const idAt = member.lastIndexOf(":");
  const rank = member.slice(member.indexOf(":") + 1);
  return {
    sessionId: RANK.test(rank) ? decodeName(member.slice(idAt + 1)) : undefined,
    name: member.slice(0, idAt),
    rank,
  };
}
