import type { MemoryEntry } from "@nonoka/core";
import { clip } from "../context/clip.js";

export const MAX_MEMORY_CHARACTERS = 4000;

export type ShownMemory = { id: string; savedAt: string; text: string };

/** What the model sees of an entry. Its metadata is the program's own. */
export function shownMemory({ id, createdAt, text }: MemoryEntry): ShownMemory {
  return { id, savedAt: new Date(createdAt).toISOString(), text: clip(text, MAX_MEMORY_CHARACTERS) };
}
