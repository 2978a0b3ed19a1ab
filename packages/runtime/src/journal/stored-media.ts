import { buffer } from "node:stream/consumers";
import { type MediaPart, NonokaError, type ToolOutput } from "@nonoka/core";
import { excerpt, mediaBytesOf } from "@nonoka/core/internal";
import type { StoredBlob } from "@nonoka/core/store";
import { digest } from "./digest.js";
import { readFormat1Media } from "./format-1.js";
import { isLarge, type MediaChange, partsMetBy } from "./media-parts.js";
import type { StoreReads } from "./outages.js";

// Large images and files are kept beside the journal, in pieces, so that only those who need them ever read them.

const PIECE_BYTES = 256 * 1024;

/** The most that is loaded for one piece of code at once. The rest stays `stored`. */
const MAX_LOADED_BYTES = 32 * 1024 * 1024;

/** Adds a large part's data to `blobs`. Its id is a digest and a size, so only those who have seen it can ask for it. */
export function storeAside(part: MediaPart, blobs: StoredBlob[]): MediaPart {
  if (part.data === undefined && part.url === undefined) return part;
  // A part that has its content must not claim to be stored too.
  const { stored: _, ...given } = part;
  if (!isLarge(given)) return given;
  const { data, ...described } = given;
  const bytes = Buffer.from(data, "base64");
  const id = `${digest(data)}-${bytes.length}`;
  for (let at = 0; at < bytes.length; at += PIECE_BYTES)
    blobs.push({ key: `${id}.${at / PIECE_BYTES}`, data: bytes.subarray(at, at + PIECE_BYTES) });
  return { ...described, stored: { id, bytes: bytes.length } };
}

/** Throws `media_not_found` at once if the session has no such id. */
export async function* mediaPieces(reads: StoreReads, sessionId: string, id: string): AsyncGenerator<Uint8Array> {
  const size = /^[\da-f]{32}-(\d{1,10})$/.exec(id)?.[1];
  const first = await (size ? reads.readBlob(sessionId, `${id}.0`) : readFormat1Media(reads, sessionId, id));
  if (!first)
    throw new NonokaError(
      "media_not_found",
      `Session "${sessionId}" has no media "${excerpt(id, 100)}". Check the id.`,
    );
  yield first;
  for (let index = 1; index * PIECE_BYTES < Number(size ?? 0); index++) {
    const piece = await reads.readBlob(sessionId, `${id}.${index}`);
    if (!piece) throw lost(sessionId, id);
    yield piece;
  }
}

/**
 * Gives what `map` gives, with the data back in each stored part. `loaded` is a cache by id, which is left with just
 * the data that was used.
 */
export async function withMediaData<T>(
  reads: StoreReads,
  sessionId: string,
  map: (change: MediaChange) => T,
  loaded = new Map<string, string>(),
): Promise<T> {
  const ids = new Set(partsMetBy(map).flatMap(({ stored }) => stored?.id ?? []));
  for (const id of loaded.keys()) if (!ids.has(id)) loaded.delete(id);
  for (const id of ids) {
    if (loaded.has(id)) continue;
    const bytes = await buffer(mediaPieces(reads, sessionId, id)).catch((error) => {
      throw error instanceof NonokaError && error.code === "media_not_found" ? lost(sessionId, id) : error;
    });
    loaded.set(id, bytes.toString("base64"));
  }
  return map(({ stored, ...part }) => (stored ? { ...part, data: loaded.get(stored.id) } : part));
}

export function hasStoredMedia({ media }: ToolOutput): boolean {
  return media?.some(({ stored }) => stored) ?? false;
}

/** Results for the program's own code, with their images and files, as far as those fit in memory together. */
export async function withOutputData(
  reads: StoreReads,
  sessionId: string,
  outputs: readonly ToolOutput[],
): Promise<ToolOutput[]> {
  const whole: ToolOutput[] = [];
  let bytes = 0;
  for (const output of outputs) {
    const { media = [] } = output;
    bytes += mediaBytesOf(media);
    const isLoaded = hasStoredMedia(output) && bytes <= MAX_LOADED_BYTES;
    whole.push(
      isLoaded ? { ...output, media: await withMediaData(reads, sessionId, (change) => media.map(change)) } : output,
    );
  }
  return whole;
}

function lost(sessionId: string, id: string): NonokaError {
  return new NonokaError(
    "store_corrupt",
    `Session "${sessionId}" has lost the image or file ${id}. Restore the store from a backup, or delete the session.`,
  );
}
