import { isObject } from "../../json/json.js";
import { ModelError, type ModelErrorKind } from "../model-error.js";

/** What a server said when it failed. An error inside a stream has no status. */
export interface ServerFailure {
  status?: number | undefined;
  headers?: Headers | undefined;
  /** The parsed JSON, or the text. */
  body: unknown;
}

const QUOTA = /insufficient[_ ](quota|balance|credits)|credit balance|billing_(error|hard_limit)|API usage limits/i;
const BAD_KEY = /authentication_error|permission_error|invalid_api_key|(invalid|incorrect) API key|API key not valid/i;
// An overflow is often a plain 400. One in other words is found all the same, when a shorter request succeeds.
const OVERFLOW =
  /context[_ ](length|window|size|limit)|(prompt|input) is too long|maximum prompt length|input token count|reduce the length|exceeded model token limit/i;
/** Groq answers 400 when the model's call or JSON does not parse. Another sample may. */
const BAD_REPLY = /tool_use_failed|json_validate_failed|output_parse_failed/;
const SECONDS_IN = { ms: 0.001, mil: 0.001, s: 1, m: 60, h: 3600 };
/** llama.cpp says this with status 500, and a retry would only open the circuit for every other session. */
const NO_IMAGES = /image input is not supported/i;
const NO_IMAGES_FIX = "Give the provider capabilities: { images: false }, and images are left out.";

/**
 * Sorts a server's failure into the kinds that the gateway acts on.
 *
 * @example
 * ```ts
 * serverError({ status: 429, headers: new Headers({ "retry-after": "2" }), body: "Slow down." }).kind; // "rate_limit"
 * ```
 */
export function serverError({ status, headers, body }: ServerFailure): ModelError {
  const detail = innermost(body);
  const fields = isObject(detail) ? detail : {};
  const said = typeof fields.message === "string" ? fields.message : shown(detail);
  // Routers keep the upstream server's words apart from their own.
  const message = isObject(fields.metadata) && fields.metadata.raw ? `${said}: ${shown(fields.metadata.raw)}` : said;
  const label = [fields.type, fields.code].filter((value) => typeof value === "string").join(" ");
  const kind = kindOf(status ?? [fields.status_code, fields.code].find(isErrorStatus), label, message);
  const { param } = fields;
  const named = typeof param === "string" && !message.includes(param) ? ` (parameter: ${param})` : "";
  const text = `${status ? `HTTP ${status}: ` : ""}${message}${named}`;
  if (NO_IMAGES.test(message)) return new ModelError("invalid_request", `${text}. ${NO_IMAGES_FIX}`, { status });
  return new ModelError(kind, text, {
    status,
    retryAfterMs: (headers && waitInHeaders(headers)) ?? waitInBody(fields, message),
  });
}

function kindOf(status: number | undefined, label: string, message: string): ModelErrorKind {
  const text = `${label} ${message}`;
  if (status === 402 || QUOTA.test(text)) return "quota";
  if (exceedsWholeLimit(message)) return "context_overflow";
  if (status === 429) return "rate_limit";
  if (BAD_REPLY.test(label)) return "bad_reply";
  if (status === 401 || status === 403 || BAD_KEY.test(text)) return "auth";
  if (status === 413 || OVERFLOW.test(text)) return "context_overflow";
  if (status === 408) return "network";
  if (status !== undefined) return status === 409 || status >= 500 ? "server" : "invalid_request";
  if (label.includes("rate_limit")) return "rate_limit";
  return /invalid|not_found/.test(label) ? "invalid_request" : "server";
}

/** A request that needs more tokens than a minute allows comes back as a rate limit, but no wait will let it through. */
function exceedsWholeLimit(message: string): boolean {
  const [, limit, requested] = /\bLimit:? (\d+)\b.{0,60}\bRequested:? ~?(\d+)/i.exec(message) ?? [];
  return /token/i.test(message) && (Number(requested) > Number(limit) || /\brequest too large/i.test(message));
}

function innermost(body: unknown): unknown {
  if (Array.isArray(body)) return innermost(body[0]);
  if (!isObject(body)) return body;
  const wraps = isObject(body.error) || (body.error && !body.message);
  return wraps ? innermost(body.error) : body;
}

function shown(value: unknown): string {
  if (!value) return "the server gave no reason";
  return typeof value === "string" ? value : JSON.stringify(value);
}

function isErrorStatus(value: unknown): value is number {
  return typeof value === "number" && value >= 400 && value < 600;
}

function waitInHeaders(headers: Headers): number | undefined {
  const milliseconds = headers.get("retry-after-ms");
  if (milliseconds && Number(milliseconds) >= 0) return Number(milliseconds);
  const after = headers.get("retry-after");
  if (!after) return undefined;
  const wait = Number.isNaN(Number(after)) ? Date.parse(after) - Date.now() : Number(after) * 1000;
  return Number.isFinite(wait) ? Math.max(0, wait) : undefined;
}

/** In Google's `RetryInfo`, or in words: "try again in 1m6.05s", "retry after 20 seconds". The longer one counts. */
function waitInBody({ details }: Record<string, unknown>, message: string): number | undefined {
  const delays = [details].flat().map((detail) => (isObject(detail) ? detail.retryDelay : undefined));
  const inWords = /(?:try again|retry) (?:in|after) ((?:[\d.]+ ?[a-z]+ ?){1,3})/i.exec(message)?.[1];
  const waits = [...delays, inWords].filter((each) => typeof each === "string").map(millisecondsIn);
  return Math.max(0, ...waits) || undefined;
}

function millisecondsIn(duration: string): number {
  let seconds = 0;
  for (const [, amount, unit] of duration.toLowerCase().matchAll(/(\d+(?:\.\d+)?) ?(ms|mil|[smh])/g))
    seconds += Number(amount) * SECONDS_IN[unit as keyof typeof SECONDS_IN];
  return Math.round(seconds * 1000);
}
