import { NonokaError } from "@nonoka/core";

/** Makes a name safe to put between the braces of a hash tag. The result is ASCII. */
export function encodeName(name: string): string {
  try {
    return encodeURIComponent(name);
  } catch {
    throw new NonokaError(
      "invalid_argument",
      `The name ${JSON.stringify(name)} holds half of a surrogate pair. Use well-formed text.`,
    );
  }
}

/** Undefined for text that `encodeName` cannot have made. */
export function decodeName(encoded: string): string | undefined {
  try {
    const name = decodeURIComponent(encoded);
    return encodeURIComponent(name) === encoded ? name : undefined;
  } catch {
    return undefined;
  }
}
