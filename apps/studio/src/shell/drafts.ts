import { type Signal, signal } from "@preact/signals";

const PREFIX = "nonoka.draft ";

/** What has been typed and not yet sent. It outlives its component, its screen and a reload, but not the tab. */
const drafts = new Map<string, Signal<unknown>>(
  Object.entries(sessionStorage).flatMap(([name, json]) =>
    name.startsWith(PREFIX) ? [[name.slice(PREFIX.length), signal(JSON.parse(json))] as const] : [],
  ),
);

/** A component that reads a draft is drawn again when it changes. */
export function readDraft<T>(key: string): T | undefined {
  return draftAt(key).value as T | undefined;
}

/** With undefined, forgets it. */
export function writeDraft(key: string, value: unknown): void {
  draftAt(key).value = value;
  // First, so that a reload never brings back an older version of a draft that is too large to store.
  sessionStorage.removeItem(PREFIX + key);
  try {
    if (value !== undefined) sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    addEventListener("beforeunload", (event) => draftAt(key).peek() === value && event.preventDefault());
  }
}

export function draftsUnder<T>(prefix: string): T[] {
  return [...drafts].flatMap(([key, draft]) => (key.startsWith(prefix) ? ((draft.peek() as T) ?? []) : []));
}

function draftAt(key: string): Signal<unknown> {
  const draft = drafts.get(key) ?? signal<unknown>();
  drafts.set(key, draft);
  return draft;
}
