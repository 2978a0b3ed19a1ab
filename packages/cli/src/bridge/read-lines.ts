const LINE_FEED = 10;

/** Splits bytes into lines. One that is over the limit comes as `undefined`, at once, and its bytes are not kept. */
export async function* readLines(source: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Buffer | undefined> {
  let pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of source) {
    for (let from = 0; from < chunk.length; ) {
      const end = chunk.indexOf(LINE_FEED, from);
      const piece = chunk.subarray(from, end === -1 ? undefined : end);
      const wasWithin = size <= maxBytes;
      size += piece.length;
      if (size <= maxBytes) pieces.push(piece);
      else if (wasWithin) {
        pieces = [];
        yield undefined;
      }
      if (end === -1) break;
      if (size <= maxBytes) yield Buffer.concat(pieces);
      pieces = [];
      size = 0;
      from = end + 1;
    }
  }
  if (size > 0 && size <= maxBytes) yield Buffer.concat(pieces);
}
