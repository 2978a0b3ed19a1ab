import type { RunEvent } from "@nonoka/core";
import type { SessionInfo } from "@nonoka/runtime";
import type { Principal } from "../access/callers.js";
import { Audience } from "../customers/audience.js";
import { terminationFor } from "../customers/customer-views.js";
import { describeError, serverClosed } from "../http/errors.js";
import type { Frame, Reply } from "../http/route.js";
import type { Api } from "../options.js";
import { recordsOf, startsRun, watch } from "../sessions/records.js";
import { type Chunk, UiMessage } from "./ui-message.js";

export interface ChatRun {
  session: SessionInfo;
  /** The seq of the run's first record. */
  start: number;
  /** The client already has what the records up to this seq came to. */
  after: number;
  /** The events after that, if the run is in this process. */
  events?: ReadableStream<RunEvent> | undefined;
}

export function chatReply(api: Api, caller: Principal, run: ChatRun, ended: AbortSignal): Reply {
  // Piped, so that the end of the request cancels it, whether or not it is being read.
  const events = run.events?.pipeThrough(new TransformStream<RunEvent, RunEvent>(), { signal: ended });
  async function* frames(): AsyncGenerator<Frame> {
    for await (const chunk of chunksOf(api, new Audience(api, caller, run.session), { ...run, events }, ended))
      yield { data: JSON.stringify(chunk) };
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

async function* chunksOf(api: Api, audience: Audience, run: ChatRun, signal: AbortSignal): AsyncGenerator<Chunk> {
  const { session, start, after } = run;
  const sessionId = session.id;
  const message = new UiMessage(audience);
  for await (const record of recordsOf(api, session, start, after + 1)) skip(message.chunksOf(record));
  skip(message.end());
  yield { type: "start", messageId: `${sessionId}:${start}`, messageMetadata: { sessionId } };

  let last: RunEvent | undefined;
  for await (const event of run.events ?? watch(api, session, { after, signal })) {
    // A watcher may have joined in the middle of a reply, so it waits for the whole.
    if (!run.events && !("seq" in event)) continue;
    if (startsRun(event) && event.seq > start && last) break;
    yield* message.chunksOf(event);
    if (!event.path?.length && ["run_paused", "run_waiting", "run_ended", "run_resumed"].includes(event.type))
      last = event;
  }
  yield* message.end();
  yield ending(last, audience);
}

/** For chunks that the client already has. Making them still brings the message up to date. */
function skip(chunks: Iterable<Chunk>): void {
  for (const _ of chunks);
}

function ending(last: RunEvent | undefined, { isStaff }: Audience): Chunk {
  if (last?.type === "run_paused")
    return { type: "finish", finishReason: "tool-calls", messageMetadata: { status: "paused" } };
  if (last?.type === "run_waiting")
    return { type: "finish", finishReason: "other", messageMetadata: { status: "waiting" } };
  if (last?.type !== "run_ended") throw serverClosed();
  const { status } = last;
  const termination = isStaff ? last.termination : terminationFor(last.termination);
  if (status === "failed") return { type: "error", errorText: `${termination?.reason}: ${termination?.message}` };
  return { type: "finish", finishReason: status === "completed" ? "stop" : "other", messageMetadata: { status } };
}
