import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readLines } from "./read-lines.js";

it("gives the same lines however the bytes are cut into chunks", async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom("a", "é", "界"), maxLength: 8 }));
  const property = fc.asyncProperty(lines, fc.integer({ min: 1, max: 30 }), async (texts, size) => {
    const bytes = Buffer.from(texts.map((text) => `${text}\n`).join(""));
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    const read: (string | undefined)[] = [];

    for await (const line of readLines(Readable.from(chunks), 9)) read.push(line?.toString());

    expect(read).toEqual(texts.map((text) => (Buffer.byteLength(text) > 9 ? undefined : text)));
  });
  await fc.assert(property, { seed: 1 });
});
