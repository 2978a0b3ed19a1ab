import type { Agent } from "../agent/agent.js";
import type { AfterJson } from "../json/json.js";
import type { Duration } from "../time/duration.js";
import type { Capability, RetryPolicy, Tool } from "../tools/capability.js";
import type { Unwrapped } from "../tools/results.js";
import type { RunContext } from "../tools/run-context.js";
import type { WorkflowEvent } from "./event.js";
import type { Workflow } from "./workflow.js";

export interface Renamed {
  /** The key that it had before. A run that has recorded it under that one goes on from there. */
  was?: string | undefined;
}

/**
 * The call that takes an effect back.
 *
 * @example
 * ```ts
 * const undo = ({ id }: { id: string }) => ({ tool: sendEmail, args: { text: `Refund ${id} needs taking back.` } });
 * await w.call("refund", refund, { orderId: "7", cents: 6400 }, { undo });
 * ```
 */
export interface Undo<Input = unknown, Deps = unknown> {
  tool: Tool<Input, unknown, Deps>;
  args: NoInfer<Input>;
}

export interface WorkflowCallOptions<Result = unknown, UndoInput = unknown, Deps = unknown, Args = unknown>
  extends Renamed {
  /**
   * Is asked if the body throws after this call has succeeded. `args` are those that it ran with, after any edit by an
   * approver. It may give nothing, if there is nothing to undo.
   */
  undo?: ((result: Result, args: Args) => Undo<UndoInput, Deps> | undefined) | undefined;
  /** In place of the tool's own. */
  retry?: RetryPolicy | undefined;
  timeoutMs?: number | undefined;
}

export interface WorkflowStepOptions<Result = unknown, UndoInput = unknown, Deps = unknown>
  extends WorkflowCallOptions<Result, UndoInput, Deps> {
  readOnly?: boolean | undefined;
  idempotent?: boolean | undefined;
}

type OneOf<Events> = {
  [Type in keyof Events]: { type: Type; data: Events[Type] extends WorkflowEvent<unknown, infer Data> ? Data : never };
}[keyof Events];

/**
 * The `w` of a workflow: all that its body may wait for. Each operation is recorded under its key, and gives the
 * recorded result when the body runs again. `deps` are for tools and steps, since the body must not depend on them.
 */
export interface WorkflowContext<Deps = unknown, Input = unknown> {
  readonly sessionId: string;

  /**
   * Calls a tool, with its approvals, hooks and limits. It throws a `CallFailedError` unless the call succeeds.
   *
   * @example
   * ```ts
   * const { id } = await w.call("refund", refund, { orderId: "7", cents: 6400 });
   * ```
   */
  call<Args, Result, UndoInput>(
    key: string,
    tool: Tool<Args, Result, Deps>,
    args: NoInfer<Args>,
    options?: WorkflowCallOptions<AfterJson<Result>, UndoInput, Deps, AfterJson<NoInfer<Args>>>,
  ): Promise<AfterJson<Result>>;
  /** A name is looked up among the workflow's `tools`. */
  call<UndoInput>(
    key: string,
    tool: string | (Capability<Deps> & { types?: undefined }),
    args?: unknown,
    options?: WorkflowCallOptions<unknown, UndoInput, Deps>,
  ): Promise<unknown>;

  /**
   * Runs a closure as if it were a tool. Like a tool, it is taken to have side effects unless it says otherwise.
   *
   * @example
   * ```ts
   * await w.step("refund", (ctx) => bank.refund("7", 6400, ctx.idempotencyKey), { idempotent: true });
   * ```
   */
  step<Result, UndoInput>(
    key: string,
    run: (ctx: RunContext<Deps>) => Result,
    options?: WorkflowStepOptions<AfterJson<Unwrapped<Awaited<Result>>>, UndoInput, Deps>,
  ): Promise<AfterJson<Unwrapped<Awaited<Result>>>>;

  /**
   * Hands a task to a sub-agent, and gives its answer.
   *
   * @example
   * ```ts
   * const letter = await w.agent("draft", agent, "Write a reminder for invoice 7.");
   * ```
   */
  agent<Data>(key: string, agent: Agent<Deps, Data>, task: string, options?: Renamed): Promise<AfterJson<Data>>;

  /**
   * Waits for milliseconds, or for a duration such as `"90s"` or `"3d"`. No process is held meanwhile.
   *
   * @example
   * ```ts
   * await w.sleep("cool off", "3d");
   * ```
   */
  sleep(key: string, duration: Duration, options?: Renamed): Promise<void>;

