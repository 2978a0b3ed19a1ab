import { inspect } from "node:util";
import type { Capability } from "@nonoka/core";
import { canonicalArguments, type GuardedEffect, type Session } from "@nonoka/core/internal";
import type { Control } from "../control/control.js";
import { validateArguments } from "./validation.js";

/** A guarded effect that a call asks for again. `isSame`: it ran with the very same arguments. */
export interface Match {
  earlier: GuardedEffect;
  isSame: boolean;
}

const indexes = new WeakMap<Session, WeakMap<Capability, RepeatIndex>>();

/** One tool's guarded effects by their arguments, so that looking for a repeat costs the same however many there are. */
export class RepeatIndex {
  readonly #session: Session;
  readonly #tool: Capability;
  /** Call ids, oldest first. Effects that have since been settled are dropped as they are met. */
  readonly #byArguments = new Map<string, string[]>();
  #indexed = 0;

  static of(session: Session, tool: Capability): RepeatIndex {
    const byTool = indexes.get(session) ?? new WeakMap<Capability, RepeatIndex>();
    const index = byTool.get(tool) ?? new RepeatIndex(session, tool);
    indexes.set(session, byTool.set(tool, index));
    return index;
  }

  private constructor(session: Session, tool: Capability) {
    this.#session = session;
    this.#tool = tool;
  }

  get isUpToDate(): boolean {
    return this.#indexed === this.#session.guarded.added.length;
  }

  /** Arguments are also compared as today's schema parses them, so that leaving out a default hides no repeat. */
  async update(control: Control): Promise<void> {
    const { added, byCall } = this.#session.guarded;
    for (let at = this.#indexed; at < added.length; at = this.#indexed) {
      const effect = byCall[added[at] as string];
      if (effect?.tool === this.#tool.name) {
        const parsed = await control.until(validateArguments(this.#tool, effect.arguments));
        this.#add(`ran ${effect.arguments}`, effect);
        if ("value" in parsed) this.#add(`parsed ${identityOf(parsed.value)}`, effect);
        for (const key of effect.partOf ?? []) this.#add(`part of ${key}`, effect);
        if (effect.proposed !== undefined) this.#add(`proposed ${effect.proposed}`, effect);
      }
      // Another call may have been updating it too.
      this.#indexed = Math.max(this.#indexed, at + 1);
    }
  }

  /** The best match first, and of equal ones the latest. `repeated`: keys of calls whose effects match with any arguments. */
  *matches(text: string, proposed: string, args: unknown, repeated: readonly string[]): Generator<Match> {
    if (this.#byArguments.size === 0) return;
    const asked = canonicalArguments(text);
    const same = [`ran ${asked}`, `parsed ${identityOf(args)}`];
    const edited = [`proposed ${asked}`, `proposed ${canonicalArguments(proposed)}`];
    for (const key of [...same, ...edited, ...repeated.map((each) => `part of ${each}`)]) {
      const callIds = this.#byArguments.get(key) ?? [];
      for (let at = callIds.length - 1; at >= 0; at--) {
        const earlier = this.#session.guarded.byCall[callIds[at] as string];
        if (earlier) yield { earlier, isSame: same.includes(key) };
        else callIds.splice(at, 1);
      }
    }
  }

  #add(key: string, { callId }: GuardedEffect): void {
    if (!this.#byArguments.get(key)?.push(callId)) this.#byArguments.set(key, [callId]);
  }
}

/** Equal values give equal text, whatever a schema has made of them. */
function identityOf(value: unknown): string {
  return inspect(value, { sorted: true, depth: null, maxArrayLength: null, maxStringLength: null, compact: true });
}
