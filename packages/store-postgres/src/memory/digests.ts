import { createHash } from "node:crypto";

export function digestOf(name: string): Buffer {
  return createHash("sha256").update(name).digest();
}

/** A number for each different term. Each scope has its own, so a search never reads another scope's part of the index. */
export function termNumbers(scope: string, terms: readonly string[]): string[] {
  const ofScope = createHash("sha256").update(digestOf(scope));
  return [...new Set(terms)].map((term) => String(ofScope.copy().update(term).digest().readBigInt64BE()));
}
