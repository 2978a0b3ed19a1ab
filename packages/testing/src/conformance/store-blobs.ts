import assert from "node:assert/strict";
import type { CheckpointStore } from "@nonoka/core";
import type { StoredBlob } from "@nonoka/core/store";
import { claim, FENCED, journal, OK, type StoreChecks, same, start, write } from "./store-fixtures.js";

const LARGEST = 256 * 1024;

/** The images and files that are kept beside a journal. */
export const blobChecks: StoreChecks = {
  async "gives back every byte of the blobs of a first append and of a later one"(store) {
    const [first, ...later] = [blob("a.0", 1), blob("a.1", LARGEST), blob("A-1.0", 257)] as const;
    await start(store, "s", { blobs: [first] });
    same(await store.append("s", write("a", 1, ["second"], { blobs: later, release: true })), OK);
    for (const each of [first, ...later]) await assertHas(store, "s", each);
    same(await journal(store, "s"), ["first", "second"]);
  },

  async "keeps each session's blobs to itself"(store) {
    await start(store, "s", { blobs: [blob("k", 3)] });
    await start(store, "other", { blobs: [blob("k", 5)] });
    await assertHas(store, "s", blob("k", 3));
    await assertHas(store, "other", blob("k", 5));
    assert.equal(await store.readBlob("s", "unknown"), undefined);
    assert.equal(await store.readBlob("unknown", "k"), undefined);
  },

  async "takes a blob that it already has, in a repeated append or a new one"(store) {
    await start(store, "s");
    const blobs = [blob("k", 9), blob("k", 9)];
    for (const seq of [1, 1, 2]) same(await store.append("s", write("a", seq, ["again"], { blobs })), OK);
    await assertHas(store, "s", blob("k", 9));
  },

  async "takes 32 MiB of blobs in one append"(store) {
    const blobs = Array.from({ length: 128 }, (_, index) => blob(`k.${index}`, LARGEST - index));
    await start(store, "s", { blobs });
    for (const each of blobs) await assertHas(store, "s", each);
  },

  async "erases blobs with their session, and takes none from a writer that comes too late"(store) {
    await start(store, "s", { blobs: [blob("k", 3)] });
    assert.equal(await store.delete("s", "a"), true);
    same(await store.append("s", write("a", 1, ["late"], { blobs: [blob("late", 3)] })), FENCED);
    await store.acquire("s", claim("b"));
    await store.append("s", write("b", 0, ["anew"]));
    for (const key of ["k", "late"]) assert.equal(await store.readBlob("s", key), undefined);
  },
};

/** A view into a larger buffer, as the pieces of an image are. Its bytes are not valid text. */
function blob(key: string, length: number): StoredBlob {
  const buffer = new Uint8Array(length + 2);
  for (let at = 0; at < buffer.length; at++) buffer[at] = (at * 255 + length) % 256;
  return { key, data: buffer.subarray(1, -1) };
}

async function assertHas(store: CheckpointStore, sessionId: string, { key, data }: StoredBlob): Promise<void> {
  const found = await store.readBlob(sessionId, key);
  assert.ok(found, `The blob "${key}" is missing.`);
  assert.ok(Buffer.compare(found, data) === 0, `The blob "${key}" has changed.`);
}
