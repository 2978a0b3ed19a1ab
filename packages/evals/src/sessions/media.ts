import { buffer } from "node:stream/consumers";
import type { ContentPart } from "@nonoka/core";
import type { Runner } from "@nonoka/runtime";

/** The parts with their bytes, where the journal has only the id of a large image or file. */
export async function withData<Part extends ContentPart>(
  runner: Runner,
  sessionId: string,
  parts: readonly Part[],
): Promise<Part[]> {
  const whole: Part[] = [];
  for (const part of parts) {
    const id = part.type === "text" ? undefined : part.stored?.id;
    const bytes = id === undefined ? undefined : await buffer(await runner.readMedia(sessionId, id));
    whole.push(bytes ? { ...part, stored: undefined, data: bytes.toString("base64") } : part);
  }
  return whole;
}
