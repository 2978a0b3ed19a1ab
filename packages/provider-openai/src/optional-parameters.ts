import type { ModelRequest } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";

/** A request of either protocol, with the user's own fields in it. */
export type Body = Record<string, unknown> & { max_output_tokens?: number | null | undefined };

interface OptionalParameter {
  /** The words by which a refusal names it. */
  names: readonly string[];
  /** Where it may be in a body, as `field` or `field.inner`. */
  paths: readonly string[];
  /** By default, whenever it is sent. */
  isOptional?(request: ModelRequest): boolean;
}

/** Stands in `omit` for a refusal that is met by setting the effort to `none`, not by leaving it out. */
export const REASONING_WITH_TOOLS = "reasoning with tools";

const FORMAT_NAMES = ["response_format", "json_schema", "format"];
const TOKEN_LIMITS = ["max_tokens", "max_completion_tokens"];
const TUNING = [
  "temperature",
  "top_p",
  "top_k",
  "min_p",
  "frequency_penalty",
  "presence_penalty",
  "repetition_penalty",
  "repeat_penalty",
  "seed",
  "logprobs",
  "top_logprobs",
];

const field = (name: string): OptionalParameter => ({ names: [name], paths: [name] });

/**
 * Only what is listed is ever left out, since an unknown field may be about privacy or routing. Of several that one
 * refusal names, the first goes first, so the list begins with those that cost the least.
 */
const OPTIONAL: readonly OptionalParameter[] = [
  { names: ["stream_options", "include_usage"], paths: ["stream_options"] },
  { names: ["stream", "streaming"], paths: ["stream", "stream_options"] },
  field("prompt_cache_key"),
  ...TUNING.map(field),
  { names: ["verbosity"], paths: ["verbosity", "text.verbosity"] },
  { ...field("parallel_tool_calls"), isOptional: ({ tools }) => tools.length === 0 },
  // Without "none", the model could call a tool that it must not.
  { ...field("tool_choice"), isOptional: ({ toolChoice }) => toolChoice !== "none" },
  { names: FORMAT_NAMES, paths: ["response_format", "text.format"], isOptional: ({ output }) => output !== undefined },
  field("include"),
  { names: ["summary"], paths: ["reasoning.summary"] },
  { names: ["reasoning_effort", "reasoning"], paths: ["reasoning_effort", "reasoning"] },
];

/** The names of what this body has and could do without. */
export function optionalParametersOf(body: Body, request: ModelRequest): string[] {
  const sent = optionalFor(request).filter(({ paths }) => paths.some((path) => has(body, path)));
  const mayRename = !TOKEN_LIMITS.some((name) => request.omit?.includes(name));
  return [
    ...sent.flatMap(({ names }) => names),
    ...TOKEN_LIMITS.filter((name) => mayRename && body[name] !== undefined),
  ];
}

/** The body without what `request.omit` names. A refused token limit goes under its other name. */
export function withoutOmitted(body: Body, request: ModelRequest): Body {
  const { omit = [] } = request;
  const omitted = optionalFor(request).filter(({ names }) => names.some((name) => omit.includes(name)));
  const kept = omitted.flatMap(({ paths }) => paths).reduce(without, { ...body });
  for (const [at, name] of TOKEN_LIMITS.entries()) {
    if (!omit.includes(name) || kept[name] === undefined) continue;
    Object.assign(kept, { [name]: undefined, [TOKEN_LIMITS[1 - at] as string]: kept[name] });
  }
  if (omit.includes(REASONING_WITH_TOOLS) && kept.tools) kept.reasoning_effort = "none";
  return kept;
}

export function omitsFormat({ omit }: ModelRequest): boolean {
  return FORMAT_NAMES.some((name) => omit?.includes(name));
}

function optionalFor(request: ModelRequest): OptionalParameter[] {
  return OPTIONAL.filter(({ isOptional }) => isOptional?.(request) ?? true);
}

function has(body: Body, path: string): boolean {
  return (
    path.split(".").reduce<unknown>((value, key) => (isObject(value) ? value[key] : undefined), body) !== undefined
  );
}

function without(body: Body, path: string): Body {
  const [outer = path, inner] = path.split(".");
  const holder = body[outer];
  if (!inner) return { ...body, [outer]: undefined };
  return isObject(holder) ? { ...body, [outer]: { ...holder, [inner]: undefined } } : body;
}
