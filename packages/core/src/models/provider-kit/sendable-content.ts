import type { MediaPart } from "../../messages/media.js";
import type { Content, ContentPart, TextPart } from "../../messages/message.js";

const TEXT_TYPE = /^text\/|^application\/([\w.-]+\+)?(json|xml|yaml)$/;
const BASE64_URL = /^data:[^,]*;base64,/;

/** Stands in for content where a server refuses to take none. */
export const EMPTY_TEXT: TextPart = { type: "text", text: "(empty)" };

/**
 * Content without blank text, and with text files written out. Media that the protocol cannot carry becomes a note
 * that says so, since a refused request would be refused again on every later turn.
 *
 * @example
 * ```ts
 * const imagesOnly = (content: Content) => sendableContent(content, ({ type }) => type === "image");
 * ```
 */
export function sendableContent(content: Content, accepts: (media: MediaPart) => boolean): ContentPart[] {
  const parts: readonly ContentPart[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
  return parts.flatMap((part): ContentPart[] => {
    if (part.type === "text") return part.text.trim() ? [{ type: "text", text: part.text }] : [];
    const media = normalised(part);
    const label = `${media.filename ?? media.url ?? "attachment"} (${media.mediaType})`;
    if (media.data !== undefined && TEXT_TYPE.test(media.mediaType)) {
      const bytes = Uint8Array.from(atob(media.data), (byte) => byte.charCodeAt(0));
      return [{ type: "text", text: `[File: ${label}]\n${new TextDecoder().decode(bytes)}` }];
    }
    return [accepts(media) ? media : { type: "text", text: `[Left out, as this model cannot be sent it: ${label}]` }];
  });
}

function normalised(part: MediaPart): MediaPart {
  const mediaType = part.mediaType.replace(/;.*/, "").trim().toLowerCase().replace("image/jpg", "image/jpeg");
  const type = mediaType.startsWith("image/") ? "image" : "file";
  const inline = part.url && BASE64_URL.test(part.url) && { url: undefined, data: part.url.replace(BASE64_URL, "") };
  return { ...part, type, mediaType, ...inline };
}
