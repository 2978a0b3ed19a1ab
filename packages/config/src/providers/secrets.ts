import { redactKnown } from "@nonoka/core/internal";

/** Shorter keys are placeholders such as "none", and hiding those would garble a text. */
const MIN_LENGTH = 8;
/** A function may give a new key for every request, for as long as a server runs. */
const MAX_FETCHED = 1000;

/** The credentials that providers have been given, which `redact` cannot know by their shape. */
export class Secrets {
  readonly #fixed = new Set<string>();
  /** The one that was used longest ago comes first. */
  readonly #fetched = new Set<string>();

  /** One that the file or the environment holds. It is never forgotten. */
  add(value: unknown): void {
    if (isSecret(value)) this.#fixed.add(value.trim());
  }

  /** One that a function gave for a request. */
  addFetched(value: unknown): void {
    if (!isSecret(value)) return;
    const key = value.trim();
    this.#fetched.delete(key);
    this.#fetched.add(key);
    const [oldest = key] = this.#fetched;
    if (this.#fetched.size > MAX_FETCHED) this.#fetched.delete(oldest);
  }

  redact(text: string): string {
    // Providers, imported ones too, read these by themselves.
    for (const [name, value] of Object.entries(process.env)) if (name.endsWith("_API_KEY")) this.add(value);
    return redactKnown(text, new Set([...this.#fixed, ...this.#fetched]));
  }
}

function isSecret(value: unknown): value is string {
  return typeof value === "string" && value.trim().length >= MIN_LENGTH;
}
