import { type AssistantTextPart, type Citation, type ReasoningPart, textOf } from "./message.js";

type Reply = { content: readonly (AssistantTextPart | ReasoningPart | { type: "tool_call" })[] };

/** The text of a reply without its commentary, unless that is all it has. */
export function answerOf(reply: Reply): string {
  let answer = "";
  for (const part of reply.content) if (part.type === "text" && !part.commentary) answer += part.text;
  return answer || textOf(reply);
}

/** The sources that a reply cites, each once, in the order of their first use. */
export function sourcesOf({ content }: Reply): Citation[] {
  const sources: Citation[] = [];
  for (const part of content) {
    if (part.type !== "text" || !part.citations) continue;
    for (const { url, title } of part.citations) {
      const isKnown = sources.some((known) => (known.url ?? known.title) === (url ?? title));
      if (!isKnown && (url || title)) sources.push({ ...(url && { url }), ...(title && { title }) });
    }
  }
  return sources;
}

/** What a reply says beside its answer. Empty if the reply is all answer, or all commentary. */
export function commentaryOf(reply: Reply): string {
  if (answerOf(reply) === textOf(reply)) return "";
  return reply.content.flatMap((part) => (part.type === "text" && part.commentary ? part.text : [])).join("\n");
}

export function vendorToolsOf({ content }: Reply): NonNullable<ReasoningPart["vendorTool"]>[] {
  return content.flatMap((part) => (part.type === "reasoning" && part.vendorTool) || []);
}
