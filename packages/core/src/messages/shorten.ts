/** Keeps about `keep` characters of a call's result, half from each end, around a marker that says what is missing. */
export function shortenResult(text: string, keep: number, callId: string): string {
  return text.length <= keep ? text : copyOf(withoutMiddle(text, keep, callId));
}

function withoutMiddle(text: string, keep: number, callId: string): string {
  const head = boundary(text, Math.ceil(keep / 2));
  const tail = boundary(text, text.length - Math.floor(keep / 2));
  const ending = ` are left out of the result of call ${callId} …]\n`;
  // A text that was shortened before still has to give positions in the whole.
  const earlier = /\n\[… characters (\d+) to (\d+) of (\d+)(?= are left out)/.exec(text);
  if (earlier && earlier.index === Number(earlier[1]) && text.startsWith(ending, earlier.index + earlier[0].length)) {
    const resumes = earlier.index + earlier[0].length + ending.length;
    const [from, to] = [Math.min(head, earlier.index), Math.max(tail, resumes)];
    return `${text.slice(0, from)}\n[… characters ${from} to ${Number(earlier[2]) + to - resumes} of ${earlier[3]}${ending}${text.slice(to)}`;
  }
  return `${text.slice(0, head)}\n[… characters ${head} to ${tail} of ${text.length}${ending}${text.slice(tail)}`;
}

/** The start of a text on one line, for titles and ledgers. */
export function excerpt(text: string, length: number): string {
  const start = text.slice(0, boundary(text, length)).replace(/\s+/g, " ").trim();
  return text.length > length ? copyOf(`${start}…`) : start;
}

/** A slice of a string keeps all of that string in memory, and a copy does not. */
function copyOf(text: string): string {
  return structuredClone(text);
}

/** Half of a surrogate pair is not valid text, and providers refuse it. */
function boundary(text: string, index: number): number {
  return (text.charCodeAt(index) & 0xfc00) === 0xdc00 ? index - 1 : index;
}
