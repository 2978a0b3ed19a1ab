import type { Capability, Origin } from "@nonoka/core";
import {
  type Call,
  callOf,
  canonicalArguments,
  type FrameState,
  frameOf,
  hasActed,
  openCallsBelow,
  own,
  type Session,
  stepOf,
} from "@nonoka/core/internal";
import { runsAlone } from "../calls/prepared-call.js";
import type { CallScope } from "../calls/scope.js";
import { Limiter } from "../control/limiter.js";
import { digest } from "../journal/digest.js";
import { CallGroups } from "./call-groups.js";

/**
 * One run of a piece of code that may have run before: a tool's attempt, a plan, a run's body, or the
 * callbacks at one point of the loop. The code asks for operations by key, and gets the recorded one if there is one.
 * Any of them can wait.
 */
export class Frame {
  scope: CallScope;
  readonly #origin: Origin;
  /** The recorded calls that this run has not yet asked for. Those with one key are handed out in their order. */
  readonly #unclaimed = new CallGroups();
  /** Those of them that have had an effect or may have, by tool. */
  readonly #unclaimedEffects = new CallGroups();
  /** The recorded calls that are such a call or have one below them, by its key. */
  readonly #holders = new CallGroups();
  /** Bounds how many calls have begun. The scope's limiter bounds how many are at work. */
  readonly #limiter: Limiter;
  /** How many calls had been requested when it last looked. */
  #requested = 0;

  /** `origin` is that of any call of the frame. */
  constructor(scope: CallScope, origin: Origin) {
    this.scope = scope;
    this.#origin = origin;
    this.#limiter = new Limiter(scope.agent.maxConcurrency);
    this.moveTo(scope);
  }

  /** For code that has been kept in memory since its run last stopped. Returns the calls that others have recorded since. */
  moveTo(scope: CallScope): Call[] {
    this.scope = scope;
    const { session } = scope.journal;
    const { calls = [], requested = 0 } = this.state ?? {};
    const added = calls
      .slice(Math.max(calls.length - (requested - this.#requested), 0))
      .map((id) => callOf(session, id));
    this.#requested = requested;
    for (const call of added) {
      this.#unclaimed.add(recordedKeyOf(call), call);
      // Code that names its calls has no need to find them by what they do.
      if ("step" in this.#origin) continue;
      if (hasActed(call)) this.#unclaimedEffects.add(call.tool, call);
      for (const key of effectKeysOf(session, call)) this.#holders.add(key, call);
    }
    return added;
  }

  get hadEffects(): boolean {
    return !this.#holders.isEmpty;
  }

  /** The unclaimed calls that are, or have below them, an effect with this key. */
  unclaimedHolders(key: string): Call[] {
    return [...this.#holders.get(key)].filter((call) => this.#unclaimed.has(recordedKeyOf(call), call));
  }

  get unclaimed(): Call[] {
    return this.#unclaimed.all();
  }

  hasUnclaimed(fits: (call: Call) => boolean): boolean {
    return this.#unclaimed.some(fits);
  }

  unclaimedEffects(tool: string): Iterable<Call> {
    return this.#unclaimedEffects.get(tool);
  }

  /** The next recorded call under this key, of those that fit. */
  claim(key: string, fits?: (call: Call) => boolean): Call | undefined {
    if (this.#unclaimed.isEmpty) return undefined;
    for (const call of this.#unclaimed.get(key)) {
      if (fits && !fits(call)) continue;
      this.take(call);
      return call;
    }
    return undefined;
  }

  take(call: Call): void {
    this.#unclaimed.delete(recordedKeyOf(call), call);
    this.#unclaimedEffects.delete(call.tool, call);
  }

  /** Records a new call. */
  request(tool: string, text: string, origin: Origin): Call {
    const { journal, path } = this.scope;
    const callId = this.#nextId(tool, text, origin);
    journal.stage({ type: "tool_requested", path, callId, tool, arguments: text, origin });
    this.#requested++;
    return callOf(journal.session, callId);
  }

  #nextId(tool: string, text: string, origin: Origin): string {
    if ("parent" in origin) return `${origin.parent}.${(this.state?.requested ?? 0) + 1}`;
    const id = `c${this.scope.journal.session.length}`;
    // It runs before it is committed. If it never is, another call gets its position, and must not get its key.
    return "isInserted" in origin && origin.isInserted ? `${id}_${digest(keyOf(tool, text)).slice(0, 8)}` : id;
  }

  /** What `generate` gave under this key. */
  reply(key: string): string | undefined {
    return own(this.state?.replies ?? {}, key);
  }

  /** Runs work on a call of this tool, once the frame has room for it. */
  whenFree<T>(tool: Capability | undefined, work: () => Promise<T>): Promise<T> {
    return this.#limiter.run(runsAlone(tool), work);
  }

  get state(): FrameState | undefined {
    return frameOf(this.scope.journal.session, this.scope.thread.run, this.#origin);
  }
}

/** The key of a call that code makes. It goes by what is asked, since concurrent calls may come in another order. */
export function keyOf(tool: string, text: string): string {
  return `${tool} ${canonicalArguments(text)}`;
}

function recordedKeyOf(call: Call): string {
  return stepOf(call) ?? keyOf(call.tool, call.proposed);
}

function effectKeysOf(session: Session, call: Call): string[] {
  return [call, ...openCallsBelow(session, call)].flatMap((each) => [
    ...(each.effect === "none" ? [] : [keyOf(each.tool, each.proposed)]),
    ...(each.effectsBelow ?? []).map(({ tool, proposed, arguments: ran }) => keyOf(tool, proposed ?? ran)),
  ]);
}
