// Postgres's text cannot hold a NUL. It is stored as ESCAPE and a digit, and so are the two characters that serve here.
// JSON never has any of the three unescaped, so a record in a table reads just as it was written.

const ESCAPE = "\u0001";
/** Joins the texts of a batch, none of which holds it once it is encoded. */
export const SEPARATOR = "\u0002";

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are the characters to find
const RESERVED = /[\u0000-\u0002]/g;
const ESCAPED = /\u0001([012])/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: as above

export function encodeText(text: string): string;
export function encodeText(text: string | undefined): string | undefined;
export function encodeText(text: string | undefined): string | undefined {
  return text?.replace(RESERVED, (char) => ESCAPE + char.charCodeAt(0));
}

export function decodeText(text: string): string;
export function decodeText(text: string | null | undefined): string | undefined;
export function decodeText(text: string | null | undefined): string | undefined {
  return text?.includes(ESCAPE)
    ? text.replace(ESCAPED, (_, code) => String.fromCharCode(Number(code)))
    : (text ?? undefined);
}
