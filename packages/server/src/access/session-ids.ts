import { NonokaError } from "@nonoka/core";
import { excerpt } from "@nonoka/core/internal";
import { privateSessionId, type SessionInfo } from "@nonoka/runtime";
import type { Api } from "../options.js";
import type { Principal } from "./callers.js";
import { seesSessionsOf } from "./permissions.js";

/** Leaves room for a caller's prefix within the Runner's limit of 200. */
export const MAX_CHOSEN_ID = 160;

export interface Located {
  /** The stored id. */
  id: string;
  /** Undefined if the caller has no such session yet. */
  session: SessionInfo | undefined;
}

/** A session can be named by its stored id, or by the id that its caller chose. */
export async function locate(api: Api, caller: Principal, given: string): Promise<Located> {
  const session = await api.runner.describeSession(given, caller.whose);
  if (session && !seesSessionsOf(api, caller, session.agent)) throw notFound(given);
  return { id: session?.id ?? privateSessionId(given, caller.whose), session };
}

export async function requireSession(api: Api, caller: Principal, given: string): Promise<SessionInfo> {
  const { session } = await locate(api, caller, given);
  if (!session) throw notFound(given);
  return session;
}

export function notFound(id: string): NonokaError {
  return new NonokaError("session_not_found", `There is no session "${excerpt(id, 200)}". Check the id.`);
}
