/** Keeps about `keep` characters, half from each end. */
export function clip(text: string, keep: number): string {
  if (text.length <= keep) return text;
  const half = Math.floor(keep / 2);
  const marker = `[… ${text.length - half * 2} characters left out …]`;
  return `${text.slice(0, half)} ${marker} ${text.slice(text.length - half)}`.toWellFormed();
}

const MIN_CHARACTERS = 100;

/** Clips the longest texts until `fits` accepts them all. Undefined if it refuses even the shortest form. */
export function clipToFit(texts: readonly string[], fits: (texts: string[]) => boolean): string[] | undefined {
  const longest = texts.reduce((most, { length }) => Math.max(most, length), MIN_CHARACTERS);
  for (let keep = longest; keep >= MIN_CHARACTERS; keep *= 0.8) {
    const clipped = texts.map((text) => clip(text, keep));
    if (fits(clipped)) return clipped;
  }
  return undefined;
}
