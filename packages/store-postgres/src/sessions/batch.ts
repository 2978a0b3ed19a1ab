import type { StoredBlob } from "@nonoka/core/store";
import { encodeText, SEPARATOR } from "../database/text.js";

/** The arguments of one call of the schema's `write` function. Texts and bytes go beside the JSON, so they are not escaped. */
export class Batch {
  readonly #texts: string[] = [];
  readonly #bytes: Uint8Array[] = [];
  #byteLength = 0;

  /** Returns the place of the first, counted from 1 as in SQL. */
  addTexts(texts: readonly string[]): number {
    const first = this.#texts.length + 1;
    for (const text of texts) this.#texts.push(encodeText(text));
    return first;
  }

  addText(text: string | undefined): number | undefined {
    return text === undefined ? undefined : this.addTexts([text]);
  }

  addBlob({ key, data }: StoredBlob): { key: string; at: number; size: number } {
    const at = this.#byteLength;
    this.#bytes.push(data);
    this.#byteLength += data.length;
    return { key, at, size: data.length };
  }

  /** With a separator after the last, so that a lone empty text is not taken for none. */
  get texts(): string {
    return this.#texts.join(SEPARATOR) + SEPARATOR;
  }

  get bytes(): Buffer {
    return Buffer.concat(this.#bytes);
  }
}
