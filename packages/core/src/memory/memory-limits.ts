import { NonokaError } from "../errors/nonoka-error.js";
import type { MemoryEntry, NewMemory } from "./memory-backend.js";
import { searchTermsOfQuery } from "./search-terms.js";

const MAX_NAME_LENGTH = 1000;
const MAX_TEXT_LENGTH = 50_000;
const MAX_PAGE = 1000;
const MAX_QUERY_TERMS = 256;

export function newMemoryEntry({ id = crypto.randomUUID(), text, metadata }: NewMemory): MemoryEntry {
  checkMemoryName("id", id);
  checkText("text", text, MAX_TEXT_LENGTH);
  const entry = { id, text: text.toWellFormed(), createdAt: Date.now() };
  if (metadata === undefined) return entry;
  checkText("metadata", JSON.stringify(metadata), MAX_TEXT_LENGTH);
  return { ...entry, metadata };
}

export function checkMemoryName(what: "scope" | "id", name: string): void {
  checkText(what, name, MAX_NAME_LENGTH);
  // UTF-8 has no way to write one, so two such names could be stored as the same.
  if (/\p{Surrogate}/u.test(name)) refuse(`A memory's ${what} holds half of a surrogate pair. Use well-formed text.`);
}

export function memoryPageSize(limit: number): number {
  if (!Number.isInteger(limit) || limit < 0) refuse(`The limit must be a whole number, 0 or more, not ${limit}.`);
  return Math.min(limit, MAX_PAGE);
}

/** A query is often a whole prompt, so a long one is not refused. Its question is most likely at one of its ends. */
export function queryTerms(query: string): string[] {
  const ends =
    query.length > MAX_TEXT_LENGTH
      ? `${query.slice(0, MAX_TEXT_LENGTH / 2)} ${query.slice(-MAX_TEXT_LENGTH / 2)}`
      : query;
  const terms = searchTermsOfQuery(ends);
  const head = [...new Set(terms)].slice(0, MAX_QUERY_TERMS / 2);
  return [...new Set([...head, ...terms.reverse()])].slice(0, MAX_QUERY_TERMS);
}

function checkText(what: string, text: string, max: number): void {
  if (typeof text !== "string") refuse(`A memory's ${what} must be a string, not ${typeof text}.`);
  if (text.length > max)
    refuse(`A memory's ${what} has ${text.length} characters, and the limit is ${max}. Shorten it.`);
}

function refuse(message: string): never {
  throw new NonokaError("invalid_argument", message);
}
