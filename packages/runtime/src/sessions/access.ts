import { NonokaError } from "@nonoka/core";
import { excerpt } from "@nonoka/core/internal";
import type { SessionRow } from "@nonoka/core/store";
import { assertOpen, type Environment } from "./environment.js";

export interface OwnerOption {
  /** With it, the sessions of other owners do not exist. */
  owner?: string | undefined;
}

const MAX_ID_LENGTH = 200;

export function assertSessionId(sessionId: string): void {
  assertName("A session id", sessionId, MAX_ID_LENGTH);
}

/** Names become keys in stores and parts of commands, where control characters and broken text do harm. */
export function assertName(what: string, name: string, maxLength: number): void {
  if (typeof name === "string" && name.length <= maxLength && /^\P{C}+$/u.test(name)) return;
  throw new NonokaError(
    "invalid_argument",
    `${what} must be text of 1 to ${maxLength} characters, with no control characters.`,
  );
}

function isVisible(found: OwnerOption | undefined, owner: string | undefined): boolean {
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
