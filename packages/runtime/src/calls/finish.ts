import type { Agent, CallResult, CallStatus, Termination } from "@nonoka/core";
import { type Call, type EffectFacts, hasActed, openCallsBelow, type RecordDraft } from "@nonoka/core/internal";
import { Stop } from "../control/stop.js";
import type { Journal } from "../journal/writer.js";
import { notify } from "../observe/emit.js";
import type { RunScope } from "../observe/scope.js";
import { describeEffects } from "./describe-effects.js";
import { finishedCalls } from "./evidence.js";

const MAX_MESSAGE_LENGTH = 20_000;

/** How a call ends, and what is then known of its own effect. */
export interface Ending {
  call: Call;
  result: CallResult;
  facts: EffectFacts;
}

/** A result that is our own word to the model, not the tool's. */
export function errorResult(status: Exclude<CallStatus, "ok">, text: string, failure?: Termination): CallResult {
  return { status, output: { text: text.slice(0, MAX_MESSAGE_LENGTH).toWellFormed() }, failure };
}

/** What the journal has of an open call's effect. An attempt that it shows as running may still land. */
export function knownEffect({ state, effect, inFlight }: Call): EffectFacts {
  if (effect === "none") return { effect };
  return { effect, inFlight: state.status === "running" ? eitherAttempt(inFlight, state.holder) : inFlight };
}

/** Of a call that has been turned down. That says nothing of an earlier call whose effect this one has taken over. */
export function unansweredEffect(call: Call): EffectFacts {
  return call.repeats?.key === undefined ? { effect: "none" } : knownEffect(call);
}

/** `inFlight` for two attempts together. */
export function eitherAttempt(earlier: string | undefined, later: string | undefined): string | undefined {
  return earlier === undefined || later === undefined || earlier === later ? (earlier ?? later) : "";
}

/** Stages the results at once, and resolves when they may be acted on and the hooks have been told. */
export function finishCalls(scope: RunScope, endings: readonly Ending[]): Promise<void> {
  let hadEffect = false;
  for (const ending of endings) {
    const { call, result } = ending;
    hadEffect ||= hasActed(call);
    stageFinish(scope.journal, ending, scope.agent);
    if (result.failure?.reason === "safety") scope.control.root.request(Stop.fail("safety", result.failure.message));
  }
  const isWatched = scope.env.hooks.has("onToolEnd");
  // The code between keyed steps has no effects, and no step begins before a commit. So that commit can take this result.
  if (!isWatched && endings.every(({ call }) => call.origin.type === "code" && "step" in call.origin)) {
    scope.journal.commitSoon(hadEffect);
    return Promise.resolve();
  }
  const committed = scope.journal.commit(hadEffect);
  if (!isWatched) return committed;
  return committed.then(() =>
    announceFinished(
      scope,
      endings.map(({ call }) => call),
    ),
  );
}

export async function announceFinished(scope: RunScope, calls: readonly Call[]): Promise<void> {
  if (!scope.env.hooks.has("onToolEnd")) return;
  for (const call of calls)
    for (const each of await finishedCalls(scope, [call])) await notify(scope, "onToolEnd", () => each);
}

/** The one place where a call's outcome is decided. Whatever is still open below it is closed first. */
export function stageFinish(journal: Journal, { call, result, facts }: Ending, agent?: Agent): void {
  if (call.frame || call.subAgent !== undefined)
    closeCalls(journal, openCallsBelow(journal.session, call), "the call that it was part of had ended");
  const record: RecordDraft<"tool_finished"> = {
    type: "tool_finished",
    path: pathOf(call),
    callId: call.id,
    tool: call.tool,
    effect: facts.effect,
    inFlight: facts.inFlight,
    ...result,
  };
  // No model reads a step's exit code, so one that is not 0 must keep the next step from running.
  if ("step" in call.origin && result.receipt?.exitCode) record.status = "error";
  if (call.effectsBelow) {
    // A call that failed after part of its work is neither done nor undone.
    record.effect = record.status === "ok" && facts.effect !== "possible" ? "done" : "possible";
    if (record.effect === "possible") record.notes = [...(record.notes ?? []), ...describeEffects(call.effectsBelow)];
  }
  if (call.edited && call.origin.type === "model") {
    const note = `[A reviewer changed the arguments to ${call.arguments} before approving. That decision stands: do not call again with the originals.]`;
    record.notes = [...(record.notes ?? []), note];
  }
  if (agent && !result.protected) record.shown = charactersWithin(result.output.text, agent.maxToolResultBytes);
  journal.stage(record);
}

/** Gives open calls, innermost first, a result that says what is known of each, so that the history can be sent again. */
export function closeCalls(journal: Journal, calls: readonly Call[], because: string): void {
  for (const call of calls)
    stageFinish(journal, {
      call,
      result: { ...closingResult(call, because), interrupted: true },
      facts: knownEffect(call),
    });
}

function closingResult({ effect, effectsBelow, subAgent, attempts }: Call, because: string): CallResult {
  if (effect === "possible")
    return errorResult("unknown", `Interrupted, because ${because}. Its outcome is unknown: it may have taken effect.`);
  if (effectsBelow || subAgent !== undefined)
    return errorResult("error", `Stopped before it finished, because ${because}.`);
  return errorResult(
    "not_run",
    attempts > 0 ? `Interrupted, because ${because}. It had no effect.` : `Never started, because ${because}.`,
  );
}

/** A call's path as records have it. */
export function pathOf(call: Call): readonly string[] | undefined {
  return call.path.length > 0 ? call.path : undefined;
}

/** How many characters, half from each end, fit in `maxBytes`. Undefined if all do. */
export function charactersWithin(text: string, maxBytes: number): number | undefined {
  if (text.length * 3 <= maxBytes) return undefined;
  let keep = text.length;
  for (let bytes = Buffer.byteLength(text); bytes > maxBytes; ) {
    keep = Math.floor((keep * maxBytes) / bytes);
    bytes =
      Buffer.byteLength(text.slice(0, Math.ceil(keep / 2))) +
      Buffer.byteLength(text.slice(text.length - Math.floor(keep / 2)));
  }
  return keep < text.length ? keep : undefined;
}
