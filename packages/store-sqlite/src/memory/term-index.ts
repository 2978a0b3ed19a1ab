import { createHash } from "node:crypto";
import type { Database } from "better-sqlite3";

export interface TermIndex {
  add(scope: string, key: number, terms: string[]): void;
  remove(key: number): void;
  /** FTS5 finds its pages by the start of their first term, and keeps that even once the term has been removed. */
  rebuild(): void;
  /** The keys of the entries that have any of the terms, best first. `total` is the scope's number of entries. */
  rank(scope: string, terms: string[], total: number, limit: number): number[];
}

/** A row of the index is numbered `key * SPAN + length`, so that ranking never has to read an entry. */
const SPAN = 4096;

/**
 * FTS5 finds the entries, and the ranking is done here: its own bm25() counts over all scopes, so other users' entries
 * would change the order of one user's results.
 */
export function prepareTermIndex(db: Database): TermIndex {
  const insert = db.prepare("INSERT INTO memory_terms (rowid, terms) VALUES (?, ?)");
  const remove = db.prepare("DELETE FROM memory_terms WHERE rowid >= ? AND rowid < ?");
  const rebuild = db.prepare("INSERT INTO memory_terms (memory_terms) VALUES ('rebuild')");
  const match = db.prepare<[string], number>("SELECT rowid FROM memory_terms WHERE memory_terms MATCH ?").pluck();

  return {
    add(scope, key, terms) {
      const tag = tagOf(scope);
      const tagged = [...new Set(terms)].map((term) => tag + term);
      insert.run(BigInt(key * SPAN + Math.min(tagged.length, SPAN - 1)), tagged.join(" "));
    },

    remove(key) {
      remove.run(BigInt(key * SPAN), BigInt((key + 1) * SPAN));
    },

    rebuild: () => void rebuild.run(),

    rank(scope, terms, total, limit) {
      const tag = tagOf(scope);
      const scores = new Map<number, number>();
      for (const term of terms) {
        // A term is only letters and digits, so the quotes cannot be closed from inside.
        const rows = match.all(`"${tag}${term}"`);
        const rarity = Math.log(1 + (total - rows.length + 0.5) / (rows.length + 0.5));
        for (const row of rows) scores.set(row, (scores.get(row) ?? 0) + rarity * brevity(row % SPAN));
      }
      const cutOff = Float64Array.from(scores.values()).sort().at(-limit) ?? 0;
      return [...scores]
        .filter(([, score]) => score >= cutOff)
        .sort(([rowA, scoreA], [rowB, scoreB]) => scoreB - scoreA || rowB - rowA)
        .slice(0, limit)
        .map(([row]) => Math.floor(row / SPAN));
    },
  };
}

/** Starts each of a scope's terms, so that a search never reads another scope's part of the index. */
function tagOf(scope: string): string {
  return createHash("sha256").update(scope).digest("hex").slice(0, 16);
}

/** A match counts for less in a long entry, which has more words to match by chance. */
function brevity(length: number): number {
  return 1 / Math.log(8 + length);
}
