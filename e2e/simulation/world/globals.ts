import { createRequire, syncBuiltinESMExports } from "node:module";
import type { Clock, Timer } from "./clock.js";
import type { World } from "./world.js";

const require = createRequire(import.meta.url);
export const EPOCH = Date.UTC(2030, 0, 1);
const NO_SUCH_PROCESS = Object.assign(new Error("kill ESRCH"), { code: "ESRCH" });

/** Puts the current world behind all that the runtime can learn from Node. Returns a function that undoes it. */
export function replaceGlobals(current: () => World): () => void {
  const start = (ms: number, fire: () => void, everyMs?: number) => new Handle(current().clock, ms, fire, everyMs);
  const clear = (handle?: Handle): void => handle?.close();
  const hex = (): string => current().entropy.between(0x10000000, 0xffffffff).toString(16);
  const randomUUID = (): string => `${hex()}-0000-4000-8000-0000${hex()}`;

  function sleep(ms = 0, value?: unknown, { signal }: { signal?: AbortSignal } = {}): Promise<unknown> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      start(ms, () => resolve(value));
      signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
    });
  }

  const { nextTick } = process;
  function countedTick(fire: (...args: unknown[]) => void, ...args: unknown[]): void {
    nextTick(() => {
      current().clock.ticks++;
      fire(...args);
    });
  }

  const undo = [
    replace(globalThis, {
      setTimeout: (fire: () => void, ms = 0) => start(ms, fire),
      setInterval: (fire: () => void, ms = 0) => start(ms, fire, ms),
      setImmediate: (fire: () => void) => start(0, fire),
      clearTimeout: clear,
      clearInterval: clear,
      clearImmediate: clear,
    }),
    replace(require("node:timers/promises"), { setTimeout: sleep, setImmediate: (value: unknown) => sleep(0, value) }),
    replace(require("node:crypto"), { randomUUID }),
    replace(globalThis.crypto, { randomUUID }),
    replace(Date, { now: () => EPOCH + current().clock.now }),
    replace(performance, { now: () => current().clock.now }),
    replace(Math, { random: () => current().entropy.fraction() }),
    replace(process, {
      nextTick: countedTick,
      // Faults cause warnings by the thousand.
      emitWarning() {},
      // The runtime sends signal 0 to learn whether a lease's holder is alive.
      kill(pid: number) {
        if (current().deadPids.has(pid)) throw NO_SUCH_PROCESS;
        return true;
      },
    }),
  ];
  syncBuiltinESMExports();
  return () => {
    for (const restore of undo) restore();
    syncBuiltinESMExports();
  };
}

function replace(target: object, fakes: Record<string, unknown>): () => void {
  const real = Object.fromEntries(Object.keys(fakes).map((name) => [name, Reflect.get(target, name)]));
  Object.assign(target, fakes);
  return () => Object.assign(target, real);
}

/** What Node's `setTimeout` and its kin return. */
class Handle {
  #timer: Timer;
  #isClosed = false;
  readonly #clock: Clock;
  readonly #ms: number;

  constructor(clock: Clock, ms: number, fire: () => void, everyMs?: number) {
    this.#clock = clock;
    this.#ms = ms;
    this.#timer = clock.schedule(ms, fire, clock.owner, everyMs);
  }

  close(): void {
    this.#clock.cancel(this.#timer);
    this.#isClosed = true;
  }

  refresh(): this {
    if (this.#isClosed) return this;
    const { fire, owner, everyMs } = this.#timer;
    this.#clock.cancel(this.#timer);
    this.#timer = this.#clock.schedule(this.#ms, fire, owner, everyMs);
    return this;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }
}
