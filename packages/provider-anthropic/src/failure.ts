import { APIError } from "@anthropic-ai/sdk";
import { ModelError } from "@nonoka/core";
import { serverError } from "@nonoka/core/provider";

/** The server compiles all strict schemas into one grammar, and names no field when that is too much for it. */
const TOO_COMPLEX = /compiled grammar|schema is too complex/i;
/** This refusal mentions "thinking", but the fault is in the history. Dropping that parameter would not help. */
const BAD_SIGNATURE = /\bsignature\b/i;

export function translate(error: unknown, optionalParameters: readonly string[]): ModelError | undefined {
  if (!(error instanceof APIError) || !(error.status || error.error)) return undefined;
  const failure = serverError({ status: error.status, headers: error.headers, body: error.error ?? error.message });
  const { kind, message, status } = failure;
  if (kind !== "invalid_request") return failure;
  if (BAD_SIGNATURE.test(message)) return new ModelError(kind, message, { status, parameters: [] });
  if (!TOO_COMPLEX.test(message)) return failure;
  const parameters = ["strict", "format"].filter((name) => optionalParameters.includes(name));
  return new ModelError(kind, message, { status, parameters });
}
