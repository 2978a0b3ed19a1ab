/** Keeps about `keep` characters of a call's result, half from each end, around a marker that says what is missing. */
export function shortenResult(text: string, keep: number, callId: string): string {
  if (text.length <= keep) return text;
  const head = boundary(text, Math.ceil(keep / 2));
  const tail = boundary(text, text.length - Math.floor(keep / 2));
  const marker = `[… characters ${head} to ${tail} of ${text.length} are left out of the result of call ${callId} …]`;
  return `${text.slice(0, head)}\n${marker}\n${text.slice(tail)}`;
}

/** The start of a text on one line, for titles and ledgers. */
export function excerpt(text: string, length: number): string {
  const start = text.slice(0, boundary(text, length)).replace(/\s+/g, " ").trim();
  return text.length > length ? `${start}…` : start;
}

/** Half of a surrogate pair is not valid text, and providers refuse it. */
function boundary(text: string, index: number): number {
  return (text.charCodeAt(index) & 0xfc00) === 0xdc00 ? index - 1 : index;
}
