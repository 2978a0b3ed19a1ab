import { createHash } from "node:crypto";
import type { JournalRecord } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import type { SessionInfo } from "@nonoka/runtime";
import type { Principal } from "../access/callers.js";
import type { Api } from "../options.js";
import { findLast, startsRun } from "../sessions/records.js";

/** Kept in a run's metadata as `mcp`, so that any process can tell which call the run came from. */
export type Tag = {
  /** The key of the caller alone. */
  caller: string;
  /** The key of the JSON-RPC request. */
  call: string;
  /** The `requestId` that the Runner was given. */
  request: string;
};

/** The caller is part of every key, so nobody can name another's request. */
export function keyOf(caller: Principal, ...parts: (string | number)[]): string {
  return createHash("sha256")
    .update(JSON.stringify([caller.key, ...parts]))
    .digest("hex")
    .slice(0, 32);
}

/** Those of the call that started the session's latest run, and then of each call that answered a question of it. */
export async function tagsOfRun(api: Api, session: SessionInfo): Promise<Partial<Tag>[]> {
  const found: { seq: number; tag: Partial<Tag> }[] = [];
  const from = await findLast(api, session, session.length, (record) => {
    const tag = tagOf(record);
    if (tag) found.push({ seq: record.seq, tag });
    return startsRun(record);
  });
  return found
    .filter(({ seq }) => seq >= from)
    .sort((a, b) => a.seq - b.seq)
    .map(({ tag }) => tag);
}

function tagOf(record: JournalRecord): Partial<Tag> | undefined {
  const carrier =
    record.type === "message_received" ? record.message : startsRun(record) ? (record.prompt ?? record) : {};
  const tag = "metadata" in carrier && isObject(carrier.metadata) && carrier.metadata.mcp;
  return isObject(tag) ? tag : undefined;
}
