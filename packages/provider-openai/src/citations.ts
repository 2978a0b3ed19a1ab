import type { Citation } from "@nonoka/core";

interface Source {
  url?: string | null;
  title?: string | null;
  filename?: string | null;
  /** OpenRouter adds the words of the page. */
  content?: string | null;
  start_index?: number | null;
  end_index?: number | null;
}

/** Responses puts the source's fields in the annotation itself, and Chat puts them under `url_citation`. */
export interface Annotation extends Source {
  type?: string;
  url_citation?: Source | null;
}

/** `offset` is where the annotated text begins within its part. */
export function citationsOf(annotations: readonly Annotation[] | null | undefined, offset = 0): Citation[] {
  return (annotations ?? []).flatMap((annotation) => {
    const { url, filename, content, start_index, end_index, ...source } = annotation.url_citation ?? annotation;
    const title = source.title || filename;
    if (!url && !title) return [];
    const stretch = typeof start_index === "number" &&
      end_index && { start: offset + start_index, end: offset + end_index };
    return { ...(url && { url }), ...(title && { title }), ...(content && { quote: content }), ...stretch };
  });
}
