export const NAME = "text of 1 to 200 characters, with no control characters";

/** Whether it can name an event, or be the key of a step. */
export function isName(value: unknown): value is string {
  return typeof value === "string" && value.length <= 200 && /^\P{Cc}+$/u.test(value) && value.isWellFormed();
}
