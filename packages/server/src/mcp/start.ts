import { type Agent, NonokaError } from "@nonoka/core";
import { requireSession } from "../access/session-ids.js";
import { HttpError } from "../http/errors.js";
import { type Launched, startRun, type Task } from "../runs/requests.js";
import { cancelQuietly } from "./cancel.js";
import { type Outcome, outcomeOf, STATUS_TOOL } from "./outcome.js";
import { reportProgress } from "./progress.js";
import { awaitStatus } from "./status.js";
import { keyOf, latestTag, metadataOf } from "./tags.js";
import type { ToolCall } from "./tool-call.js";

/** The Runner's own messages offer options, such as `supersede`, that a model does not have. */
const REFUSALS: Record<string, string> = {
  session_busy: `The session is busy, so this request was not taken. Wait with ${STATUS_TOOL}, then send it again.`,
  session_unfinished: `The session's run is unfinished, so this prompt was not taken. No prompt can approve or close a pending call. ${STATUS_TOOL} says what the run waits for.`,
  request_conflict: `This requestId has been used with other arguments. If this is a retry, ask ${STATUS_TOOL} about the first run. If it is a new request, make up a new id.`,
  session_deleted: "The run with this requestId has been deleted. To run it again, make up a new id.",
};

/** Starts a run, or finds the one that this `requestId` has started, and waits for it. */
export async function start(
  call: ToolCall,
  agent: Agent,
  task: Task,
  given: { requestId: string; sessionId?: string | undefined },
): Promise<Outcome> {
  const { api, caller } = call;
  // A mistyped id must not start a conversation that knows nothing of the last.
  const sessionId = given.sessionId && (await requireSession(api, caller, given.sessionId)).id;
  const requestId = keyOf(caller, given.requestId);
  const metadata = metadataOf({ call: call.key, request: requestId });
  if (call.cancelled.aborted) throw new NonokaError("invalid_request", "The request was cancelled.");
  let launched: Launched;
  try {
    launched = await startRun(api, caller, agent, task, { sessionId, requestId, metadata });
  } catch (error) {
    if (!(error instanceof HttpError && REFUSALS[error.code] && error.details.sessionId)) throw error;
    const { sessionId: id } = error.details;
    const busy = error.code === "session_busy" && (await api.runner.describeSession(id, caller.whose));
    if (!busy || (await latestTag(api, busy))?.request !== requestId)
      throw new HttpError(error.code, String(REFUSALS[error.code]), error.details);
    return { ...(await cancellably(call, id, () => awaitStatus(call, id))), repeated: true };
  }
  return awaitRun(call, launched);
}

async function awaitRun(call: ToolCall, launched: Launched): Promise<Outcome> {
  const { sessionId, run } = launched;
  if ("status" in run) return { ...outcomeOf(call, launched, run), repeated: true };
  return cancellably(call, sessionId, async () => {
    const progress = reportProgress(call, launched, run);
    const result = await run.result(call.ended);
    if (!result) return { sessionId, status: "running" };
    await progress;
    return outcomeOf(call, launched, result);
  });
}

/** A cancel ends the wait, and then the run. So does one that came while the run was being recorded. */
async function cancellably(call: ToolCall, sessionId: string, wait: () => Promise<Outcome>): Promise<Outcome> {
  try {
    return await wait();
  } finally {
    if (call.cancelled.aborted) await cancelQuietly(call.api, call.caller, sessionId);
  }
}
