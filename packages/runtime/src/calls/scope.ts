import type { Call } from "@nonoka/core/internal";
import type { Limiter, Slot } from "../control/limiter.js";
import type { ModelEnvironment, ModelScope } from "../models/scope.js";
import type { Outcome } from "./outcome.js";
import type { PreparedCall } from "./prepared-call.js";
import type { Toolset } from "./toolset.js";

/** Makes one attempt at a call whose start has been staged. It throws only if the journal does. */
export interface Executor {
  /** For what takes time, and must not come between the start and the attempt's own first record. Never rejects. */
  complete?(prepared: PreparedCall): Promise<PreparedCall> | undefined;
  execute(scope: CallScope, prepared: PreparedCall, slot: Slot): Promise<Outcome>;
}

export interface CallEnvironment extends ModelEnvironment {
  /** Passed in from above, since a tool's `run` needs frames and a sub-agent needs the loop. A host needs only a wait. */
  readonly executors: { readonly local: Executor; readonly subAgent: Executor };
}

export interface CallScope extends ModelScope {
  readonly env: CallEnvironment;
  /** Holds all of the agent's calls to `maxConcurrency` and `exclusive`, whoever asked for them. */
  readonly limiter: Limiter;
  /** Set below code that is running again, and has yet to ask for some effect that it had. Called before a new one. */
  readonly beforeNewEffect?: ((call: Call) => Promise<void>) | undefined;
  /** The tools as of the last request to the model. */
  toolset: Toolset;
}
