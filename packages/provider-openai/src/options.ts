import { NonokaError } from "@nonoka/core";
import type { EndpointOptions } from "@nonoka/core/provider";

export interface OpenAIOptions extends EndpointOptions {
  /** Default: Responses for OpenAI itself, and Chat Completions for any other server. */
  api?: "responses" | "chat" | undefined;
  /** Chat only. Default: `max_completion_tokens` for OpenAI's server and models, else `max_tokens`. */
  maxTokensField?: "max_tokens" | "max_completion_tokens" | undefined;
  /**
   * Chat only: whether every assistant message carries `reasoning_content`, or none does.
   * By default it goes back where it arrived under that name.
   */
  resendReasoning?: boolean | undefined;
  /** Default: true. Set it to false for a server whose streams are faulty. Each reply then arrives in one piece. */
  stream?: boolean | undefined;
}

export const CHOICES = {
  api: ["responses", "chat"],
  maxTokensField: ["max_tokens", "max_completion_tokens"],
  resendReasoning: [true, false],
  stream: [true, false],
};

export function checkChoices(name: string, options: OpenAIOptions): void {
  for (const [option, allowed] of Object.entries<unknown[]>(CHOICES)) {
    const value: unknown = Reflect.get(options, option);
    if (value !== undefined && !allowed.includes(value)) {
      throw new NonokaError("invalid_argument", `The ${option} of provider "${name}" must be ${allowed.join(" or ")}.`);
    }
  }
}
