import { isObject } from "@nonoka/core";
import { z } from "zod";
import { choose, data, duration, keyword, list, retry, section, word } from "./values.js";

const step = section({
  id: word,
  tool: word,
  args: data.optional(),
  depends_on: list(word).optional(),
  retry: retry.optional(),
  timeout_ms: duration.optional(),
  on_error: keyword(["abort", "skip"]).optional(),
});

const API_KEYS = /"(dependsOn|timeoutMs|onError|maxRetries|initialDelayMs|maxDelayMs)":/;

/** A step as `Plan.toJSON()` writes it is left for `Plan` to check. */
const anyStep = choose((value) =>
  isObject(value) && API_KEYS.test(JSON.stringify({ ...value, args: undefined })) ? data : step,
);

export const planKeys = { objective: word.optional(), steps: z.array(anyStep) };
export const planSchema = section(planKeys);

export type PlanSpec = z.output<typeof planSchema>;
