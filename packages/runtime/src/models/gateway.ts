import { ModelError, type ModelErrorKind, type ModelRequest } from "@nonoka/core";
import { retryDelay } from "../control/backoff.js";
import { Stop } from "../control/stop.js";
import { checkSpend } from "./budgets.js";
import { type Answered, type Attempted, callModel } from "./model-call.js";
import type { Route } from "./router.js";
import type { ModelScope } from "./scope.js";

/** What to ask, which depends on who is asked. */
export interface Question {
  readonly models: readonly string[];
  readonly sideModelCall?: string;
  request(route: Route, signal: AbortSignal): ModelRequest;
}

const RETRIED: readonly ModelErrorKind[] = ["rate_limit", "server", "network"];
/** Faults of the provider or the account, not of the request. A sub-agent that meets one is kept for a resume. */
const OUTAGES: readonly ModelErrorKind[] = [...RETRIED, "auth", "quota"];

/**
 * Gets a reply from the first model that gives one, retrying each. Failed attempts are journaled; the caller
 * journals the reply. When all have failed it throws a `Stop`.
 */
export async function generate(scope: ModelScope, question: Question): Promise<Answered> {
  const failures: string[] = [];
  let last: ModelError | "timeout" | undefined;
  for (const model of question.models) {
    const outcome = await tryModel(scope, scope.env.router.route(model), question);
    if (outcome !== "timeout" && "reply" in outcome) return outcome;
    last = outcome;
    if (outcome === "timeout") failures.push(`${model} gave no reply within modelTimeoutMs.`);
    else if (outcome.kind === "context_overflow") throw Stop.fail("context_overflow", `${model}: ${outcome.message}`);
    else failures.push(`${model}: ${outcome.message}`);
  }
  const message = failures.join("\n");
  throw last === "timeout"
    ? Stop.fail("model_timeout", message)
    : Stop.fail("model_error", message, last && OUTAGES.includes(last.kind));
}

async function tryModel(scope: ModelScope, route: Route, question: Question): Promise<Attempted> {
  const { breaker, provider } = route;
  // A call that has been let through keeps its retries, or a short burst of errors would fail every run that met it.
  const isTrial = breaker.isOpen;
  if (!breaker.admit())
    return new ModelError(
      "server",
      `Provider "${provider.name}" keeps failing, so its circuit is open. Resume the run later.`,
    );
  for (let retries = 0; ; retries++) {
    scope.control.check();
    checkSpend(scope, route.name);
    const outcome = await callModel(scope, route, question);
    const failure = outcome instanceof ModelError && RETRIED.includes(outcome.kind) ? outcome : undefined;
    // A provider that limits our rate is up.
    if (failure?.kind !== "rate_limit") breaker.record(!failure && outcome !== "timeout");
    const delayMs =
      failure && !isTrial ? retryDelay(scope.agent.defaultRetry, retries, failure.retryAfterMs) : undefined;
    if (delayMs === undefined) return outcome;
    await scope.journal.commit();
    await scope.control.sleep(delayMs);
  }
}
