import {
  type Call,
  callsAbove,
  type GuardedEffect,
  isOpen,
  type Session,
  threadOf,
  waysOut,
} from "@nonoka/core/internal";
import { describeRepeat } from "./describe-effects.js";
import type { PreparedCall } from "./prepared-call.js";
import { RepeatIndex } from "./repeat-index.js";
import type { CallScope } from "./scope.js";
import { stageWait } from "./wait.js";

const MAX_NAMED = 10;

/** A quick no for the usual case. A call that has run, has taken an effect over or has been let go is not asked again. */
export function mayRepeat(session: Session, { call, tool }: PreparedCall): boolean {
  if (session.guarded.added.length === 0 || tool.execution.readOnly || call.attempts > 0) return false;
  return call.repeats?.key === undefined && !call.repeats?.isAllowed && !undoesNewEffect(session, call);
}

/** To undo an effect that is new in this run is never a repeat. Under an earlier undo's key, it would be ignored. */
function undoesNewEffect({ calls }: Session, { origin }: Call): boolean {
  const undone = "undoes" in origin ? calls[origin.undoes ?? ""] : undefined;
  if (undone?.effect !== "done" || undone.effectsBelow || undone.nonce !== undefined) return false;
  return undone.repeats === undefined || undone.repeats.isAllowed === true;
}

/**
 * The one rule for repeats. A call that asks again for a guarded effect takes over that effect and its key, and is from
 * then on in doubt, just as if its own attempt had been interrupted. If it cannot share the key, it waits for a person.
 * Returns whether it waits. A call that is not yet due takes nothing over.
 */
export async function checkRepeat(scope: CallScope, prepared: PreparedCall, isDue: boolean): Promise<boolean> {
  const { journal, control, path } = scope;
  const { call, tool, text } = prepared;
  const index = RepeatIndex.of(journal.session, tool);
  while (!index.isUpToDate) await index.update(control);

  // With no `await` from here on, since two calls must never take over one key.
  const { alike, earlier } = findRepeat(journal.session, prepared, index);
  if (!earlier) {
    const [first] = alike;
    if (!first) return false;
    const reason = [...alike.map((each) => describeRepeat(each, false)), waysOut(call.origin.type === "model")].join(
      "\n",
    );
    stageWait(journal, { call, tool, kind: "in_doubt", text, reason, repeats: { callId: first.callId } });
    return true;
  }
  if (!isDue) return false;
  journal.stage({
    type: "repeat_detected",
    path,
    callId: call.id,
    tool: call.tool,
    arguments: text === call.arguments ? undefined : text,
    repeats: { callId: earlier.callId, key: earlier.key },
    effect: "possible",
    // That an effect is done is not for `recover` to deny.
    inFlight: earlier.effect === "done" ? "" : earlier.inFlight,
    // A promise that the tool makes today says nothing of the earlier call.
    execution: { ...tool.execution, idempotent: earlier.idempotent && tool.execution.idempotent },
    reason: describeRepeat(earlier, true),
  });
  return false;
}

/** For whoever is asked to approve a call, and would otherwise learn only afterwards that it has been made before. */
export async function describeIfRepeat(
  { journal, control }: CallScope,
  prepared: PreparedCall,
): Promise<string | undefined> {
  if (!mayRepeat(journal.session, prepared)) return undefined;
  const index = RepeatIndex.of(journal.session, prepared.tool);
  while (!index.isUpToDate) await index.update(control);
  const { alike, earlier } = findRepeat(journal.session, prepared, index);
  return alike[0] && describeRepeat(alike[0], earlier !== undefined);
}

/** The guarded effects that the call asks for again, and the one whose key it can take over. */
function findRepeat(
  session: Session,
  prepared: PreparedCall,
  index: RepeatIndex,
): { alike: GuardedEffect[]; earlier: GuardedEffect | undefined } {
  const { call, text, args } = prepared;
  // A repeat that runs by itself has none of the earlier call's recorded reads, so its calls may come out differently.
  const repeated = callsAbove(session, call).flatMap(({ repeats }) => (repeats?.isAllowed ? [] : (repeats?.key ?? [])));
  const alike = new Set<GuardedEffect>();
  let free: GuardedEffect | undefined;
  for (const { earlier, isSame } of index.matches(text, call.proposed, args, repeated)) {
    if (isModelsChoice(prepared, earlier) || (!isSame && free && earlier.arguments !== free.arguments)) continue;
    const holder = session.calls[earlier.callId];
    if (isSame && !(holder && isOpen(holder))) free = earlier;
    if (free === earlier && !earlier.failed) return { alike: [earlier], earlier };
    alike.add(earlier);
  }
  // Of several calls that did not succeed, the effect may be under any one's key.
  return { alike: [...alike].slice(0, MAX_NAMED), earlier: alike.size === 1 ? free : undefined };
}

/** A model that has been told of an effect may ask for it again: if it is done, or if the tool leaves doubt to the model. */
function isModelsChoice({ call, tool }: PreparedCall, earlier: GuardedEffect): boolean {
  if (call.origin.type !== "model" || earlier.toldTo !== threadOf(call)) return false;
  return earlier.effect === "done" || (tool.onInDoubt === "report" && !tool.execution.idempotent);
}
