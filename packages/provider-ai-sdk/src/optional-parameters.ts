import type { JsonObject } from "@nonoka/core";

/**
 * What a request can do without, and the words in which servers name each when they refuse it. Those up to
 * `stream` are parts of the call, and the rest are keys in a package's options. Only what is listed is ever dropped.
 */
const WORDS = {
  toolChoice: ["tool_choice", "toolChoice", "function_calling_config"],
  responseFormat: [
    "response_format",
    "json_schema",
    "response_schema",
    "responseSchema",
    "format",
    "output_config",
    "output_format",
  ],
  strict: ["strict"],
  reasoning: [
    "reasoning_effort",
    "effort",
    "thinking_level",
    "thinking_budget",
    "thinking_config",
    "thinking",
    "reasoning",
  ],
  stream: ["stream", "stream_options"],

  reasoningSummary: ["summary"],
  reasoningEffort: ["reasoning_effort", "effort"],
  effort: ["effort", "output_config"],
  thinking: ["thinking"],
  thinkingConfig: ["thinking_level", "thinking_budget", "thinking_config", "thinking"],
  cacheControl: ["cache_control"],
  textVerbosity: ["verbosity"],
} satisfies Record<string, string[]>;

/** Fields that hold several parts, and so are named in the refusal of any of them. */
const BROAD = ["output_config", "reasoning"];

export type OptionalPart = keyof typeof WORDS;

/** Decides which optional parts one request has, and keeps the words for those that it is sent with. */
export class OptionalParts {
  readonly #omit: readonly string[];
  readonly #sent = new Set<string>();

  constructor(omit: readonly string[] = []) {
    this.#omit = omit;
  }

  /** The narrowest first, since the runtime tries them in order. */
  get parameters(): string[] {
    return [...this.#sent].sort((a, b) => Number(BROAD.includes(a)) - Number(BROAD.includes(b)));
  }

  /** Call it for a part that the request would have. False if the server has refused that part. */
  admit(part: OptionalPart): boolean {
    if (WORDS[part].some((word) => this.#omit.includes(word))) return false;
    for (const word of WORDS[part]) this.#sent.add(word);
    return true;
  }

  admitOptions(options: JsonObject): JsonObject {
    const isOptional = (key: string): key is OptionalPart => Object.hasOwn(WORDS, key);
    return Object.fromEntries(Object.entries(options).filter(([key]) => !isOptional(key) || this.admit(key)));
  }
}
