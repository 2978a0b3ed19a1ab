import { mediaPieces } from "../journal/stored-media.js";
import { type Ownership, requireRow } from "./access.js";
import type { Environment } from "./environment.js";
import { pinnedReads } from "./visit.js";

/** A piece is read only when the last has been taken, so a slow reader holds little. */
export async function readMedia(
  env: Environment,
  sessionId: string,
  mediaId: string,
  whose: Ownership,
): Promise<ReadableStream<Uint8Array>> {
  const row = await requireRow(env, sessionId, whose);
  const pieces = mediaPieces(pinnedReads(env, row), row.id, mediaId);
  // Before there is a stream, so that an unknown id is a plain error.
  const { value: first } = await env.shortVisits.run(false, () => pieces.next());
  return new ReadableStream({
    start: (controller) => controller.enqueue(first),
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
}
