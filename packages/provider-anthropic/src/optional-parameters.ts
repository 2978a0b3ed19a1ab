import type Anthropic from "@anthropic-ai/sdk";

/** The SDK's type leaves out the sampling fields, which older models and other servers take. */
export type Body = Anthropic.MessageCreateParams & { temperature?: number | undefined; top_p?: number; top_k?: number };

/** Without one of these a reply differs only in style, speed or cost. A field that is not listed is never dropped. */
const FIELDS = ["top_k", "top_p", "temperature", "cache_control", "thinking", "stream"] as const;

/** What the body could do without, the narrowest first. `added` says what the provider has put deeper inside it. */
export function optionalParametersOf(
  body: Body,
  added: { format: boolean; cache_control: boolean; strict: boolean },
): string[] {
  const effort = Boolean(body.output_config?.effort);
  const sent = {
    tool_choice: isForced(body.tool_choice),
    effort,
    ...added,
    output_config: effort || added.format,
  };
  const inside = Object.entries(sent).flatMap(([name, isSent]) => (isSent ? name : []));
  return [...new Set([...inside, ...FIELDS.filter((field) => body[field] !== undefined)])];
}

/** The output format and the cache marks are not taken out here: the request is built without them. */
export function withoutOmitted(original: Body, omit: readonly string[]): Body {
  const body = { ...original };
  for (const field of FIELDS) if (omit.includes(field)) delete body[field];
  if (omit.includes("tool_choice") && isForced(body.tool_choice)) delete body.tool_choice;
  if (omit.includes("effort") || omit.includes("output_config")) {
    const { effort: _, ...rest } = body.output_config ?? {};
    body.output_config = Object.values(rest).some((value) => value !== undefined) ? rest : undefined;
  }
  return body;
}

export function isForced(choice: Anthropic.ToolChoice | undefined): boolean {
  return choice?.type === "any" || choice?.type === "tool";
}
