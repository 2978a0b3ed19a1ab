import type { Agent, Awaitable, Content, Decision, Duration, PendingCall, Plan, Workflow } from "@nonoka/core";
import type { Runner, RunnerOptions, RunResult } from "@nonoka/runtime";
import type { ScriptedEvent } from "./sends.js";

/** A function is called for each process, so that what the tools keep in memory dies with it. */
type PerProcess<T> = T | (() => T);

type Subject<Deps, Input> =
  | ({ agent: PerProcess<Agent<Deps>> } & ({ prompt: Content } | { plan: Plan<unknown> }))
  | ({ workflow: PerProcess<Workflow<Input, unknown, Deps>> } & (undefined extends Input
      ? { input?: NoInfer<Input> }
      : { input: NoInfer<Input> }));

/** One run in a world of its own. The model must be scripted with a function or `byTurn`, since a crash can repeat a request. */
export type Scenario<Deps = unknown, Input = unknown> = Pick<
  RunnerOptions,
  "providers" | "hooks" | "middleware" | "prices" | "memory"
> & {
  /** What has happened in the world, one entry for each effect. Leave out ids and times, which differ between runs. */
  effects(): Awaitable<readonly unknown[]>;
  /** Answers a pending call. By default approvals are approved, and any other call is left to wait, or to expire. */
  decide?(pending: PendingCall): Awaitable<Decision | undefined>;
  /** What the world sends, from `sends`. */
  events?: readonly ScriptedEvent[] | undefined;
  /** The workflows that `w.start` and background tools start. Any other such child is never run. */
  children?: PerProcess<readonly Workflow<unknown, unknown, never>[]> | undefined;
  /** How far the clock may go, for a workflow that never ends. */
  runFor?: Duration | undefined;
  /** More checks, on a run that has reached its end. It throws to fail. */
  verify?(result: RunResult<unknown>, runner: Runner): Awaitable<void>;
  /** Clears the world away. */
  close?(): Awaitable<unknown>;
} & Subject<Deps, Input> &
  (unknown extends Deps ? { deps?: unknown } : { deps: NoInfer<Deps> });

export function forProcess<T extends object>(given: PerProcess<T>): T {
  return typeof given === "function" ? given() : given;
}
