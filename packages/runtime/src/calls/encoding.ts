import { file, image, type Json, type MediaPart, type ToolOutput } from "@nonoka/core";
import { findPartFault, isMedia, isObject, MAX_JSON_DEPTH, plainFormOf } from "@nonoka/core/internal";

interface Walk {
  ancestors: object[];
  seen: Set<object>;
  /** How many more times an object may be written out again. */
  repeatsLeft: number;
  media: MediaPart[];
}

const MAX_REPEATS = 1_000_000;
/** Objects that all refer to each other, as an ORM's do, would otherwise unfold into a tree of exponential size. */
const MAX_REPEATS_WITH_CYCLES = 1000;

/** Encodes a value once, so that a live run and a resumed one see the same. Throws if a getter or `toJSON` does. */
export function encodeOutput(value: unknown, attachments: readonly MediaPart[] = []): ToolOutput {
  if (typeof value === "string" && attachments.length === 0) return { text: value.toWellFormed() };
  const walk: Walk = { ancestors: [], seen: new Set(), repeatsLeft: MAX_REPEATS, media: [] };
  const { media } = walk;
  const output: ToolOutput =
    typeof value === "string"
      ? { text: value.toWellFormed() }
      : { text: JSON.stringify(toJson(value, walk) ?? null), json: true };
  for (const part of attachments) {
    const fault = findPartFault(part);
    if (fault) throw new Error(fault);
    media.push({ ...part });
  }
  if (media.length > 0) output.media = media;
  return output;
}

export function decodeOutput({ text, json, media }: ToolOutput): unknown {
  if (!json) return text;
  if (!media) return JSON.parse(text);
  return JSON.parse(text, (_, value: unknown) => {
    const part = isObject(value) && typeof value.$attachment === "number" ? media[value.$attachment] : undefined;
    if (!part) return value;
    if (part.stored) return structuredClone(part);
    const source = part.url === undefined ? { ...part, data: part.data ?? "" } : { ...part, url: part.url };
    return part.type === "image" ? image(source) : file(source);
  });
}

/** Gives a visible form to all that `JSON.stringify` would drop, empty or choke on. */
function toJson(value: unknown, walk: Walk): Json | undefined {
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
  const { ancestors, seen, media } = walk;
  if (ancestors.includes(value)) {
    walk.repeatsLeft = Math.min(walk.repeatsLeft, MAX_REPEATS_WITH_CYCLES);
    return "[circular]";
  }
  if (seen.has(value) && walk.repeatsLeft-- <= 0) return "[repeated]";
  seen.add(value);
  if (isMedia(value))
    return { type: value.type, mediaType: value.mediaType, $attachment: media.push({ ...value }) - 1 };

  if (ancestors.push(value) > MAX_JSON_DEPTH) throw new Error(`it is nested more than ${MAX_JSON_DEPTH} deep`);
  const plain = plainFormOf(value);
  let json: Json | undefined;
  if (plain !== value) json = toJson(plain, walk);
  else if (Array.isArray(value)) json = value.map((item) => toJson(item, walk) ?? null);
  else json = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toJson(item, walk)]));
  ancestors.pop();
  return json;
}
