import { NonokaError } from "@nonoka/core";
import type { JournalWrite } from "@nonoka/core/store";
import type { Args } from "../server/connection.js";
import type { Blobs } from "./blobs.js";
import { wholeMs } from "./durations.js";
import { splitLongRecords } from "./long-records.js";
import { markTime } from "./marks.js";
import { identityOf, type Reply } from "./observe.js";
import { placeOf } from "./place.js";
import type { SessionIndex } from "./session-index.js";
import type { SessionWriter, WriteResult } from "./session-writer.js";
import { APPEND } from "./write-scripts.js";

/** An append is one round trip, unless it has blobs or the script finds that an index must hear of it first. */
export class Appender {
  readonly #writer: SessionWriter;
  readonly #index: SessionIndex;
  readonly #blobs: Blobs;
  readonly #retentionMs: number;

  constructor(writer: SessionWriter, index: SessionIndex, blobs: Blobs, retentionMs: number) {
    this.#writer = writer;
    this.#index = index;
    this.#blobs = blobs;
    this.#retentionMs = retentionMs;
  }

  async append(id: string, write: JournalWrite): Promise<WriteResult> {
    const { blobs = [] } = write;
    if (blobs.length > 0) await this.#blobs.stageAll(id, write, blobs);
    const { items, pieces } = splitLongRecords(write.records);
    const blobKeys = [...blobs, ...pieces].map(({ key }) => key).join(" ");
    const args = [...fieldArgs(write, this.#retentionMs), blobKeys, ...items];

    // The script follows the pieces without waiting. It overtakes them only if they have to be sent again.
    const staging = Promise.all(pieces.map((piece) => this.#blobs.stage(id, write, piece)));
    let [result] = await Promise.all([this.#commit(id, write, args), staging]);
    if (result.outcome === "incomplete") result = await this.#commit(id, write, args);
    if (result.outcome !== "incomplete") return result;
    throw new NonokaError("store_unavailable", `Redis lost part of a write to session "${id}". Try again.`);
  }

  async #commit(id: string, { summary, seq, sync }: JournalWrite, args: Args): Promise<WriteResult> {
    let announced: { place: string; version: number } | undefined;
    const announce = async ([life, version]: Reply): Promise<void> => {
      if (!summary || version === null) return;
      announced = { place: placeOf(id, String(life), summary.createdAt), version: Number(version) };
      await this.#index.announce(announced.place, summary, announced.version);
    };
    const options = { sync, announce, addsData: true };
    const result = await this.#writer.run(APPEND, id, () => [announced?.version ?? "", ...args], options);
    const [, version] = result.details;
    // A new session has no earlier status to drop.
    if (summary && announced && version && seq > 0)
      this.#index.settle(announced.place, summary.status, Number(version));
    return result;
  }
}

function fieldArgs(write: JournalWrite, retentionMs: number): Args {
  const { token, ttlMs, seq, release, consumed = 0, summary, snapshot } = write;
  const wakeAt = summary?.wakeAt === undefined ? "" : markTime(summary.wakeAt);
  return [
    ...[token, wholeMs(ttlMs), seq, String(release === true), Math.min(consumed, Number.MAX_SAFE_INTEGER)],
    ...(summary
      ? [summary.status, JSON.stringify(summary), identityOf(summary), wakeAt, retentionMs]
      : ["", "", "", "", ""]),
    ...[String(snapshot !== undefined), snapshot ?? ""],
  ];
}
