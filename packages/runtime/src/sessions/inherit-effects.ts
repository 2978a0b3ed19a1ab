import type { JournalRecord } from "@nonoka/core";
import {
  type Call,
  CallLog,
  effectOf,
  type GuardCause,
  type GuardedEffect,
  idempotencyKeyOf,
  isAtOrBelow,
  isOpen,
  type KnownOriginal,
  type RecordDraft,
  type Session,
  undoneBy,
} from "@nonoka/core/internal";
import type { StoreReads } from "../journal/outages.js";
import { JournalReader } from "../journal/reader.js";

type Inheritance = RecordDraft<"effects_inherited">;

/**
 * The records that tell a fork what its originals have done, or may have, since it last looked. It looks when it is
 * made and before each of its runs, since an original can go on after it has been forked.
 */
export async function readInheritedEffects(store: StoreReads, fork: Session): Promise<Inheritance[]> {
  const originals = [...fork.originals];
  const records: Inheritance[] = [];
  for (const seen of originals) {
    const { records: first, length } = await store.read(seen.sessionId, 0, { count: 1, bytes: 0 });
    // The original may have been deleted, and its id used again.
    if (seen.sessionId === fork.id || (length > 0 && first[0]?.includes(`"nonce":"${fork.firstNonce}"`) === false))
      continue;
    // It is read once in any case, to learn where it came from.
    if (length === 0 || (length <= seen.length && seen.restart)) continue;
    const { from, effects, ancestors } = await effectsSince(store, seen, "forked");
    records.push({ type: "effects_inherited", from, effects });
    for (const ancestor of ancestors) {
      if (originals.some(({ sessionId }) => sessionId === ancestor.sessionId)) continue;
      originals.push(ancestor);
      records.push({ type: "effects_inherited", from: ancestor, effects: [] });
    }
  }
  return records;
}

/** What a session has done, or may have, from a position on. `ancestors`: if the original is itself a fork, how far it knows the sessions that it came from. */
export async function effectsSince(
  store: StoreReads,
  { sessionId, length: seen, restart = { seq: 0, nonce: "" } }: KnownOriginal,
  cause: GuardCause,
): Promise<{ from: KnownOriginal; effects: GuardedEffect[]; ancestors: KnownOriginal[] }> {
  const log = new CallLog();
  const ancestors = new Map<string, KnownOriginal>();
  // By key, so that a call and its repeat count once.
  const effects = new Map<string, GuardedEffect>();
  // Of the calls that can be undone, by id.
  const keysSince = new Map<string, string>();
  // The calls that stand for an earlier effect, in whole or in part. The fork may know that one by another way.
  const repeating = new Set<Call>();
  const changed = new Set<Call>();
  let { nonce, seq: length } = restart;
  let next = restart;

  function inherit(call: Call): void {
    const key = idempotencyKeyOf({ nonce }, call);
    const undone = keysSince.get(undoneBy(call) ?? "");
    if (undone !== undefined) {
      // It has come and gone since the last look, so the fork is free to have it anew.
      for (const effect of [...effects.values()]) if (isAtOrBelow(effect, [undone, key])) effects.delete(effect.key);
      return;
    }
    if (call.repeats) for (const each of [call, ...log.above(call)]) repeating.add(each);
    const isNew = call.seq >= seen && !repeating.has(call);
    if ("isUndoable" in call.origin && call.origin.isUndoable && isNew) keysSince.set(call.id, key);
    if (call.effect === "none" || call.subAgent !== undefined) return;
    const effect = { ...effectOf({ nonce }, call, log.above(call), cause), callId: `${sessionId}/${call.id}` };
    // The original may yet go on with a call that is open.
    effects.set(effect.key, isOpen(call) ? { ...effect, inFlight: "" } : effect);
  }

  function add(record: JournalRecord): void {
    length++;
    if ("nonce" in record) nonce = record.nonce;
    if (record.type === "session_created" && record.forkedFrom)
      ancestors.set(record.forkedFrom.sessionId, record.forkedFrom);
    if (record.type === "effects_inherited") ancestors.set(record.from.sessionId, record.from);
    const [call] = log.add(record);
    if (log.open.size === 0) next = { seq: length, nonce };
    if (record.seq < seen) return;
    if (record.type === "effects_inherited") for (const effect of record.effects) effects.set(effect.key, effect);
    // A call that began before the last look counts again: what the fork was told of it may no longer hold.
    if (call) changed.add(call);
    if (call && !isOpen(call) && changed.delete(call)) inherit(call);
  }

  for await (const page of new JournalReader(store, sessionId).pages(restart.seq)) page.forEach(add);
  changed.forEach(inherit);
  return {
    from: { sessionId, length, restart: next },
    effects: [...effects.values()],
    ancestors: [...ancestors.values()],
  };
}
