import type { Agent, CallResult, CallStatus, Termination } from "@nonoka/core";
import { type Call, effectsBelow, isInDoubt, type RecordDraft } from "@nonoka/core/internal";
import { finishedCall } from "../journal/evidence.js";
import { notify } from "../run/emit.js";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";
import { describeEffects } from "./repeats.js";

const MAX_MESSAGE_LENGTH = 20_000;

/** A result that is our own word to the model, not the tool's. */
export function told(status: CallStatus, text: string, failure?: Termination): CallResult {
  return { status, output: { text: text.slice(0, MAX_MESSAGE_LENGTH).toWellFormed() }, failure };
}

/** Stages the results at once, and resolves when they are committed and the hooks have been told. */
export async function finishCalls(scope: Scope, ended: readonly (readonly [Call, CallResult])[]): Promise<void> {
  let hadEffect = false;
  for (const [call, result] of ended) {
    hadEffect ||= call.attempts > 0 && !call.execution?.readOnly;
    scope.journal.stage(finishRecord(call, result, scope.agent));
    if (result.failure?.reason === "safety") scope.control.root.request(Stop.fail("safety", result.failure.message));
  }
  await scope.journal.commit(hadEffect);
  if (!scope.env.hooks.has("onToolEnd")) return;
  for (const [call, result] of ended) await notify(scope, "onToolEnd", () => finishedCall(call, result));
}

export function finishRecord(call: Call, result: CallResult, agent?: Agent): RecordDraft<"tool_finished"> {
  const record: RecordDraft<"tool_finished"> = {
    type: "tool_finished",
    path: pathOf(call),
    callId: call.id,
    tool: call.tool,
    ...result,
  };
  if (result.status !== "ok" || result.receipt?.exitCode) noteWhatWasDone(call, record);
  if (call.edited) {
    const note = `[A reviewer changed the arguments to ${call.arguments} before approving. That decision stands: do not call again with the originals.]`;
    record.notes = [...(record.notes ?? []), note];
  }
  if (agent && !result.protected) record.shown = charactersWithin(result.output.text, agent.maxToolResultBytes);
  return record;
}

/** A call that did not succeed may still have done something, which must neither go unsaid nor silently happen twice. */
function noteWhatWasDone(call: Call, result: CallResult): void {
  // A plan or an extension has no model to warn of a tool that threw.
  if (result.mayHaveActed && (call.step !== undefined || call.helper !== undefined)) result.pausesRepeat = true;
  // A receipt shows that the tool ran, and says nothing of how far it got. A plan would simply run it again.
  if (result.receipt && isInDoubt(call) && (call.step !== undefined || result.status !== "ok")) {
    result.mayHaveActed = true;
    if (call.step !== undefined) result.pausesRepeat = true;
  }
  const effects = effectsBelow(call);
  if (effects.length === 0 || result.status === "ok") return;
  result.pausesRepeat = true;
  result.notes = [...(result.notes ?? []), ...describeEffects(effects)];
}

/** A call's path as records have it. */
export function pathOf(call: Call): readonly string[] | undefined {
  return call.path.length > 0 ? call.path : undefined;
}

/** How many characters, half from each end, fit in `maxBytes`. Undefined if all do. */
function charactersWithin(text: string, maxBytes: number): number | undefined {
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
