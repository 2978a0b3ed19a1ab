import type { LanguageModelV3Content } from "@ai-sdk/provider";
import { ModelError } from "@nonoka/core";
import { parseArguments } from "@nonoka/core/provider";

/** The integers in a parsed value whose last digits a double cannot have kept. A short one such as 6e23 is not meant. */
export function doubtfulIntegers(value: unknown): string[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(doubtfulIntegers);
  const isUnsafe = Number.isInteger(value) && !Number.isSafeInteger(value);
  return isUnsafe && /\d{14}/.test(String(value)) ? [String(value)] : [];
}

/** Some packages parse a call's arguments and write them out again. The true digits are then lost, so it must not run. */
export function assertUnrounded(pieces: readonly LanguageModelV3Content[], doubtful: readonly string[]): void {
  for (const piece of pieces) {
    if (piece.type !== "tool-call" || piece.providerExecuted || !parseArguments(piece.input)) continue;
    if (!doubtfulIntegers(JSON.parse(piece.input)).some((digits) => doubtful.includes(digits))) continue;
    throw new ModelError(
      "bad_reply",
      `The call of "${piece.toolName}" has an integer that is too long for this AI SDK package to read exactly. Declare that argument as z.string() or z.bigint().`,
    );
  }
}
