import type { Agent } from "@nonoka/core";
import { type Validation, withoutUnsetFields } from "@nonoka/core/internal";
import { validate } from "../calls/validation.js";
import type { AgentScope } from "./scope.js";

/** The run's answer as `result.data`. */
export async function answerData(scope: AgentScope, text = scope.thread.run.reply?.text ?? ""): Promise<Validation> {
  if (!scope.agent.output) return { value: text };
  if (scope.parsed?.text === text) return { value: scope.parsed.data };
  const parsed = await scope.control.until(parseAnswer(scope.agent, text), scope.env.graceMs);
  if ("value" in parsed) scope.parsed = { text, data: parsed.value };
  return parsed;
}

/** Always from the raw text, so that a schema's transforms never run on their own output. */
export async function parseAnswer({ output }: Agent<never>, text: string): Promise<Validation> {
  if (!output) return { value: text };
  const json = /^```(?:json)?\s*\n([\s\S]*)```$/i.exec(text.trim())?.[1] ?? text;
  return validate(withoutUnsetFields(json, output.jsonSchema), output.jsonSchema, output.schema);
}
