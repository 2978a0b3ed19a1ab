/** A large piece of a response that its client has yet to read. */
interface Piece {
  bytes: number;
  drop(): void;
}

export interface Held {
  /** The client has read some of it. */
  progress(): void;
  release(): void;
}

/** Bounds the memory that is held for clients who read slowly, or not at all. */
export class Unsent {
  readonly #maxBytes: number;
  /** By caller, with the piece that has stalled longest first. */
  readonly #held = new Map<string, { bytes: number; pieces: Set<Piece> }>();
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /**
   * Counts a piece until it is released. To make room, it drops pieces of whoever holds the most, so that one caller's
   * stalled clients cost the others nothing.
   */
  hold(key: string, piece: Piece): Held {
    while (this.#bytes > 0 && this.#bytes + piece.bytes > this.#maxBytes) this.#dropOne();
    const held = this.#held.get(key) ?? { bytes: 0, pieces: new Set() };
    this.#held.set(key, held);
    held.pieces.add(piece);
    held.bytes += piece.bytes;
    this.#bytes += piece.bytes;
    return {
      progress: () => void (held.pieces.delete(piece) && held.pieces.add(piece)),
      release: () => this.#release(key, piece),
    };
  }

  #dropOne(): void {
    const [key, { pieces }] = [...this.#held].reduce((most, each) => (each[1].bytes > most[1].bytes ? each : most));
    const [stalled] = pieces;
    this.#release(key, stalled as Piece);
    stalled?.drop();
  }

  #release(key: string, piece: Piece): void {
    const held = this.#held.get(key);
    if (!held?.pieces.delete(piece)) return;
    held.bytes -= piece.bytes;
    this.#bytes -= piece.bytes;
    if (held.pieces.size === 0) this.#held.delete(key);
  }
}
