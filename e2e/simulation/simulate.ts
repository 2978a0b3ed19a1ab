import { setImmediate } from "node:timers";
import { play } from "./driver/driver.js";
import type { History } from "./events.js";
import { type Violation, violationsOf } from "./oracle/oracle.js";
import { FAMILIES, type Family, generateProgram } from "./program/generate.js";
import type { Program } from "./program/program.js";
import { warmUp } from "./program/warm-up.js";
import { countSituations } from "./situations.js";
import { Tally } from "./tally.js";
import { replaceGlobals } from "./world/globals.js";
import { World } from "./world/world.js";

export interface Played {
  seed: number;
  number: number;
  /** As it was before any deploy. */
  program: Program;
  history: History;
  crashes: number;
  violations: Violation[];
}

export interface Options {
  seed: number;
  /** The number of the first history. Each depends only on the seed and its own number. */
  from?: number;
  /** Leaves out the histories of other families. Those that are left keep their numbers. */
  only?: Family | undefined;
  tally?: Tally;
  /** Changes each generated program before it is played. */
  alter?: (program: Program) => void;
}

/** Plays one history after another, until the caller stops. Until then, the process's time and chance are virtual. */
export async function* simulate({ seed, from = 1, only, tally = new Tally(), alter }: Options): AsyncGenerator<Played> {
  await warmUp();
  let world: World;
  let unhandled: unknown[] = [];
  const onUnhandled = (error: unknown): number => unhandled.push(error);
  const restoreGlobals = replaceGlobals(() => world);
  process.on("unhandledRejection", onUnhandled);
  try {
    for (let number = from; ; number++) {
      const family = FAMILIES[number % FAMILIES.length] as Family;
      if (only && only !== family) continue;
      world = new World(seed, number, tally);
      unhandled = [];
      const program = generateProgram(world.dice, family);
      alter?.(program);
      await world.clock.run(play(world, program));
      // Node reports unhandled rejections only between real turns of its loop. One would end a real process.
      await new Promise((resolve) => setImmediate(resolve));

      const { history, crashes } = world;
      countSituations(history, tally);
      const violations = violationsOf(history);
      for (const error of unhandled)
        violations.push({ check: "noUnhandledRejection", index: history.length - 1, message: String(error) });
      yield { seed, number, program, history, crashes, violations };
    }
  } finally {
    process.off("unhandledRejection", onUnhandled);
    restoreGlobals();
  }
}
