import { signal } from "@preact/signals";

const missing = signal<ReadonlySet<string>>(new Set());

/** True once the server has said that a session that is on the screen no longer exists. */
export function isDeleted(sessionId: string): boolean {
  return missing.value.has(sessionId);
}

/** Takes note of what the answer to a request says about its session, if it has one. */
export function noteExistence(path: string, exists: boolean): void {
  const [, encoded] = /^\/sessions\/([^/?]+)/.exec(path) ?? [];
  const id = encoded && decodeURIComponent(encoded);
  if (!id || missing.peek().has(id) !== exists) return;
  const next = new Set(missing.peek());
  if (exists) next.delete(id);
  else next.add(id);
  missing.value = next;
}
