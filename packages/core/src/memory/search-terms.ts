/** Runs of letters that have no case, as in Arabic, Chinese or Lao, and runs of any other letters and digits. */
const RUNS = /(\p{Lo}[\p{Lo}\p{Lm}\p{M}]*)|[\p{Cased_Letter}\p{N}][\p{Cased_Letter}\p{N}\p{M}]*/gu;
/** Marks that writers leave out or vary: accents, and the vowel points of Arabic and Hebrew. */
const OPTIONAL_MARKS = /(?=\p{Mn})[\p{Diacritic}\p{sc=Inherited}]/gu;
/** Soft hyphens, joiners, and the stroke that stretches an Arabic word. */
const DECORATION = /[\p{Default_Ignorable_Code_Point}\u0640]/gu;
/** On Node 20, segmenting takes time that grows with the square of a text's length. */
const PIECES = /[\s\S]{1,500}/gu;
const STROKED: Readonly<Record<string, string>> = { đ: "d", ħ: "h", ł: "l", ø: "o", ŧ: "t" };

let segmenter: Intl.Segmenter | undefined;

/**
 * The terms under which a text is indexed, so that all memory backends agree. Words lose case, accents
 * and common English endings. Scripts that have no case also give short stretches of their letters, since they join
 * words, articles and endings with no space between.
 *
 * @example
 * ```ts
 * searchTerms("Green TEAS"); // ["green", "tea"]
 * ```
 */
export function searchTerms(text: string): string[] {
  return termsOf(text, [2, 3]);
}

/** Two letters in a row are too common to search by, unless they are a whole word of the query. */
export function searchTermsOfQuery(query: string): string[] {
  return termsOf(query, [3]);
}

function termsOf(text: string, stretches: readonly number[]): string[] {
  const plain = text
    .replace(/[\u200b\p{So}]/gu, " ")
    .replace(DECORATION, "")
    .normalize("NFKC");
  return [...plain.matchAll(RUNS)].flatMap(([run, caseless]) => {
    if (!caseless) return stem(withoutCase(withoutMarks(run)).replace(/[^ -~]/gu, plainForm));
    // Persian and Arabic keyboards give these two letters different codes.
    const letters = run.replaceAll("ی", "ي").replaceAll("ک", "ك");
    return [...wordsOf(letters), ...stretchesOf(withoutMarks(letters), stretches)];
  });
}

/** Through upper case, so that ß meets ss. */
function withoutCase(word: string): string {
  return word.toLowerCase().toUpperCase().toLowerCase();
}

/** A letter without its stroke, which Unicode does not count as a mark, and a digit of any script as ours. */
function plainForm(character: string): string {
  if (!/\p{Nd}/u.test(character)) return STROKED[character] ?? character;
  // Each script has its ten digits in a row.
  const code = character.codePointAt(0) as number;
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

function withoutMarks(word: string): string {
  return word.normalize("NFD").replace(OPTIONAL_MARKS, "").normalize("NFC");
}

/** A word with marks counts in both forms, so that where the marks tell two words apart, the right one ranks first. */
function wordsOf(run: string): string[] {
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  const segments = (run.match(PIECES) ?? []).flatMap((piece) => [...(segmenter as Intl.Segmenter).segment(piece)]);
  return segments.flatMap(({ segment }) => [...new Set([segment, withoutMarks(segment)])].filter(Boolean));
}

/** Each stretch of these lengths. Where one character is a whole syllable or word, each one and each two. */
function stretchesOf(run: string, lengths: readonly number[]): string[] {
  const characters = [...run];
  const isWhole = characters.map((character) => /^\p{Ideographic}|^\p{Lo}{2}/u.test(character.normalize("NFD")));
  return characters.flatMap((_, at) =>
    (isWhole[at] ? [1, 2] : isWhole[at + 1] || characters.length === 2 ? [2] : lengths)
      .filter((length) => at + length <= characters.length)
      .map((length) => characters.slice(at, at + length).join("")),
  );
}

function stem(word: string): string {
  return word
    .replace(/(?<=[a-z]{2})ie[sd]$/, "y")
    .replace(/(?<=[a-z]{2}[^su])s$/, "")
    .replace(/(?<=[a-z]{3})(?:ing|ed|e)$/, "")
    .replace(/(?<=[a-z]{2})([b-df-hj-np-tv-z])\1$/, "$1");
}
