import { AISDKError, APICallError, LoadAPIKeyError } from "@ai-sdk/provider";
import { ModelError } from "@nonoka/core";
import { isObject, messageOf } from "@nonoka/core/internal";
import { serverError } from "@nonoka/core/provider";

const CALLER_FAULT = /InvalidArgument|InvalidPrompt|Unsupported|NoSuchModel|LoadSetting/;

/** `isInstance` matches by brand, so it knows the errors of every version of the SDK. */
export function translate(error: unknown): ModelError | undefined {
  if (LoadAPIKeyError.isInstance(error)) return new ModelError("auth", error.message);
  if (APICallError.isInstance(error)) {
    const { statusCode: status, responseHeaders, responseBody, message } = error;
    if (status === undefined || status < 400) return undefined;
    return serverError({ status, headers: new Headers(responseHeaders), body: errorIn(responseBody || message) });
  }
  if (!AISDKError.isInstance(error)) return undefined;
  return new ModelError(CALLER_FAULT.test(error.name) ? "invalid_request" : "server", messageOf(error));
}

/** A stream's error part holds an error of the SDK, or what is left of the server's. The raw `chunk` has all of that. */
export function streamError(error: unknown, chunk: unknown): unknown {
  if (isObject(chunk) && isObject(chunk.error) && !APICallError.isInstance(error)) return serverError({ body: chunk });
  return error instanceof Error ? error : serverError({ body: error });
}

function errorIn(text: string): unknown {
  try {
    const body: unknown = JSON.parse(text);
    // A stream of OpenAI's that fails before its first output.
    return isObject(body) && body.type === "response.failed" ? body.response : body;
  } catch {
    return text;
  }
}
