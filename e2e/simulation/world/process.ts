import type { Fault, Site } from "./faults.js";
import type { World } from "./world.js";

/** Above any pid that a system gives out. */
const FIRST_PID = 2 ** 30;

/** What a dead process gets from everything that it waits for. A new one each time, so that its waiters can be freed. */
export function never(): Promise<never> {
  return new Promise(() => {});
}

/** The points in a process's work at which another client can be made to act. */
export const MOMENTS = ["in a model call", "in a tool", "between two writes", "as the lease is given up"] as const;
export type Moment = (typeof MOMENTS)[number];

/** Something that happens once the process has passed its moment `skips` times. The process then stalls for `ms`. */
export interface Interlude {
  moment: Moment;
  skips: number;
  ms: number;
  begin(): void;
}

/** A simulated process. Tools and extensions get it as their `deps`. */
export class Process {
  readonly number: number;
  readonly pid: number;
  /** Nobody can tell that a process on another machine has died, so its lease has to expire. */
  readonly isRemote: boolean;
  isDead = false;
  /** It has got as far as a tool or a model, so the request that it was given is in the journal. */
  hasWorked = false;
  /** How many leases it has taken. */
  leases = 0;
  /** Happens once, just before the store takes a write in which this process gives a lease up. */
  beforeRelease: (() => Promise<unknown>) | undefined;
  interludes: Interlude[] = [];
  readonly onDeath: (() => void)[] = [];

  constructor(
    readonly world: World,
    /** Its share of the history's faults, from 0 to 1. */
    public exposure: number,
  ) {
    this.number = ++world.processes;
    this.pid = FIRST_PID + this.number;
    this.isRemote = world.dice.chance(0.3);
  }

  /** The fault that strikes here, if any. The caller carries it out. */
  fault<At extends Site>(site: At): Fault<At> | undefined {
    const fault = this.world.faults.draw(site, this.exposure);
    if (fault) {
      this.world.record({ type: "fault", process: this.number, fault });
      this.world.tally.count("fault", fault);
    }
    return fault;
  }

  /** Gives something to wait for only if an interlude is due, so that other processes keep their timing. */
  reach(moment: Moment): Promise<void> | undefined {
    const due = this.interludes.filter((each) => each.moment === moment && each.skips-- === 0);
    for (const { begin } of due) begin();
    return due.length > 0 ? this.sleep(Math.max(...due.map(({ ms }) => ms))) : undefined;
  }

  sleep(ms: number): Promise<void> {
    return this.world.clock.sleep(ms, this);
  }

  /** As `kill -9`: its timers never fire, and nothing that it asks for from now on is done or answered. */
  crash(): Promise<never> {
    if (this.isDead) return never();
    const { world } = this;
    this.isDead = true;
    world.crashes++;
    world.tally.count("fault", this.isRemote ? "holder's lease left to expire" : "holder known to be dead");
    if (!this.isRemote) world.deadPids.add(this.pid);
    for (const listener of this.onDeath) listener();
    return never();
  }
}
