import { type Agent, NonokaError } from "@nonoka/core";
import { privateSessionId, sessionIdFor } from "@nonoka/runtime";
import { requireSession } from "../access/session-ids.js";
import { HttpError } from "../http/errors.js";
import { type Launched, startRun, type Task } from "../runs/requests.js";
import { cancelQuietly } from "./cancel.js";
import { type Outcome, outcomeOf, STATUS_TOOL } from "./outcome.js";
import { reportProgress } from "./progress.js";
import type { RequestIds } from "./retries.js";
import { awaitStatus } from "./status.js";
import { keyOf, type Tag, tagsOfRun } from "./tags.js";
import type { ToolCall } from "./tool-call.js";

/** The Runner's own messages offer options, such as `supersede`, that a model does not have. */
const REFUSALS: Record<string, string> = {
  session_busy: `The session is busy, so this request was not taken. Wait with ${STATUS_TOOL}. If that run was not for this request, send it again.`,
  session_unfinished: `The session's run is unfinished, so this prompt was not taken. No prompt can approve or close a pending call. ${STATUS_TOOL} says what the run waits for.`,
  request_conflict: `This requestId has been used with other arguments. If this is a retry, ask ${STATUS_TOOL} about the first run. If it is a new request, make up a new id.`,
  session_deleted:
    "This request has been made before, and its run has been deleted. To run it again, send a new requestId.",
};

/** Starts a run, or finds the one that an earlier try of this request has started, and waits for it. */
export async function start(
  call: ToolCall,
  agent: Agent,
  task: Task,
  given: { requestId?: string | undefined; sessionId?: string | undefined },
): Promise<Outcome> {
  const { api, caller } = call;
  // A mistyped id must not start a conversation that knows nothing of the last.
  const session = given.sessionId === undefined ? undefined : await requireSession(api, caller, given.sessionId);
  const requestId = given.requestId && keyOf(caller, given.requestId);
  const ids = requestId
    ? { requestId, sessionId: session?.id ?? privateSessionId(sessionIdFor(agent.name, { requestId }), caller.whose) }
    : await call.retries.idsFor(call, agent, task, session);
  // In turn, so that a retry which comes at once finds the first try in the journal.
  const { launched, isRetry } = await api.limiter.inTurn(ids.requestId, () => admit(call, agent, task, ids));
  try {
    const outcome = launched ? await awaitRun(call, launched) : await awaitStatus(call, ids.sessionId);
    return isRetry ? { ...outcome, repeated: true } : outcome;
  } finally {
    // A cancel ends the wait, and then the run. A retry has only joined the run, which is not its to cancel.
    if (call.cancelled.aborted && !isRetry) await cancelQuietly(api, caller, ids.sessionId);
  }
}

/** Nothing is launched for a retry whose run a process holds. */
async function admit(
  call: ToolCall,
  agent: Agent,
  task: Task,
  { sessionId, requestId }: RequestIds,
): Promise<{ launched?: Launched; isRetry: boolean }> {
  const { api, caller } = call;
  const session = await api.runner.describeSession(sessionId, caller.whose);
  const isUnderWay =
    session?.status === "running" && (await tagsOfRun(api, session)).some(({ request }) => request === requestId);
  if (call.cancelled.aborted) throw new NonokaError("invalid_request", "The request was cancelled.");
  const mcp: Tag = { caller: keyOf(caller), call: call.key, request: requestId };
  try {
    const launched = await startRun(api, caller, agent, task, { sessionId, requestId, metadata: { mcp } });
    return { launched, isRetry: isUnderWay || "status" in launched.run };
  } catch (error) {
    if (!(error instanceof HttpError)) throw error;
    if (error.code === "session_busy" && isUnderWay) return { isRetry: true };
    // No session has been made, so its id would only mislead.
    const details = error.code === "invalid_input" ? {} : error.details;
    throw new HttpError(error.code, REFUSALS[error.code] ?? error.message, details);
  }
}

async function awaitRun(call: ToolCall, launched: Launched): Promise<Outcome> {
  const { sessionId, run } = launched;
  if ("status" in run) return outcomeOf(call, launched, run);
  const progress = reportProgress(call, launched, run);
  const result = await run.result(call.ended);
  if (!result) return { sessionId, status: "running" };
  await progress;
  return outcomeOf(call, launched, result);
}
