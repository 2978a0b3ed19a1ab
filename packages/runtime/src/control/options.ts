import { NonokaError } from "@nonoka/core";

/** A misspelt `requestId`, `owner` or `hooks` would silently take a protection away. */
export function assertKnownOptions<Options extends object>(
  what: string,
  options: Options,
  known: readonly (keyof Options & string)[],
): void {
  const unknown = Object.keys(options).find((key) => !known.some((name) => name === key));
  if (unknown)
    throw new NonokaError(
      "invalid_argument",
      `"${unknown}" is not an option of ${what}. Options: ${known.join(", ")}.`,
    );
}
