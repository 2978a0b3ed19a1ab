import { isObject } from "@nonoka/core/internal";
import { z } from "zod";
import {
  asKeyword,
  choose,
  count,
  data,
  duration,
  flag,
  importMap,
  keyword,
  list,
  scalar,
  section,
  short,
  word,
} from "./values.js";

const endpoint = {
  base_url: word.optional(),
  api_key: choose((value) => (isObject(value) ? section({ import: word }) : scalar)).optional(),
  headers: z.record(z.string(), scalar).optional(),
  extra_body: data.optional(),
  idle_timeout_ms: duration.optional(),
  capabilities: section({
    context_window: count.optional(),
    images: flag.optional(),
    structured_output: flag.optional(),
  }).optional(),
};

const type = <Name extends string>(name: Name): z.ZodType<Name> =>
  keyword([name], `Give a type of openai, anthropic or scripted, or an "import". For a compatible server, use openai.`);

const openai = section({
  type: type("openai"),
  ...endpoint,
  api: keyword(["responses", "chat"]).optional(),
  max_tokens_field: keyword(["max_tokens", "max_completion_tokens"]).optional(),
  resend_reasoning: flag.optional(),
  stream: flag.optional(),
});

const anthropic = section({
  type: type("anthropic"),
  ...endpoint,
  cache: keyword(["5m", "1h", false]).optional(),
  max_tokens: count.optional(),
});

const scripted = section({
  type: type("scripted"),
  replies: list(
    choose((value) => (isObject(value) ? section({ call: word, args: data.optional() }) : scalar)),
  ).optional(),
  script: word.optional(),
});

const provider = short(
  (text) => ({ import: text }),
  choose((value) => {
    const given = isObject(value) ? value : {};
    if ("import" in given) return importMap;
    const named = asKeyword(given.type);
    return named === "anthropic" ? anthropic : named === "scripted" ? scripted : openai;
  }),
);

export const BUILT_IN_PROVIDERS = ["openai", "anthropic", "scripted"] as const;

/** An entry with a built-in name has that type unless it says otherwise. */
function withTypes(providers: unknown): unknown {
  if (!isObject(providers)) return providers;
  const typed = BUILT_IN_PROVIDERS.flatMap((name) => {
    const entry = providers[name];
    return isObject(entry) && !("import" in entry) ? [[name, { type: name, ...entry }]] : [];
  });
  return { ...providers, ...Object.fromEntries(typed) };
}

const providerName = z.string().regex(/^[^/\s]+$/, `A provider's name holds no "/" and no space.`);
export const providersSchema = z.preprocess(withTypes, z.record(providerName, provider));

export type ProviderSpec = z.output<typeof provider>;
export type ScriptedSpec = z.output<typeof scripted>;
export type EndpointSpec = z.output<typeof openai | typeof anthropic>;