  /**
   * Waits until a time: a `Date`, milliseconds since 1970, or ISO text with a zone.
   *
   * @example
   * ```ts
   * await w.sleepUntil("due", "2031-03-04T08:00:00Z");
   * ```
   */
  sleepUntil(key: string, date: Date | number | string, options?: Renamed): Promise<void>;

  /**
   * Gives the data of the next such event, even one that came earlier. With a `timeout`, it gives undefined at the
   * deadline.
   *
   * @example
   * ```ts
   * const payment = await w.waitFor("payment", paid, { timeout: "3d" });
   * ```
   */
  waitFor<Data>(
    key: string,
    event: WorkflowEvent<unknown, Data>,
    options?: Renamed & { timeout?: undefined },
  ): Promise<Data>;
  waitFor<Data>(
    key: string,
    event: WorkflowEvent<unknown, Data>,
    options: Renamed & { timeout?: Duration | undefined },
  ): Promise<Data | undefined>;

  /**
   * The first of several events, under its name in `events`. Unlike a race, it leaves no wait open for the others.
   *
   * @example
   * ```ts
   * const disputed = event("disputed", z.object({ reason: z.string() }));
   * const answer = await w.waitForAny("answer", { paid, disputed });
   * if (answer.type === "disputed") await w.call("escalate", sendEmail, { text: answer.data.reason });
   * ```
   */
  waitForAny<Events extends Readonly<Record<string, WorkflowEvent>>>(
    key: string,
    events: Events,
    options?: { timeout?: undefined },
  ): Promise<OneOf<Events>>;
  waitForAny<Events extends Readonly<Record<string, WorkflowEvent>>>(
    key: string,
    events: Events,
    options: { timeout?: Duration | undefined },
  ): Promise<OneOf<Events> | undefined>;

  /**
   * Runs `each` for every item, `concurrency` (10) at a time, and gives the results in the items' order. An item that
   * waits gives up its place. Each gets a `w` of its own, whose keys are below the item's.
   *
   * @example
   * ```ts
   * await w.map("orders", ["7", "8"], (id) => id, (w, orderId) => w.call("refund", refund, { orderId, cents: 500 }));
   * ```
   */
  map<Item, Result>(
    key: string,
    items: Iterable<Item>,
    keyOf: (item: Item, index: number) => string | number,
    each: (w: WorkflowContext<Deps, Input>, item: Item, index: number) => Result,
    options?: { concurrency?: number | undefined },
  ): Promise<Awaited<Result>[]>;

  /**
   * Starts a workflow in a session of its own, for a worker to run, and gives that session's id. The id comes from the
   * key. With `sessionId`, a session that already has that id is left as it is.
   *
   * @example
   * ```ts
   * const childId = await w.start("chase 7", chase, { invoiceId: "7" });
   * ```
   */
  start<ChildInput>(
    key: string,
    workflow: Workflow<ChildInput, unknown, never>,
    input: NoInfer<ChildInput>,
    options?: Renamed & { sessionId?: string | undefined },
  ): Promise<string>;

  /**
   * The time, in milliseconds since 1970, when the body first came here.
   *
   * @example
   * ```ts
   * await w.sleepUntil("in an hour", w.now("began") + 3_600_000);
   * ```
   */
  now(key: string): number;

  /**
   * A number from 0 up to 1, as from `Math.random()`. It is drawn once, and is the same whenever the body runs again.
   *
   * @example
   * ```ts
   * await w.sleep("jitter", Math.round(w.random("share") * 60_000));
   * ```
   */
  random(key: string): number;

  /**
   * Guards a change to the code. It is false for a run that had passed this point before the code had this call, and
   * true for all others.
   *
   * @example
   * ```ts
   * if (w.patched("warn-first")) await w.call("warn", sendEmail, { text: "Your invoice is due soon." });
   * ```
   */
  patched(id: string): boolean;

  /**
   * Runs the body again from its start, with this input and none of its recorded steps. Return what it gives.
   *
   * @example
   * ```ts
   * workflow({
   *   name: "weekly",
   *   input: z.int(),
   *   async run(w, week) {
   *     await w.sleep("rest", "1w");
   *     return w.continueWith(week + 1);
   *   },
   * });
   * ```
   */
  continueWith(input: Input): Promise<never>;
}
