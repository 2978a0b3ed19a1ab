import { ModelError, type ModelErrorKind, type ModelErrorOptions, type ModelReply } from "@nonoka/core";

/** Text to answer with, an error to throw, or a whole reply. With `usage: undefined`, a reply reports none. */
export type ScriptedReply = string | Error | ModelReply;

/** Arguments given as a string are sent as they are, valid JSON or not. */
export type ScriptedCall = readonly [tool: string, args?: unknown];

/**
 * A reply that is only text. In a script, a plain string means the same.
 *
 * @example
 * ```ts
 * scriptedModel([says("Hello.")]);
 * ```
 */
export function says(text: string): ModelReply {
  return { content: [{ type: "text", text }], finish: "stop" };
}

/**
 * A reply that calls one tool, or several.
 *
 * @example
 * ```ts
 * scriptedModel([calls("refund", { orderId: "7", cents: 500 }), calls(["a", {}], ["b", {}]), "Done."]);
 * ```
 */
export function calls(...batch: ScriptedCall | readonly ScriptedCall[]): ModelReply {
  const list = (typeof batch[0] === "string" ? [batch] : batch) as readonly ScriptedCall[];
  return {
    content: list.map(([name, args = {}]) => ({
      type: "tool_call",
      name,
      arguments: typeof args === "string" ? args : JSON.stringify(args),
    })),
    finish: "tool_calls",
  };
}

/**
 * A failed model call. The default kind is not retried.
 *
 * @example
 * ```ts
 * scriptedModel([fails("Slow down.", "rate_limit"), "Hello."]);
 * ```
 */
export function fails(
  message: string,
  kind: ModelErrorKind = "invalid_request",
  options?: ModelErrorOptions,
): ModelError {
  return new ModelError(kind, message, options);
}

export function toReply(scripted: ScriptedReply): ModelReply {
  if (scripted instanceof Error) throw scripted;
  return typeof scripted === "string" ? says(scripted) : scripted;
}
