import type { Dice } from "../dice.js";

/** By where they strike. A tool never lies: it throws `TransientError` or `RefusedError` only before its effect. */
export const FAULTS = {
  commit: {
    crashes: ["crash before a commit", "crash after a commit"],
    errors: ["write refused", "reply lost", "reply lost", "store outage"],
  },
  otherWrite: {
    crashes: ["crash after another write"],
    errors: ["write refused", "reply lost"],
  },
  tool: {
    crashes: ["crash before the effect", "crash after the effect"],
    errors: [
      "TransientError",
      "RefusedError",
      "failure returned",
      "error before the effect",
      "error after the effect",
      "OutcomeUnknownError before the effect",
      "OutcomeUnknownError after the effect",
      "no answer, and no effect",
      "no answer, and a late effect",
    ],
  },
  model: {
    crashes: ["crash in a model call"],
    errors: ["model overloaded", "model rejects the request", "model refuses", "model's signature goes stale"],
  },
  announcement: {
    crashes: ["crash before an announcement", "crash after an announcement"],
    errors: ["onPending throws", "onPending hangs"],
  },
} as const;

export type Site = keyof typeof FAULTS;
export type Fault<At extends Site> = { [Each in Site]: (typeof FAULTS)[Each]["crashes" | "errors"][number] }[At];

/** Each history has its own rates. Calm ones get deep into a program, and stormy ones pile fault on fault. */
export class Faults {
  /** Whether the store takes time, which lets calls and other processes overtake each other. */
  readonly isStoreSlow: boolean;
  readonly #dice: Dice;
  readonly #rates: Record<Site, { crash: number; error: number }>;
  #haveStopped = false;

  constructor(dice: Dice) {
    this.#dice = dice;
    this.isStoreSlow = dice.chance(0.25);
    const crash = dice.pick([0.05, 0.3, 0.55, 0.7, 0.7, 0.8, 0.8, 0.8]);
    const storeError = dice.pick([0, 0, 0.03]);
    this.#rates = {
      commit: { crash, error: storeError },
      otherWrite: { crash: crash / 6, error: storeError },
      tool: { crash: dice.pick([crash / 2, 0.3]), error: dice.pick([0, 0.15, 0.4]) },
      model: { crash: crash / 3, error: dice.pick([0, 0.05, 0.2]) },
      announcement: { crash: crash / 2, error: 0.2 },
    };
  }

  /** `exposure` scales the rates, from 0 to 1. */
  draw<At extends Site>(site: At, exposure: number): Fault<At> | undefined {
    if (this.#haveStopped || exposure === 0) return undefined;
    const { crash, error } = this.#rates[site];
    const roll = this.#dice.fraction() / exposure;
    if (roll >= crash + error) return undefined;
    return this.#dice.pick<string>(FAULTS[site][roll < crash ? "crashes" : "errors"]) as Fault<At>;
  }

  stop(): void {
    this.#haveStopped = true;
  }
}
