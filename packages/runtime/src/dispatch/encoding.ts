import { file, image, isMedia, isObject, type Json, type MediaPart, type ToolOutput } from "@nonoka/core";

/** Encodes a value once, so that a live run and a resumed one see the same. Throws if a getter or `toJSON` does. */
export function encodeOutput(value: unknown, attachments: readonly MediaPart[] = []): ToolOutput {
  const media: MediaPart[] = [];
  const output: ToolOutput =
    typeof value === "string"
      ? { text: value.toWellFormed() }
      : { text: JSON.stringify(toJson(value, [], media) ?? null), json: true };
  media.push(...attachments.map((part) => ({ ...part })));
  if (media.length > 0) output.media = media;
  return output;
}

export function decodeOutput({ text, json, media }: ToolOutput): unknown {
  if (!json) return text;
  if (!media) return JSON.parse(text);
  return JSON.parse(text, (_, value: unknown) => {
    const part = isObject(value) && typeof value.$attachment === "number" ? media[value.$attachment] : undefined;
    if (!part) return value;
    const source = part.url === undefined ? { ...part, data: part.data ?? "" } : { ...part, url: part.url };
    return part.type === "image" ? image(source) : file(source);
  });
}

/** Gives a visible form to all that `JSON.stringify` would drop, empty or choke on. */
function toJson(value: unknown, ancestors: object[], media: MediaPart[]): Json | undefined {
  switch (typeof value) {
    case "number":
      return Number.isFinite(value) ? value : String(value);
    case "bigint":
    case "symbol":
      return value.toString();
    case "function":
      return `[function ${value.name}]`;
    case "object":
      break;
    default:
      return value as Json | undefined;
  }
  if (value === null) return null;
  if (ancestors.includes(value)) return "[circular]";
  if (isMedia(value))
    return { type: value.type, mediaType: value.mediaType, $attachment: media.push({ ...value }) - 1 };

  ancestors.push(value);
  const plain = toPlain(value);
  let json: Json | undefined;
  if (plain !== value) json = toJson(plain, ancestors, media);
  else if (Array.isArray(value)) json = value.map((item) => toJson(item, ancestors, media) ?? null);
  else json = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toJson(item, ancestors, media)]));
  ancestors.pop();
  return json;
}

function toPlain(value: object): unknown {
  if (value instanceof Uint8Array || value instanceof ArrayBuffer)
    return Buffer.from(new Uint8Array(value)).toString("base64");
  if ("toJSON" in value && typeof value.toJSON === "function") return value.toJSON();
  if (value instanceof Error) return { ...value, name: value.name, message: value.message, cause: value.cause };
  if (value instanceof RegExp) return String(value);
  if (Array.isArray(value)) return value;
  if (Symbol.iterator in value) return [...(value as Iterable<unknown>)];
  // A promise, a stream, a Response: what they hold is not in their keys.
  const kind = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  return kind !== "Object" && Object.keys(value).length === 0 ? `[${kind}]` : value;
}
