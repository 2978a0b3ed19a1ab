import { AISDKError, APICallError, LoadAPIKeyError } from "@ai-sdk/provider";
import { ModelError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { parseArguments, serverError } from "@nonoka/core/provider";

const CALLER_FAULT = /InvalidArgument|InvalidPrompt|Unsupported|NoSuchModel|LoadSetting/;

/** `isInstance` matches by brand, so it knows the errors of every version of the SDK. */
export function translate(error: unknown): ModelError | undefined {
  if (LoadAPIKeyError.isInstance(error)) return new ModelError("auth", error.message);
  if (APICallError.isInstance(error)) {
    const { statusCode: status, responseHeaders, responseBody, message } = error;
    if (status === undefined || status < 400) return undefined;
    const body = parseArguments(responseBody ?? "") ?? (responseBody || message);
    return serverError({ status, headers: new Headers(responseHeaders), body });
  }
  if (!AISDKError.isInstance(error)) return undefined;
  return new ModelError(CALLER_FAULT.test(error.name) ? "invalid_request" : "server", messageOf(error));
}

/** A stream's error part holds an error of the SDK, or whatever the server sent. */
export function streamError(error: unknown): unknown {
  return error instanceof Error ? error : serverError({ body: error });
}
