import { ModelError } from "@nonoka/core";
import { MAX_TIMEOUT_MS } from "@nonoka/core/internal";
import { type Endpoint, type ModelAttempt, serverError, watchedFetch } from "@nonoka/core/provider";
import OpenAI, { APIError } from "openai";
import { REASONING_WITH_TOOLS } from "./optional-parameters.js";

/**
 * An Azure deployment can have any name, so this refusal may be the first sign that its model takes tools
 * only at effort `none`.
 */
const ASKS_FOR_EFFORT_NONE = /\bset reasoning_effort to \W*none\b/i;
/**
 * A refusal of the token limit's value, and not of its field's name. Retrying under the other name would not help, and a
 * server that ignores that name would then have no limit at all.
 */
const ABOUT_THE_LIMITS_SIZE = /\bmax_(completion_)?tokens\b.{0,80}(too large|exceed|at most|less than|range|<=|≤)/i;

class Client extends OpenAI {
  /** The SDK keeps only a body's `error` field, and many compatible servers explain themselves outside it. */
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    message: string | undefined,
    headers: Headers,
  ): APIError {
    return super.makeStatusError(status, { error: body ?? message }, message, headers);
  }
}

export async function connect(endpoint: Endpoint, attempt: ModelAttempt, send: typeof fetch = fetch): Promise<OpenAI> {
  const { origin, pathname, searchParams } = endpoint.url;
  return new Client({
    ...(await endpoint.credentials(attempt)),
    ...(endpoint.isolated && { organization: null, project: null }),
    adminAPIKey: null,
    baseURL: origin + pathname,
    defaultQuery: Object.fromEntries(searchParams),
    fetch: watchedFetch(send, attempt),
    maxRetries: 0,
    // The SDK's timer stops once the headers arrive. The attempt's also covers the body.
    timeout: MAX_TIMEOUT_MS,
  });
}

export function translate(error: unknown): ModelError | undefined {
  if (!(error instanceof APIError) || !(error.status || error.error)) return undefined;
  const failure = serverError({ status: error.status, headers: error.headers, body: error.error });
  const { kind, message, status } = failure;
  if (ASKS_FOR_EFFORT_NONE.test(message))
    return new ModelError(kind, message, { status, parameters: [REASONING_WITH_TOOLS] });
  return kind === "invalid_request" && ABOUT_THE_LIMITS_SIZE.test(message)
    ? new ModelError(kind, message, { status, parameters: [] })
    : failure;
}
