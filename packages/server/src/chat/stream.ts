import type { JournalRecord, RunEvent } from "@nonoka/core";
import { describeError, serverClosed } from "../http/errors.js";
import type { Frame, Reply } from "../http/route.js";
import type { Api } from "../options.js";
import { readRecords } from "../sessions/records.js";
import { type Chunk, UiMessage } from "./ui-message.js";

const PAGE = 500;

export interface ChatRun {
  sessionId: string;
  /** The seq of the run's first record. */
  start: number;
  /** The client already has what the records up to this seq came to. */
  after: number;
  /** The events after that, if the run is in this process. */
  events?: ReadableStream<RunEvent> | undefined;
}

export function startsRun(record: RunEvent): record is JournalRecord<"run_started"> {
  return record.type === "run_started" && !record.path?.length;
}

/** The seq of the last record before position `end` that matches, or -1. */
export async function findLast(
  api: Api,
  sessionId: string,
  end: number,
  matches: (record: JournalRecord) => boolean,
): Promise<number> {
  for (let to = end; to > 0; to -= PAGE) {
    const found = (await readRecords(api, sessionId, Math.max(to - PAGE, 0), to)).findLast(matches);
    if (found) return found.seq;
  }
  return -1;
}

export function chatReply(api: Api, run: ChatRun, ended: AbortSignal): Reply {
  // Piped, so that the end of the request cancels it, whether or not it is being read.
  const events = run.events?.pipeThrough(new TransformStream<RunEvent, RunEvent>(), { signal: ended });
  async function* frames(): AsyncGenerator<Frame> {
    for await (const chunk of chunksOf(api, { ...run, events }, ended)) yield { data: JSON.stringify(chunk) };
    yield { data: "[DONE]" };
  }
  return {
    frames: frames(),
    onError: (error) => ({
      data: JSON.stringify({ type: "error", errorText: describeError(ended.aborted ? serverClosed() : error).message }),
    }),
    headers: { "x-vercel-ai-ui-message-stream": "v1" },
  };
}

async function* chunksOf(api: Api, run: ChatRun, signal: AbortSignal): AsyncGenerator<Chunk> {
  const { sessionId, start, after } = run;
  const message = new UiMessage();
  for (const record of await readRecords(api, sessionId, start, after + 1)) Array.from(message.chunksOf(record));
  Array.from(message.end());
  yield { type: "start", messageId: `${sessionId}:${start}`, messageMetadata: { sessionId } };

  let last: RunEvent | undefined;
  for await (const event of run.events ?? api.runner.watch(sessionId, { after, signal })) {
    // A watcher may have joined in the middle of a reply, so it waits for the whole.
    if (!run.events && !("seq" in event)) continue;
    if (startsRun(event) && event.seq > start && last) break;
    yield* message.chunksOf(event);
    if (!event.path?.length && ["run_paused", "run_ended", "run_resumed"].includes(event.type)) last = event;
  }
  yield* message.end();
  yield ending(last);
}

function ending(last: RunEvent | undefined): Chunk {
  if (last?.type === "run_paused")
    return { type: "finish", finishReason: "tool-calls", messageMetadata: { status: "paused" } };
  if (last?.type !== "run_ended") throw serverClosed();
  const { status, termination } = last;
  if (status === "failed") return { type: "error", errorText: `${termination?.reason}: ${termination?.message}` };
  return { type: "finish", finishReason: status === "completed" ? "stop" : "other", messageMetadata: { status } };
}
