import type { JournalRecord, MediaPart, Origin } from "@nonoka/core";
import type { CallbackPoint, EffectFacts } from "@nonoka/core/internal";
import { digest } from "./digest.js";
import { isLarge, mapRecordMedia, partsMetBy } from "./media-parts.js";
import type { StoreReads } from "./outages.js";

/** The fields of format 1 that format 2 no longer has. */
interface OldFields {
  step?: string;
  parent?: string;
  /** A point and an extension's name, with a space between. */
  helper?: string;
  mayHaveLanded?: true;
  mayHaveActed?: true;
  pausesRepeat?: true;
  attemptOver?: true;
  repeats?: string;
  key?: string;
}

/** What format 1 left to be worked out from a call's earlier records. */
interface Remembered {
  isStep?: boolean;
  hasNoEffect?: boolean;
  mayHaveLanded?: boolean;
}

const NONE: EffectFacts = { effect: "none" };
const DONE: EffectFacts = { effect: "done" };
/** Format 1 does not say whose attempt it was, so it is never taken to have ended. */
const POSSIBLE: EffectFacts = { effect: "possible", inFlight: "" };

/**
 * The one place that knows format 1. It gives each record in today's shape, at the same position, and changes nothing
 * in the store. Reading from the middle of a journal, it takes a call that began earlier to have side effects.
 */
export class Format1Upgrader {
  readonly #calls = new Map<string, Remembered>();
  /** Until a stamp says otherwise. An old record is then told from a new one by its shape. */
  #mayBeOld = true;

  upgrade(record: JournalRecord): JournalRecord {
    if ("format" in record) this.#mayBeOld = record.format === 1;
    if (!this.#mayBeOld) return record;
    return mapRecordMedia(this.#reshape(record), (part) => asStored(part, record.seq));
  }

  #reshape(record: JournalRecord): JournalRecord {
    if (record.type === "run_started" && record.path) this.#remember(record.path.at(-1) as string).hasNoEffect = true;
    if (record.type === "aside_replied" && record.key.includes(" ")) {
      // The key was the point, the extension's name and a digest.
      const words = record.key.split(" ");
      return { ...record, point: words[0] as CallbackPoint, key: words.at(-1) as string };
    }
    if (!("callId" in record) || "effect" in record || "origin" in record) return record;

    const { step, parent, helper, mayHaveLanded, mayHaveActed, pausesRepeat, attemptOver, repeats, key, ...kept } =
      record as typeof record & OldFields;
    const call = this.#remember(record.callId);
    const old = record as JournalRecord;
    const withFields = (fields: object): JournalRecord => ({ ...kept, ...fields }) as JournalRecord;
    switch (old.type) {
      case "tool_requested":
        call.isStep = step !== undefined;
        return withFields({ origin: originOf({ step, parent, helper }) });
      case "tool_started":
        call.hasNoEffect ||= old.execution.readOnly;
        return old;
      case "tool_decided":
        if (old.decision === "retry") call.mayHaveLanded = false;
        return old;
      case "tool_retrying":
        call.mayHaveLanded ||= mayHaveLanded;
        return withFields(call.mayHaveLanded ? POSSIBLE : NONE);
      case "tool_waiting": {
        call.hasNoEffect ||= old.execution.readOnly;
        const hasOwnKey = repeats !== undefined && key === undefined;
        const hasNotActed = old.kind === "approval" || call.hasNoEffect || hasOwnKey;
        const facts = hasNotActed ? NONE : attemptOver ? { effect: "possible" } : POSSIBLE;
        return withFields({ ...facts, ...(repeats && { repeats: { callId: repeats, key } }) });
      }
      case "tool_finished": {
        this.#calls.delete(old.callId);
        const isUncertain = pausesRepeat || old.status === "unknown" || (mayHaveActed && !old.receipt);
        const hasRun = (old.status === "ok" || mayHaveActed) && !call.hasNoEffect;
        const status = call.isStep && old.status === "ok" && old.receipt?.exitCode ? "error" : old.status;
        return withFields({ status, ...(isUncertain ? POSSIBLE : hasRun ? DONE : NONE) });
      }
      default:
        return old;
    }
  }

  #remember(callId: string): Remembered {
    const call = this.#calls.get(callId) ?? {};
    this.#calls.set(callId, call);
    return call;
  }
}

function originOf({ step, parent, helper = "" }: OldFields): Origin {
  if (parent !== undefined) return { type: "code", parent };
  if (step !== undefined) return { type: "step", step };
  const [point, ...name] = helper.split(" ");
  return { type: "code", point: point as CallbackPoint, extension: name.join(" ") || undefined };
}

/** Format 1 has all media in its records. A large part is given as if it were stored, with its record in its id. */
function asStored(part: MediaPart, seq: number): MediaPart {
  if (!isLarge(part)) return part;
  const { data, ...described } = part;
  return { ...described, stored: { id: `${digest(data)}.${seq}`, bytes: Buffer.byteLength(data, "base64") } };
}

export async function readFormat1Media(reads: StoreReads, sessionId: string, id: string): Promise<Buffer | undefined> {
  const [, wanted, seq] = /^([\da-f]{32})\.(\d{1,9})$/.exec(id) ?? [];
  const [line] = seq ? (await reads.read(sessionId, Number(seq), { count: 1, bytes: 0 })).records : [];
  const parts = line ? partsMetBy((change) => mapRecordMedia(JSON.parse(line), change)) : [];
  const found = parts.filter(isLarge).find(({ data }) => digest(data) === wanted);
  return found && Buffer.from(found.data, "base64");
}
