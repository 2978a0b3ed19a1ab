import { ModelError, NonokaError } from "@nonoka/core";

/** Whether the provider found a mistake in the agent's settings, and so sent nothing. */
export function isLocalError(error: unknown): boolean {
  return error instanceof ModelError && error.cause instanceof NonokaError && error.cause.code === "invalid_agent";
}
