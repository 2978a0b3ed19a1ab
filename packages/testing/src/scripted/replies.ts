import { ModelError, type ModelErrorKind, type ModelErrorOptions, type ModelReply } from "@nonoka/core";

/** Text to answer with, an error to throw, or a whole reply. With `usage: undefined`, a reply reports none. */
export type ScriptedReply = string | Error | ModelReply;

/** Arguments given as a string are sent as they are, valid JSON or not. */
export type ScriptedCall = readonly [tool: string, args?: unknown];

export function says(text: string): ModelReply {
  return { content: [{ type: "text", text }], finish: "stop" };
}

/** A reply with one call, `calls("refund", { id: 7 })`, or with several, `calls(["a", {}], ["b", {}])`. */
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

/** A failed model call. The default kind is not retried. */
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
