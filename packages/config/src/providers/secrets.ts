import { redactKnown } from "@nonoka/core/internal";

/** Shorter keys are placeholders such as "none", and hiding those would garble a text. */
const MIN_LENGTH = 8;

/** The credentials that providers have been given, which `redact` cannot know by their shape. */
export class Secrets {
  readonly #values = new Set<string>();

  add(value: unknown): void {
    if (typeof value === "string" && value.trim().length >= MIN_LENGTH) this.#values.add(value.trim());
  }

  redact(text: string): string {
    // Providers, imported ones too, read these by themselves.
    for (const [name, value] of Object.entries(process.env)) if (name.endsWith("_API_KEY")) this.add(value);
    return redactKnown(text, this.#values);
  }
}
