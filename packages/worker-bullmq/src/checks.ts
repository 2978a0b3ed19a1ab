import { NonokaError } from "@nonoka/core";

/** Keeps every delay within what Node's timers can hold. */
const MAX_COUNT = 1_000_000_000;

export function checkCount(name: string, value: number): void {
  if (Number.isInteger(value) && value > 0 && value <= MAX_COUNT) return;
  refuse(`${name} must be a whole number from 1 to ${MAX_COUNT}, not ${value}.`);
}

export function checkKeys(what: string, options: object, known: readonly string[]): void {
  for (const key of Object.keys(options))
    if (!known.includes(key)) refuse(`"${key}" is not an option of ${what}. Options: ${known.join(", ")}.`);
}

export function refuse(message: string): never {
  throw new NonokaError("invalid_argument", message);
}
