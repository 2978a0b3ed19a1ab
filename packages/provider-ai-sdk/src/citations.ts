import type { LanguageModelV3Content, LanguageModelV3Source, LanguageModelV3Text } from "@ai-sdk/provider";
import type { Citation } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";

/** Specification v4 ties citations to their text. */
interface Text extends LanguageModelV3Text {
  citations?: { source: LanguageModelV3Source; citedText?: string; startIndex?: number; endIndex?: number }[];
}

/** Each text's citations. A source that is tied to no text is taken for the one before it, or else for the first. */
export function citationsOf(pieces: readonly LanguageModelV3Content[]): Map<LanguageModelV3Content, Citation[]> {
  const texts = pieces.filter((piece): piece is Text => piece.type === "text" && piece.text !== "");
  const tied = texts.filter((text) => text.citations?.length);
  if (tied.length > 0) return new Map(tied.map((text) => [text, tiedCitations(text)]));

  const byText = new Map<LanguageModelV3Content, Citation[]>(texts.map((text) => [text, claudeCitations(text)]));
  let text = texts[0];
  for (const piece of pieces) {
    if (piece.type === "text" && piece.text) text = piece;
    if (piece.type !== "source" || !text) continue;
    // Anthropic's package lists every page that a search found, cited or not.
    if (piece.sourceType === "url" && piece.providerMetadata?.anthropic) continue;
    const earlier = byText.get(text) ?? [];
    earlier.push({ ...citationOf(piece), ...stretchOf(piece, text, earlier) });
  }
  return new Map([...byText].filter(([, citations]) => citations.length > 0));
}

function tiedCitations({ citations = [] }: Text): Citation[] {
  return citations.map(({ source, citedText, startIndex: start, endIndex: end }) => ({
    ...citationOf(source),
    ...(citedText && { quote: citedText }),
    ...(start !== undefined && end !== undefined && { start, end }),
  }));
}

function claudeCitations({ providerMetadata }: Text): Citation[] {
  const all: unknown[] = [providerMetadata?.anthropic?.citations].flat();
  return all
    .filter(isObject)
    .flatMap(({ url, title, cited_text }) =>
      typeof url === "string" ? { url, ...(typeof title === "string" && { title }), quote: String(cited_text) } : [],
    );
}

function citationOf(source: LanguageModelV3Source): Citation {
  const quote = source.providerMetadata?.anthropic?.citedText;
  return {
    ...(source.sourceType === "url" && { url: source.url }),
    ...(source.title && { title: source.title }),
    ...(typeof quote === "string" && { quote }),
  };
}

/** OpenAI's annotations say which words a page supports. One page may be cited several times. */
function stretchOf(source: LanguageModelV3Source, text: LanguageModelV3Text, earlier: readonly Citation[]): Citation {
  if (source.sourceType !== "url") return {};
  const annotations = Object.values(text.providerMetadata ?? {}).flatMap((data): unknown => data.annotations);
  const isSame = ({ url }: { url?: unknown }): boolean => url === source.url;
  const { start_index: start, end_index: end } =
    annotations.filter(isObject).filter(isSame)[earlier.filter(isSame).length] ?? {};
  return typeof start === "number" && typeof end === "number" ? { start, end } : {};
}
