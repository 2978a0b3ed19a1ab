import { NonokaError } from "../errors/nonoka-error.js";

/** An image or a file, given as base64 `data` or by `url`. */
export interface MediaPart {
  type: "image" | "file";
  mediaType: string;
  data?: string;
  url?: string;
  filename?: string;
}

export type MediaSource = { mediaType: string; filename?: string } & (
  | { /** Bytes, or base64 text. */ data: Uint8Array | string }
  | { url: string }
);

const MEDIA = Symbol.for("nonoka.media");

/** An image for a prompt, or for any place in a tool's result. */
export function image(source: MediaSource): MediaPart {
  return media("image", source);
}

/** A document, such as a PDF, for a prompt or for any place in a tool's result. */
export function file(source: MediaSource): MediaPart {
  return media("file", source);
}

/** True only for what `image` and `file` made: a result is never taken for media because of its keys. */
export function isMedia(value: object): value is MediaPart {
  return MEDIA in value;
}

function media(type: MediaPart["type"], source: MediaSource): MediaPart {
  const { mediaType, filename } = source;
  if (!mediaType) throw new NonokaError("invalid_argument", `${type}() needs a mediaType, such as "image/png".`);
  const body =
    "url" in source
      ? { url: source.url }
      : { data: typeof source.data === "string" ? source.data : base64(source.data) };
  return Object.defineProperty({ type, mediaType, ...body, ...(filename && { filename }) }, MEDIA, { value: true });
}

export function base64(bytes: Uint8Array): string {
  const chunkSize = 0x8000;
  let binary = "";
  for (let at = 0; at < bytes.length; at += chunkSize)
    binary += String.fromCharCode(...bytes.subarray(at, at + chunkSize));
  return btoa(binary);
}
