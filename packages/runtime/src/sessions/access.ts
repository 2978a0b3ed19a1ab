import { NonokaError } from "@nonoka/core";
import { excerpt } from "@nonoka/core/internal";
import type { SessionRow } from "@nonoka/core/store";
import { assertKnownOptions } from "../control/options.js";
import { digest } from "../journal/digest.js";
import { MAX_SESSION_ID_LENGTH } from "../journal/lease.js";
import { assertOpen, type Environment } from "./environment.js";

/** Whose sessions a call is about. With either key, all others do not exist. Leave a key out to mean anyone's. */
export interface Ownership {
  /** The customer. */
  owner?: string;
  /** The organisation, or null for the sessions that have none. */
  tenant?: string | null;
}

/** A session, or its row. */
interface Owned {
  owner?: string | undefined;
  tenant?: string | undefined;
}

/** Refuses an unknown option, and an `owner` or a `tenant` that came out undefined: that must never mean everyone. */
export function assertOptions<Options extends Ownership>(
  what: string,
  options: Options,
  known: readonly (keyof Options & string)[] = [],
): void {
  assertKnownOptions(what, options, ["owner", "tenant", ...known]);
  for (const key of ["owner", "tenant"] as const) {
    if (key in options && options[key] === undefined)
      throw new NonokaError(
        "invalid_argument",
        `The "${key}" of ${what} is undefined. Give one, or leave the key out.`,
      );
  }
  const { owner, tenant } = options;
  if (owner !== undefined) assertName("An owner", owner, 1000);
  if (tenant !== undefined && tenant !== null) assertName("A tenant", tenant, 200);
}

export function assertSessionId(sessionId: string): void {
  assertName("A session id", sessionId, MAX_SESSION_ID_LENGTH);
}

/** Names become keys in stores and parts of commands, where control characters and broken text do harm. */
export function assertName(what: string, name: string, maxLength: number): void {
  if (typeof name === "string" && name.length <= maxLength && /^\P{C}+$/u.test(name)) return;
  throw new NonokaError(
    "invalid_argument",
    `${what} must be text of 1 to ${maxLength} characters, with no control or invisible characters.`,
  );
}

/**
 * The options that name whose a session is, with no key for what it does not have.
 *
 * @example
 * ```ts
 * const { sessions } = await runner.listSessions();
 * for (const session of sessions) await runner.getSession(session.id, ownershipOf(session));
 * ```
 */
export function ownershipOf({ owner, tenant }: Owned): { owner?: string; tenant?: string } {
  return { ...(owner !== undefined && { owner }), ...(tenant !== undefined && { tenant }) };
}

export function isVisible(found: Owned | undefined, { owner, tenant }: Ownership): boolean {
  if (!found || (owner !== undefined && found.owner !== owner)) return false;
  return tenant === undefined || (found.tenant ?? null) === tenant;
}

/** Another's session gets the same error as one that does not exist. */
export function sessionNotFound(sessionId: string): NonokaError {
  return new NonokaError(
    "session_not_found",
    `There is no session "${excerpt(sessionId, MAX_SESSION_ID_LENGTH)}". Check the id, and that this is the store that it was started in.`,
  );
}

/**
 * Where a new session is stored if its id was chosen by someone who sees only part of the store. A store has one set of
 * ids, so theirs get a prefix of their own: nobody can take another's id, or find out that it is taken.
 *
 * @example
 * ```ts
 * const ann = { owner: "ann", tenant: "acme" };
 * await runner.runReact(agent, "Hello.", { ...ann, sessionId: privateSessionId("chat-1", ann) });
 * ```
 */
export function privateSessionId(chosen: string, { owner, tenant }: Ownership): string {
  if (owner === undefined && tenant === undefined) return chosen;
  // Ids are stored, so the prefix of an owner with no tenant must stay what it was before there were tenants.
  const chooser = owner !== undefined && !tenant ? owner : [tenant, owner];
  const prefix = `${digest(JSON.stringify(chooser))}.`;
  return chosen.startsWith(prefix) ? chosen : prefix + chosen;
}

/** The ids under which a session that was given this one can be stored. */
export function storedIdsFor(chosen: string, whose: Ownership): string[] {
  return [...new Set([chosen, privateSessionId(chosen, whose)])].filter((id) => id.length <= MAX_SESSION_ID_LENGTH);
}

/** Finds a session by its stored id, or by the id that its owner chose for it. */
export async function findRow(env: Environment, sessionId: string, whose: Ownership): Promise<SessionRow | undefined> {
  assertOpen(env);
  assertSessionId(sessionId);
  for (const id of storedIdsFor(sessionId, whose)) {
    const row = await env.store.describe(id);
    if (isVisible(row, whose)) return row;
  }
  return undefined;
}

export async function requireRow(env: Environment, sessionId: string, whose: Ownership): Promise<SessionRow> {
  const row = await findRow(env, sessionId, whose);
  if (!row) throw sessionNotFound(sessionId);
  return row;
}
