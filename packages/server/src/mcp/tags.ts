import { createHash } from "node:crypto";
import type { JournalRecord, JsonObject } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import type { SessionInfo } from "@nonoka/runtime";
import type { Principal } from "../access/callers.js";
import type { Api } from "../options.js";
import { findLast, startsRun } from "../sessions/records.js";

/** Kept in a run's metadata, so that another process can find the run of a call that is cancelled or retried. */
export type Tag = {
  /** The key of the JSON-RPC request. */
  call: string;
  /** The key of its `requestId`. */
  request: string;
};

/** The caller is part of every key, so nobody can name another's request. */
export function keyOf(caller: Principal, ...parts: (string | number)[]): string {
  return createHash("sha256")
    .update(JSON.stringify([caller.key, ...parts]))
    .digest("base64url");
}

export function metadataOf(tag: Tag): JsonObject {
  return { mcp: tag };
}

/** That of the call which started the session's latest run, or which last answered a question of it. */
export async function latestTag(api: Api, session: SessionInfo): Promise<Partial<Tag> | undefined> {
  let tag: Partial<Tag> | undefined;
  await findLast(api, session, session.length, (record) => {
    const isMatch = startsRun(record) || tagOf(record) !== undefined;
    if (isMatch) tag = tagOf(record);
    return isMatch;
  });
  return tag;
}

function tagOf(record: JournalRecord): Partial<Tag> | undefined {
  const carrier =
    record.type === "message_received" ? record.message : startsRun(record) ? (record.prompt ?? record) : {};
  const tag = "metadata" in carrier && isObject(carrier.metadata) && carrier.metadata.mcp;
  return isObject(tag) ? tag : undefined;
}
