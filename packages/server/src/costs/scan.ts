import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { NonokaError } from "@nonoka/core";
import type { Ownership, SessionInfo } from "@nonoka/runtime";
import { z } from "zod";
import { HttpError } from "../http/errors.js";
import type { Api } from "../options.js";
import { recordsOf } from "../sessions/records.js";
import { Speakers } from "./speakers.js";
import { type CostRow, Tally } from "./tally.js";

// The index has only each session's total, so days and models come from the journals. The index is in order of
// creation, and an old session may have spent today, so every row is looked at. Only those updated since `from` are opened.

/** What one request may do: each record counts one, and so does each row of the index. */
const MAX_WORK = 20_000;
const WORK_TO_OPEN = 20;
/** For records that are large, or a store that is far away. */
const MAX_MS = 2000;
const ROWS = 1000;

const position = z.object({
  /** The store's cursor for the page of rows. */
  page: z.string().optional(),
  /** The session to go on with, its first record that has not been counted, and who was speaking there. */
  next: z
    .object({
      id: z.string(),
      createdAt: z.number(),
      seq: z.int().min(0),
      speakers: z.array(z.tuple([z.string(), z.string()])),
    })
    .optional(),
});
type Position = z.infer<typeof position>;
type Next = Position["next"];

export interface CostPage {
  rows: CostRow[];
  sessions: number;
  unreadable: number;
  cursor: string | undefined;
}

export async function scanCosts(
  api: Api,
  whose: Ownership,
  { from, timezone, cursor }: { from: number; timezone: string; cursor: string | undefined },
): Promise<CostPage> {
  const tally = new Tally(timezone);
  const deadline = performance.now() + MAX_MS;
  let [work, sessions, unreadable] = [0, 0, 0];
  const isSpent = (): boolean => work >= MAX_WORK || performance.now() > deadline;
  const pageUpTo = (end?: Position): CostPage => ({
    rows: tally.rows,
    sessions,
    unreadable,
    cursor: end && encode(end),
  });

  /** Gives the place to go on from, if it had to stop. It always gets at least one record further. */
  async function count(session: SessionInfo, begun: Next): Promise<Next> {
    const { id, createdAt, length } = session;
    work += WORK_TO_OPEN;
    const start = begun?.seq ?? (await firstOwnRecord(api, session));
    const speakers = new Speakers(api, session, start, begun?.speakers);
    for await (const record of recordsOf(api, session, start, length)) {
      speakers.note(record);
      if ("spend" in record && record.spend && record.at >= from)
        tally.add(await speakers.of(record), record.at, record.spend);
      if (++work % 1000 === 0) await yieldToEventLoop();
      if (isSpent()) return { id, createdAt, seq: record.seq + 1, speakers: speakers.carried };
    }
    return undefined;
  }

  let { page, next } = decode(cursor);
  do {
    const listed = await api.runner.listSessions({ ...whose, limit: ROWS, cursor: page });
    const rest = next ? rowsFrom(listed.sessions, next) : listed.sessions;
    for (const session of rest) {
      const { id, updatedAt, usage, damaged } = session;
      work++;
      if (damaged || (updatedAt >= from && usage.modelCalls > 0)) {
        const stop = await count(session, id === next?.id ? next : undefined).catch((error) => {
          if (!(error instanceof NonokaError && UNREADABLE.includes(error.code))) throw error;
          if (error.code !== "session_not_found") unreadable++;
        });
        if (stop) return pageUpTo({ page, next: stop });
      }
      sessions++;
    }
    if (rest.length > 0) next = undefined;
    page = listed.cursor;
    await yieldToEventLoop();
  } while (page !== undefined && !isSpent());
  return pageUpTo(page === undefined ? undefined : { page, next });
}

const UNREADABLE = ["store_corrupt", "format_too_new", "session_not_found"];

/** The calls that a fork has copied were paid for once, by its original. */
async function firstOwnRecord(api: Api, session: SessionInfo): Promise<number> {
  if (session.forkedFrom === undefined && !session.damaged) return 0;
  for await (const record of recordsOf(api, session, 0, 1))
    if (record.type === "session_created") return record.forkedFrom?.length ?? 0;
  return 0;
}

/** The session may have been deleted since, or pushed onto a later page by new ones. */
function rowsFrom(rows: SessionInfo[], { id, createdAt }: NonNullable<Next>): SessionInfo[] {
  const at = rows.findIndex((row) => row.id === id);
  return at >= 0 ? rows.slice(at) : rows.filter((row) => row.createdAt < createdAt);
}

function encode(end: Position): string {
  return Buffer.from(JSON.stringify(end)).toString("base64url");
}

function decode(cursor: string | undefined): Position {
  try {
    return cursor === undefined ? {} : position.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    const message = "The cursor is not one that this route gave. Pass it on unchanged.";
    throw new HttpError("invalid_request", message, { field: "cursor" });
  }
}
