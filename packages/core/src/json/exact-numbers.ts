/** Only a text with such a stretch can hold a number that a double cannot. */
const MAY_BE_INEXACT = /[\d.]{16}|\d[eE]\+?\d{3}/;
const TOKENS = /\\.|"|-?\d[\d.eE+-]*/g;

/** Whether `JSON.parse` would change this number: an integer that it rounds, or one that it takes for infinity. */
export function isInexactNumber(literal: string): boolean {
  const value = Number(literal);
  return Math.abs(value) > Number.MAX_SAFE_INTEGER && significantDigits(literal) !== significantDigits(String(value));
}

function significantDigits(literal: string): string {
  const digits = literal.replace(/[eE].*|\D/g, "");
  return digits.slice(digits.search(/[^0]/), [...digits].findLastIndex((digit) => digit !== "0") + 1);
}

/** An integer as it would be written in JSON, but never with an exponent. */
export function digitsOf(integer: number): string {
  return integer.toLocaleString("en-US", { useGrouping: false });
}

/** The first number in a JSON text that `JSON.parse` would change. */
export function findInexactNumber(json: string): string | undefined {
  let first: string | undefined;
  replaceInexactNumbers(json, (literal) => {
    first ??= literal;
    return literal;
  });
  return first;
}

/**
 * As `JSON.parse`, but a number that it would change, such as a 64-bit id, becomes a string of its digits.
 *
 * @example
 * ```ts
 * parseExactJson('{ "id": 9007199254740993 }'); // { id: "9007199254740993" }
 * ```
 */
export function parseExactJson(json: string): unknown {
  const value: unknown = JSON.parse(json);
  const quoted = replaceInexactNumbers(json, (literal) => `"${literal}"`);
  return quoted === json ? value : JSON.parse(quoted);
}

function replaceInexactNumbers(json: string, replace: (literal: string) => string): string {
  if (!MAY_BE_INEXACT.test(json)) return json;
  let isInString = false;
  return json.replace(TOKENS, (token) => {
    if (token === '"') isInString = !isInString;
    return !isInString && isInexactNumber(token) ? replace(token) : token;
  });
}
