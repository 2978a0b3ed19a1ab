const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}`;
const WORDS = new RegExp(
  String.raw`((?:(?=[\p{L}\p{N}\p{M}])[${UNSPACED}])+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`,
  "gu",
);

/**
 * The terms under which a text is indexed and searched, so that all memory backends agree. Words lose case, accents
 * and common English endings. Scripts written without spaces give each character and each pair of neighbours.
 */
export function searchTerms(text: string): string[] {
  const folded = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();
  const terms: string[] = [];
  for (const [word, unspaced] of folded.matchAll(WORDS)) {
    if (!unspaced) {
      terms.push(stem(word));
      continue;
    }
    let previous = "";
    for (const character of unspaced) {
      terms.push(character);
      if (previous) terms.push(previous + character);
      previous = character;
    }
  }
  return terms;
}

function stem(word: string): string {
  return word
    .replace(/(?<=[a-z]{2})ie[sd]$/, "y")
    .replace(/(?<=[a-z]{2}[^su])s$/, "")
    .replace(/(?<=[a-z]{3})(?:ing|ed|e)$/, "")
    .replace(/(?<=[a-z]{2})([b-df-hj-np-tv-z])\1$/, "$1");
}
