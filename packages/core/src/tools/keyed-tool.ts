// What the stores' transactional tools share: all but the transaction itself.
import { messageOf, NonokaError } from "../errors/nonoka-error.js";
import { RefusedError, SafetyError, TransientError } from "../errors/tool-errors.js";
import type { Recovery } from "./capability.js";
import type { RunContext } from "./run-context.js";
import { type ToolOptions, tool } from "./tool.js";
import { findCallOptionsFault, MAX_TIMEOUT_MS } from "./tool-checks.js";

/** A call to another tool could not be rolled back, and might pause with the transaction open, so there is no `callTool`. */
export type KeyedContext<Tx, Deps> = Omit<RunContext<Deps>, "callTool"> & { readonly tx: Tx };

export type KeyedToolOptions<Schema, Result, Deps, Tx> = Pick<
  ToolOptions<Schema, Result, Deps>,
  "name" | "description" | "parameters" | "strict" | "needsApproval" | "retry" | "timeoutMs"
> & {
  run: (args: Parameters<ToolOptions<Schema, Result, Deps>["run"]>[0], ctx: KeyedContext<Tx, Deps>) => Result;
};

/** What `tool()` takes as its `parameters`, and what it makes of them. */
export type AnySchema = NonNullable<Parameters<typeof tool>[0]["parameters"]>;
export type ToolFor<Schema extends AnySchema, Result, Deps> = ReturnType<typeof tool<Schema, Result, Deps>>;

/** Gives the result that is stored under the call's key. If there is none, it commits the work and its result together. */
export type Once<Tx> = (ctx: RunContext, work: (tx: Tx) => unknown) => Promise<unknown>;

const OPTIONS = ["name", "description", "parameters", "strict", "needsApproval", "retry", "timeoutMs", "run"];
/** Stored in place of a result. */
const GIVEN_UP = "nonoka: this call was given up";
const RECOVER_EVERY_MS = 500;

/** `databaseOptions`: the names of the options that the caller has taken out, for messages. */
export function keyedTool<Schema extends AnySchema, Result, Deps, Tx>(
  options: KeyedToolOptions<Schema, Result, Deps, Tx>,
  databaseOptions: readonly string[],
  once: Once<Tx>,
): ToolFor<Schema, Result, Deps> {
  const { run, timeoutMs, ...declaration } = options;
  const fault = findFault(options, databaseOptions) ?? findCallOptionsFault({ timeoutMs });
  if (fault) throw new NonokaError("invalid_tool", `Tool "${options.name}" ${fault}.`);

  return tool<Schema, Result, Deps>({
    ...declaration,
    execution: { idempotent: true },
    // The timeout is kept here. After one of its own, the Runner could not know that the attempt was rolled back.
    ...(timeoutMs !== undefined && { timeoutMs: MAX_TIMEOUT_MS }),
    run: (args, ctx) =>
      withTimeout(ctx, timeoutMs, (timed) => once(timed, (tx) => run(args, { ...timed, tx }))).then((result) => {
        if (result === GIVEN_UP) throw new RefusedError("It had been given up, and nothing happened.");
        return result;
      }) as Result,
    recover: (_, ctx) => settle(once, ctx) as Promise<Recovery<never>>,
  });
}

/** Whose keys to erase. `tenant` is null for an owner who has none. */
export interface KeyOwner {
  owner: string;
  tenant: string | null;
}

export function checkKeyOwner({ owner, tenant }: KeyOwner): void {
  if (typeof owner === "string" && owner && (tenant === null || typeof tenant === "string")) return;
  throw new NonokaError("invalid_argument", "Give an owner and their tenant, or tenant: null if they have none.");
}

/** What to throw for an error whose transaction has been rolled back. */
export function rolledBack(error: unknown): Error {
  if (error instanceof SafetyError || error instanceof TransientError || error instanceof RefusedError) return error;
  return new RefusedError(`${messageOf(error)}\nIts transaction was rolled back, so nothing happened.`, {
    cause: error,
  });
}

/**
 * For a call that is out of attempts, one of which was interrupted. That one may yet wake up, so the key is taken from
 * it, unless there is a result already.
 */
async function settle<Tx>(once: Once<Tx>, ctx: RunContext): Promise<Recovery> {
  for (;;) {
    try {
      const result = await once(ctx, () => GIVEN_UP);
      return result === GIVEN_UP ? { outcome: "not_done", final: true } : { outcome: "done", result };
    } catch (error) {
      if (!(error instanceof NonokaError) || !["transient", "outcome_unknown"].includes(error.code)) throw error;
      ctx.progress(`Waiting to learn whether the call was committed. ${error.message}`);
      await new Promise((resolve) => setTimeout(resolve, RECOVER_EVERY_MS));
      ctx.signal.throwIfAborted();
    }
  }
}

async function withTimeout<Deps>(
  ctx: RunContext<Deps>,
  timeoutMs: number | undefined,
  work: (ctx: RunContext<Deps>) => Promise<unknown>,
): Promise<unknown> {
  if (timeoutMs === undefined) return work(ctx);
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new TransientError(`It timed out after ${timeoutMs} ms.`)), timeoutMs);
  return work({ ...ctx, signal: AbortSignal.any([ctx.signal, timeout.signal]) }).finally(() => clearTimeout(timer));
}

function findFault(options: { run: unknown }, databaseOptions: readonly string[]): string | undefined {
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (unknown) return `has an unknown option "${unknown}". Options: ${[...databaseOptions, ...OPTIONS].join(", ")}`;
  if (typeof options.run !== "function") return `needs a "run" function`;
  return /GeneratorFunction/.test(options.run.constructor.name) ? "cannot be a generator" : undefined;
}
