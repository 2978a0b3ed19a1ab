import { ModelError, type ModelErrorKind, type ModelRequest } from "@nonoka/core";
import { retryDelay } from "../control/backoff.js";
import { Stop } from "../control/stop.js";
import { checkSpend } from "./budgets.js";
import { type Answered, type Attempted, callModel } from "./model-call.js";
import { Omissions } from "./omissions.js";
import type { Route } from "./router.js";
import type { ModelScope } from "./scope.js";

/** What to ask, which depends on who is asked. */
export interface ModelQuery {
  readonly models: readonly string[];
  readonly sideModelCall?: string;
  request(route: Route, signal: AbortSignal): ModelRequest;
}

/** Why one model gave no reply. */
export interface ModelFailure {
  readonly model: string;
  readonly error: ModelError | "timeout";
}

/** How often a model that says nothing is asked again. */
export const MAX_EMPTY_REPLIES = 2;

const RETRIED: readonly ModelErrorKind[] = ["rate_limit", "server", "network", "bad_reply"];
/** Faults of the provider or the account, not of the request. A sub-agent that meets one is kept for a resume. */
const OUTAGES: readonly ModelErrorKind[] = ["rate_limit", "server", "network", "auth", "quota"];

/**
 * Gets a reply from the first model that gives one, retrying each. Failed attempts are journaled; the caller
 * journals the reply. A request that is too long goes to no further model, since the caller can shorten it.
 * It is not `async`, since every session that waits for a model would hold the frame in memory.
 */
export function askModels(
  scope: ModelScope,
  query: ModelQuery,
  failures: ModelFailure[] = [],
): Promise<Answered | ModelFailure[]> {
  const model = query.models[failures.length];
  if (model === undefined) return Promise.resolve(failures);
  return tryModel(scope, scope.env.router.route(model), query).then((outcome) => {
    if (outcome !== "timeout" && "reply" in outcome) return outcome;
    failures.push({ model, error: outcome });
    const isTooLong = outcome !== "timeout" && outcome.kind === "context_overflow";
    return isTooLong ? failures : askModels(scope, query, failures);
  });
}

/** How a run ends when no model has replied. */
export function stopFor(failures: readonly ModelFailure[]): Stop {
  const last = failures.at(-1)?.error;
  const message = failures
    .map(({ model, error }) =>
      error === "timeout" ? `${model} gave no reply within modelTimeoutMs.` : `${model}: ${error.message}`,
    )
    .join("\n");
  if (last === "timeout") return Stop.fail("model_timeout", message);
  if (last?.kind === "context_overflow") return Stop.fail("context_overflow", message);
  return Stop.fail("model_error", message, last && OUTAGES.includes(last.kind));
}

async function tryModel(scope: ModelScope, route: Route, query: ModelQuery): Promise<Attempted> {
  const { breaker, provider } = route;
  // A call that has been let through keeps its retries, or a short burst of errors would fail every run that met it.
  const isTrial = breaker.isOpen;
  if (!breaker.admit())
    return new ModelError(
      "server",
      `Provider "${provider.name}" keeps failing, so its circuit is open. Resume the run later.`,
    );
  const omissions = new Omissions(scope, route);
  for (let retries = 0; ; ) {
    scope.control.check();
    checkSpend(scope, route.name);
    const asked = omissions.isEmpty ? query : without(omissions, query);
    const outcome = await callModel(scope, route, asked);
    const error = outcome instanceof ModelError ? outcome : undefined;
    // A provider that limits our rate is up, but that is no sign that it answers.
    if (error?.kind !== "rate_limit")
      breaker.record(outcome !== "timeout" && error?.kind !== "server" && error?.kind !== "network");
    if (outcome !== "timeout" && "reply" in outcome) omissions.confirm(outcome.reply);
    if (error?.kind === "invalid_request" && omissions.tryWithout(error, asked.request(route, scope.control.signal)))
      continue;
    if (!error || isTrial || !RETRIED.includes(error.kind)) return outcome;
    const delayMs = retryDelay(scope.agent.defaultRetry, retries++, error.retryAfterMs);
    if (delayMs === undefined) return outcome;
    await scope.journal.commit();
    await scope.control.sleep(delayMs);
  }
}

function without(omissions: Omissions, query: ModelQuery): ModelQuery {
  return { ...query, request: (route, signal) => omissions.apply(query.request(route, signal)) };
}
