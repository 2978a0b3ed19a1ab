import { createHash } from "node:crypto";
import { NonokaError } from "@nonoka/core";
import { excerpt } from "@nonoka/core/internal";
import type { SessionInfo } from "@nonoka/runtime";
import type { Api } from "../options.js";
import type { Caller } from "./auth.js";

/** Leaves room for an owner's prefix within the Runner's limit of 200. */
export const MAX_CHOSEN_ID = 160;

export interface Located {
  id: string;
  /** Undefined if the caller has no such session yet. */
  session: SessionInfo | undefined;
}

/**
 * The stored id that a caller means. A store has one set of ids, so one that an owner chooses gets a prefix that only
 * that owner can write under: nobody can take another's id, or find out that it is taken. Both forms name the session.
 */
export async function locate({ runner }: Api, { owner }: Caller, given: string): Promise<Located> {
  const session = await runner.describeSession(given, { owner });
  if (session || owner === undefined) return { id: given, session };
  const prefix = `${createHash("sha256").update(JSON.stringify(owner)).digest("hex").slice(0, 32)}.`;
  if (given.startsWith(prefix)) return { id: given, session: undefined };
  if (given.length > MAX_CHOSEN_ID) throw notFound(given);
  return { id: prefix + given, session: await runner.describeSession(prefix + given, { owner }) };
}

export async function requireSession(api: Api, caller: Caller, given: string): Promise<SessionInfo> {
  const { session } = await locate(api, caller, given);
  if (!session) throw notFound(given);
  return session;
}

export function notFound(id: string): NonokaError {
  return new NonokaError("session_not_found", `There is no session "${excerpt(id, 200)}". Check the id.`);
}
