/** Runs of letters that have no case, as in Arabic, Chinese or Lao, and runs of any other letters and digits. */
const RUNS = /(\p{Lo}[\p{Lo}\p{Lm}\p{M}]*)|[\p{Cased_Letter}\p{N}][\p{Cased_Letter}\p{N}\p{M}]*/gu;
/** Marks that writers leave out or vary: accents, and the vowel points of Arabic and Hebrew. */
const OPTIONAL_MARKS = /(?=\p{Mn})[\p{Diacritic}\p{sc=Inherited}]/gu;
/** Soft hyphens, joiners, and the stroke that stretches an Arabic word. */
const DECORATION = /[\p{Default_Ignorable_Code_Point}\u0640]/gu;
/** On Node 20, segmenting takes time that grows with the square of a text's length. */
const PIECES = /[\s\S]{1,500}/gu;

let segmenter: Intl.Segmenter | undefined;

/**
 * The terms under which a text is indexed and searched, so that all memory backends agree. Words lose case, accents
 * and common English endings. Scripts that have no case also give short stretches of their letters, since they join
 * words, articles and endings with no space between.
 */
export function searchTerms(text: string): string[] {
  // Through upper case, so that ß meets ss.
  const plain = text.replaceAll("\u200b", " ").replace(DECORATION, "").normalize("NFKC").toUpperCase().toLowerCase();
  return [...plain.matchAll(RUNS)].flatMap(([run, caseless]) =>
    caseless ? [...wordsOf(run), ...stretchesOf(withoutMarks(run))] : stem(withoutMarks(run)),
  );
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

/** Each three letters in a row. Where one character is a whole syllable or word, each one and each two. */
function stretchesOf(run: string): string[] {
  const characters = [...run];
  const isWhole = characters.map((character) => /^\p{Ideographic}|^\p{Lo}{2}/u.test(character.normalize("NFD")));
  return characters.flatMap((_, at) => {
    const lengths = isWhole[at] ? [1, 2] : [isWhole[at + 1] ? 2 : 3];
    return lengths
      .filter((length) => at + length <= characters.length)
      .map((length) => characters.slice(at, at + length).join(""));
  });
}

function stem(word: string): string {
  return word
    .replace(/(?<=[a-z]{2})ie[sd]$/, "y")
    .replace(/(?<=[a-z]{2}[^su])s$/, "")
    .replace(/(?<=[a-z]{3})(?:ing|ed|e)$/, "")
    .replace(/(?<=[a-z]{2})([b-df-hj-np-tv-z])\1$/, "$1");
}
