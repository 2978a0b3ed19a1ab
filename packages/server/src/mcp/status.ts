import { NonokaError } from "@nonoka/core";
import type { RunResult, SessionView } from "@nonoka/runtime";
import { notFound, requireSession } from "../access/session-ids.js";
import { watch } from "../sessions/records.js";
import { type Outcome, outcomeOf } from "./outcome.js";
import { narrator } from "./progress.js";
import type { ToolCall } from "./tool-call.js";

/** How the session's latest run stands, once it is at rest or the call ends. */
export async function awaitStatus(call: ToolCall, givenId: string): Promise<Outcome> {
  const { api, caller, ended: signal } = call;
  const session = await requireSession(api, caller, givenId);
  if (session.status === "running") {
    const narrate = narrator(call, session);
    for await (const event of watch(api, session, { after: session.length - 1, signal })) narrate(event);
  }
  const view = await api.runner.getSession(session.id, { ...caller.whose, messages: false });
  if (!view) throw notFound(givenId);
  const result = view.status !== "running" && ((await answerOf(call, view)) ?? resultOf(view));
  return result ? outcomeOf(call, view, result) : { sessionId: view.id, status: "running" };
}

/** A view has only an answer's text. The run's result has it as the agent's `output` parses it. */
async function answerOf({ api, caller }: ToolCall, view: SessionView): Promise<RunResult<unknown> | undefined> {
  const agent = api.agents.get(view.agent);
  if (!agent?.output || view.status !== "completed" || view.paradigm === "plan") return undefined;
  // With these, it runs nothing even if another run has begun since.
  const options = { ...caller.whose, onlyIfInterrupted: true, suspend: AbortSignal.abort() };
  return api.runner.resume(agent, view.id, options).catch((error: unknown) => {
    const codes = ["session_busy", "run_suspended", "output_changed"];
    return error instanceof NonokaError && codes.includes(error.code) ? undefined : Promise.reject(error);
  });
}

function resultOf(view: SessionView): RunResult<unknown> {
  const { id: sessionId, status, paradigm, termination, wakeAt } = view;
  const waits = status === "paused" ? { pending: view.pending, wakeAt } : { events: view.events, wakeAt };
  const data = paradigm === "workflow" ? view.output : view.answer;
  const rest =
    status === "completed" ? { data } : status === "paused" || status === "waiting" ? waits : { termination };
  return { sessionId, status, paradigm, ...rest } as RunResult<unknown>;
}
