import { excerpt, NonokaError, type SessionRow } from "@nonoka/core";
import { assertOpen, type Environment } from "../run/environment.js";

export interface OwnerOption {
  /** With it, the sessions of other owners do not exist. */
  owner?: string | undefined;
}

const MAX_ID_LENGTH = 200;

export function assertSessionId(sessionId: string): void {
  if (typeof sessionId !== "string" || !/^\P{C}+$/u.test(sessionId) || sessionId.length > MAX_ID_LENGTH) {
    throw new NonokaError(
      "invalid_argument",
      `A session id must be 1 to ${MAX_ID_LENGTH} characters, with no control characters.`,
    );
  }
}

export function isVisible(found: OwnerOption | undefined, owner: string | undefined): boolean {
  return found !== undefined && (owner === undefined || found.owner === owner);
}

/** Another owner's session gets the same error as one that does not exist. */
export function assertVisible<Found extends OwnerOption>(
  sessionId: string,
  found: Found | undefined,
  owner: string | undefined,
): asserts found is Found {
  if (!isVisible(found, owner)) {
    throw new NonokaError(
      "session_not_found",
      `There is no session "${excerpt(sessionId, MAX_ID_LENGTH)}". Check the id, and that this is the store that it was started in.`,
    );
  }
}

export async function findRow(
  env: Environment,
  sessionId: string,
  owner: string | undefined,
): Promise<SessionRow | undefined> {
  assertOpen(env);
  assertSessionId(sessionId);
  const row = await env.store.describe(sessionId);
  return isVisible(row, owner) ? row : undefined;
}

export async function requireRow(env: Environment, sessionId: string, owner: string | undefined): Promise<SessionRow> {
  const row = await findRow(env, sessionId, owner);
  assertVisible(sessionId, row, owner);
  return row;
}
