import type { CheckpointStore } from "@nonoka/core";
import { memoryStore } from "@nonoka/runtime";
import { Dice } from "../dice.js";
import type { Event } from "../events.js";
import { Ledger } from "../oracle/ledger.js";
import type { Tally } from "../tally.js";
import { Clock } from "./clock.js";
import { Faults } from "./faults.js";

/** All that outlives a process, for one history. */
export class World {
  readonly dice: Dice;
  /** For the runtime's own ids and jitter, so that how many it draws does not shift the simulation's choices. */
  readonly entropy: Dice;
  readonly clock = new Clock();
  readonly ledger = new Ledger();
  readonly history: (Event & { at: number })[] = [];
  readonly faults: Faults;
  readonly deadPids = new Set<number>();
  /** The sessions whose journals have lost records, and how many are left. */
  readonly truncated = new Map<string, number>();
  processes = 0;
  passes = 0;
  turns = 0;
  crashes = 0;
  #store: CheckpointStore | undefined;

  constructor(
    seed: number,
    history: number,
    readonly tally: Tally,
  ) {
    this.dice = new Dice(seed, history);
    this.entropy = new Dice(seed, history, 1);
    this.faults = new Faults(this.dice);
  }

  /** Made at first use, since it reads the time, and this world's clock is not the current one before then. */
  get store(): CheckpointStore {
    this.#store ??= memoryStore();
    return this.#store;
  }

  record(event: Event): void {
    this.history.push(Object.assign(event, { at: this.clock.now }));
  }
}
