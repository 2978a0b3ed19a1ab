import { z } from "zod";
import { toolSchema } from "./agent.js";
import { data, list, section, short, word } from "./values.js";

export const workflowsSchema = list(
  short(
    (text) => ({ import: text }),
    section({ import: word, options: data.optional(), tools: list(toolSchema).optional() }),
  ),
);

export const scheduleSchema = section({
  cron: word,
  timezone: word.optional(),
  workflow: word,
  input: z.json().optional(),
  tenant: word.optional(),
});
