import { NonokaError } from "../errors/nonoka-error.js";
import type { MemoryEntry, NewMemory } from "./memory-backend.js";
import { searchTermsOfQuery } from "./search-terms.js";

const MAX_NAME_LENGTH = 1000;
const MAX_TEXT_LENGTH = 50_000;
const MAX_PAGE = 1000;
const MAX_QUERY_TERMS = 256;

/**
 * Checks what a backend's `add` was given, and makes the entry to store, with its id and time.
 *
 * @example
 * ```ts
 * const { id, createdAt } = newMemoryEntry({ text: "Drinks green tea" });
 * ```
 */
export function newMemoryEntry({ id = crypto.randomUUID(), text, metadata }: NewMemory): MemoryEntry {
  checkMemoryName("id", id);
  checkText("text", text, MAX_TEXT_LENGTH);
  const entry = { id, text: text.toWellFormed(), createdAt: Date.now() };
  if (metadata === undefined) return entry;
  checkText("metadata", JSON.stringify(metadata), MAX_TEXT_LENGTH);
  return { ...entry, metadata };
}

/**
 * Throws `invalid_argument` for a scope or an id that is too long, or is not well-formed text.
 *
 * @example
 * ```ts
 * checkMemoryName("scope", "ann");
 * ```
 */
export function checkMemoryName(what: "scope" | "id", name: string): void {
  checkText(what, name, MAX_NAME_LENGTH);
  // UTF-8 has no way to write one, so two such names could be stored as the same.
  if (/\p{Surrogate}/u.test(name)) refuse(`A memory's ${what} holds half of a surrogate pair. Use well-formed text.`);
}

/**
 * Checks the `limit` of a search or a list, and caps it.
 *
 * @example
 * ```ts
 * memoryPageSize(5000); // 1000
 * ```
 */
export function memoryPageSize(limit: number): number {
  if (!Number.isInteger(limit) || limit < 0) refuse(`The limit must be a whole number, 0 or more, not ${limit}.`);
  return Math.min(limit, MAX_PAGE);
}

/**
 * The terms to search for. A query is often a whole prompt, so a long one is not refused. Its ends are used, since its
 * question is most likely there.
 *
 * @example
 * ```ts
 * const matches = (query: string, text: string) => queryTerms(query).some((term) => searchTerms(text).includes(term));
 * ```
 */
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
