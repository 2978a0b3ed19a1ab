import { NonokaError } from "@nonoka/core";
import type { RequestDigests } from "@nonoka/core/internal";
import { wasDeleted } from "../journal/tombstone.js";

// How a `requestId` that has been used before is refused.

export function requestConflict(requestId: string | undefined, sessionId: string): NonokaError {
  return new NonokaError(
    "request_conflict",
    `Request "${requestId}" was already made in session "${sessionId}" with another prompt, plan or input. Use a new requestId.`,
  );
}

export function assertNotDeleted(
  tombstone: string | undefined,
  { key }: RequestDigests,
  requestId: string | undefined,
  sessionId: string,
): void {
  if (!wasDeleted(tombstone, key)) return;
  throw new NonokaError(
    "session_deleted",
    `Request "${requestId}" was already made, in session "${sessionId}", which has since been deleted. To run it again, use a new requestId.`,
  );
}
