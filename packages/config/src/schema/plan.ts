import { isObject } from "@nonoka/core/internal";
import { z } from "zod";
import { data, duration, keyword, list, retry, section, snakeCase, word } from "./values.js";

const API_KEYS = ["dependsOn", "timeoutMs", "onError", "maxRetries", "initialDelayMs", "maxDelayMs"];

/** Also takes the camelCase keys of `Plan.toJSON()`. If a map has both spellings, the camelCase key is refused. */
function orApiKeys<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => {
    if (!isObject(value)) return value;
    const rename = (key: string): string =>
      API_KEYS.includes(key) && !(snakeCase(key) in value) ? snakeCase(key) : key;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [rename(key), item]));
  }, schema);
}

const step = section({
  id: word,
  tool: word,
  args: data.optional(),
  depends_on: list(word).optional(),
  retry: orApiKeys(retry).optional(),
  timeout_ms: duration.optional(),
  on_error: keyword(["abort", "skip"]).optional(),
});

export const planKeys = { objective: word.optional(), steps: z.array(orApiKeys(step)) };
export const planSchema = section(planKeys);

export type PlanSpec = z.output<typeof planSchema>;
