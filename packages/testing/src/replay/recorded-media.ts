import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import type { CheckpointStore, ContentPart } from "@nonoka/core";
import type { StoredBlob } from "@nonoka/core/store";
import type { Runner } from "@nonoka/runtime";

/** Where a blob's bytes are in the recording. */
interface Stretch {
  mediaId: string;
  start: number;
  end: number;
}

/** A recorded session's large images and files. Each is read when it is needed, and none is kept. */
export class RecordedMedia {
  readonly #runner: Runner;
  readonly #sessionId: string;
  /** The ids of those that have been handed out, by a digest of their bytes. */
  readonly #ids = new Map<string, string>();
  /** By the key that the replay's store was given. */
  readonly #stretches = new Map<string, Stretch>();
  /** A file's pieces are asked for one after another. */
  #last: { mediaId: string; bytes: Buffer } | undefined;
  #failure: { error: unknown } | undefined;

  constructor(runner: Runner, sessionId: string) {
    this.#runner = runner;
    this.#sessionId = sessionId;
  }

  /** The parts as they were first given, with `data` in place of `stored`. */
  async withData<Part extends ContentPart>(parts: readonly Part[]): Promise<Part[]> {
    const whole: Part[] = [];
    for (const part of parts) {
      const stored = part.type === "text" ? undefined : part.stored;
      if (!stored) {
        whole.push(part);
        continue;
      }
      const bytes = await this.#read(stored.id);
      this.#ids.set(digestOf([bytes]), stored.id);
      whole.push({ ...part, stored: undefined, data: bytes.toString("base64") });
    }
    return whole;
  }

  /** A store for the replay that keeps no copy of what the recording holds, and reads it from there. */
  backing(store: CheckpointStore): CheckpointStore {
    return {
      ...store,
      append: (sessionId, write) => store.append(sessionId, { ...write, blobs: this.#unrecorded(write.blobs ?? []) }),
      readBlob: async (sessionId, key) => {
        const stretch = this.#stretches.get(key);
        if (!stretch) return store.readBlob(sessionId, key);
        return (await this.#read(stretch.mediaId)).subarray(stretch.start, stretch.end);
      },
    };
  }

  /** A read that failed says nothing about the agent, though the run will have taken it for a tool's error. */
  assertReadable(): void {
    if (this.#failure) throw this.#failure.error;
  }

  /** Notes where the recording has each of the others. */
  #unrecorded(blobs: readonly StoredBlob[]): StoredBlob[] {
    return filesOf(blobs).flatMap((pieces) => {
      const mediaId = this.#ids.get(digestOf(pieces.map(({ data }) => data)));
      if (mediaId === undefined) return pieces;
      let end = 0;
      for (const { key, data } of pieces) {
        const start = end;
        end += data.length;
        this.#stretches.set(key, { mediaId, start, end });
      }
      return [];
    });
  }

  async #read(mediaId: string): Promise<Buffer> {
    if (this.#last?.mediaId === mediaId) return this.#last.bytes;
    try {
      const bytes = await buffer(await this.#runner.readMedia(this.#sessionId, mediaId));
      this.#last = { mediaId, bytes };
      return bytes;
    } catch (error) {
      this.#failure ??= { error };
      throw error;
    }
  }
}

/** A file is stored as pieces in order, whose keys end in their numbers from 0. */
function filesOf(blobs: readonly StoredBlob[]): StoredBlob[][] {
  const files: StoredBlob[][] = [];
  for (const blob of blobs) if (blob.key.endsWith(".0") || !files.at(-1)?.push(blob)) files.push([blob]);
  return files;
}

function digestOf(pieces: readonly Uint8Array[]): string {
  return pieces.reduce((hash, piece) => hash.update(piece), createHash("sha256")).digest("hex");
}
