import type { CheckpointStore } from "@nonoka/core";
import { Life, mortalStore } from "@nonoka/testing/internal";
import { digestOf } from "../digest.js";

/** A process dies within this many commits. */
const SPAN = 6;

/** The processes of one trial, each of which dies just before or just after a commit. The same seed kills them alike. */
export class Crashes {
  readonly #store: CheckpointStore;
  readonly #seed: unknown;
  #life: Life | undefined;
  #lease: { sessionId: string; token: string } | undefined;
  #lives = 0;
  #progress = -1;
  #stalls = 0;

  constructor(store: CheckpointStore, seed: unknown) {
    this.#store = store;
    this.#seed = seed;
  }

  get hasDied(): boolean {
    return this.#life?.death !== undefined;
  }

  /** The store as the next process sees it. One that follows a process which got nowhere lives longer, so the trial ends. */
  async nextProcess(progress: number): Promise<CheckpointStore> {
    // As if the dead process's lease had expired.
    if (this.#lease) await this.#store.release(this.#lease.sessionId, this.#lease.token);
    this.#stalls = progress > this.#progress ? 0 : this.#stalls + 1;
    this.#progress = progress;
    const dice = Number.parseInt(digestOf([this.#seed, this.#lives++]).slice(0, 8), 16);
    const number = 1 + (dice % SPAN) + SPAN * this.#stalls;
    this.#life = new Life({ place: "commit", number, when: dice & 0x100 ? "before" : "after" });
    const acquire: CheckpointStore["acquire"] = (sessionId, claim) => {
      this.#lease = { sessionId, token: claim.token };
      return this.#store.acquire(sessionId, claim);
    };
    // The dead process was on this machine, whatever the store, so it is known that its calls can no longer land.
    return mortalStore({ ...this.#store, local: true, acquire }, this.#life);
  }
}
