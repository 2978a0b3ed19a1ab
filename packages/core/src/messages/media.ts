import { NonokaError } from "../errors/nonoka-error.js";
import { isObject } from "../json/json.js";

/** An image or a file, given as base64 `data` or by `url`. */
export interface MediaPart {
  type: "image" | "file";
  mediaType: string;
  data?: string;
  url?: string;
  filename?: string;
  /** In a journal, this stands in for large `data`. `runner.readMedia` gives the bytes. */
  stored?: { id: string; bytes: number };
}

export type MediaSource = { mediaType: string; filename?: string } & (
  | { /** Bytes, or base64 text. */ data: Uint8Array | ArrayBuffer | string }
  | { url: string }
);

const MEDIA = Symbol.for("nonoka.media");

/**
 * An image for a prompt, or for any place in a tool's result.
 *
 * @example
 * ```ts
 * import { readFile } from "node:fs/promises";
 *
 * const photo = image({ data: await readFile("teapot.png"), mediaType: "image/png" });
 * await runner.runReact(agent, [{ type: "text", text: "It came like this." }, photo]);
 * ```
 */
export function image(source: MediaSource): MediaPart {
  return media("image", source);
}

/**
 * A document, such as a PDF, for a prompt or for any place in a tool's result.
 *
 * @example
 * ```ts
 * import { readFile } from "node:fs/promises";
 *
 * await runner.runReact(agent, [file({ data: await readFile("invoice.pdf"), mediaType: "application/pdf" })]);
 * ```
 */
export function file(source: MediaSource): MediaPart {
  return media("file", source);
}

/** True only for what `image` and `file` made: a result is never taken for media because of its keys. */
export function isMedia(value: object): value is MediaPart {
  return MEDIA in value;
}

/** Why a provider could not be sent this part. A bad one in a journal would fail every later request of its session. */
export function findPartFault(part: unknown): string | undefined {
  const { type, text, mediaType, data, url } = isObject(part) ? part : ({} as Record<string, unknown>);
  if (type === "text") return typeof text === "string" ? undefined : 'a text part needs its "text"';
  if (type !== "image" && type !== "file") return 'a part is { type: "text", text }, image({ … }) or file({ … })';
  if (typeof mediaType !== "string" || !mediaType.includes("/"))
    return `${type}() needs a mediaType, such as "image/png"`;
  if (typeof url === "string" && URL.canParse(url)) return undefined;
  const isBase64 =
    typeof data === "string" &&
    data !== "" &&
    data.length % 4 === 0 &&
    !/[^A-Za-z0-9+/]/.test(data.slice(0, -2) + data.slice(-2).replace(/==?$/, ""));
  return isBase64
    ? undefined
    : `${type}() needs a url, or data as bytes or base64. For plain text, pass new TextEncoder().encode(text)`;
}

/** The size of the images and files among some parts. One that is given by URL counts for nothing. */
export function mediaBytesOf(content: string | readonly { type: string }[]): number {
  if (typeof content === "string") return 0;
  let bytes = 0;
  for (const { data, stored } of content as readonly MediaPart[])
    bytes += stored?.bytes ?? Math.floor(((data?.length ?? 0) * 3) / 4);
  return bytes;
}

function media(type: MediaPart["type"], source: MediaSource): MediaPart {
  const { mediaType, filename } = source;
  const body = "url" in source ? { url: source.url } : { data: asBase64(source.data) };
  const part = { type, mediaType, ...body, ...(filename && { filename }) };
  const fault = findPartFault(part);
  if (fault) throw new NonokaError("invalid_argument", `${fault}.`);
  return Object.defineProperty(part, MEDIA, { value: true });
}

function asBase64(data: Uint8Array | ArrayBuffer | string): string {
  if (typeof data !== "string") return Buffer.from(new Uint8Array(data)).toString("base64");
  // Base64 often comes wrapped in lines.
  return data.includes("\n") ? data.replace(/\r?\n/g, "") : data;
}
