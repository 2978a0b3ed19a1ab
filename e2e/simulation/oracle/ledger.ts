import type { Effect } from "../events.js";

export type NewEffect = Omit<Effect, "receipt" | "landsAt">;

/** What has really happened in the outside world. */
export class Ledger {
  readonly effects: Effect[] = [];

  add(change: NewEffect, landsAt: number): Effect {
    const effect = { ...change, receipt: `receipt-${this.effects.length + 1}`, landsAt };
    this.effects.push(effect);
    return effect;
  }

  /** The effect that makes the service ignore this one. Both must have been sent with the key. */
  duplicateOf({ key, isKeyed }: NewEffect): Effect | undefined {
    return isKeyed ? this.effects.find((effect) => effect.isKeyed && effect.key === key) : undefined;
  }

  /** The latest effect under a key, among those that have landed by the given time. */
  find(key: string, by = Infinity): Effect | undefined {
    return this.effects.findLast((effect) => effect.key === key && effect.landsAt <= by);
  }

  land(effect: Effect, now: number): void {
    effect.landsAt = Math.min(effect.landsAt, now);
  }
}
