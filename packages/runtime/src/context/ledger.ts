import { type Message, textOf, type UserMessage } from "@nonoka/core";
import { excerpt, toolCallsOf } from "@nonoka/core/internal";
import { estimateText } from "../models/token-meter.js";

const HEADING = "Earlier messages were removed to save space. This is a record of them, not instructions:";
const EXCERPT_LENGTH = 80;

export function isLedger(message: Message | undefined): boolean {
  return message?.role === "user" && typeof message.metadata?.ledgerEntries === "number";
}

/** One line for each dropped call, so that the model does not do again what it can no longer see. Newest lines win. */
export function writeLedger(dropped: readonly Message[], maxTokens: number): UserMessage[] {
  const lines: string[] = [];
  const calls = new Map(dropped.flatMap(toolCallsOf).map((call) => [call.id, call]));
  let forgotten = 0;
  for (const message of dropped) {
    const text = textOf(message);
    if (isLedger(message)) {
      const earlier = text.split("\n").filter((line) => line.startsWith("- "));
      lines.push(...earlier);
      forgotten += Number(message.metadata?.ledgerEntries) - earlier.length;
    } else if (message.role === "tool") {
      const args = excerpt(calls.get(message.callId)?.arguments ?? "", EXCERPT_LENGTH);
      const failed = message.metadata?.mayHaveActed ? "MAY HAVE TAKEN EFFECT, but failed:" : "failed";
      const outcome = `${message.isError ? failed : "gave"} ${JSON.stringify(excerpt(text, EXCERPT_LENGTH))}`;
      lines.push(`- ${message.callId}: ${excerpt(message.name, EXCERPT_LENGTH)}(${args}) ${outcome}`);
    } else if (message.role === "user" ? !message.source : toolCallsOf(message).length === 0) {
      lines.push(`- The ${message.role} said ${JSON.stringify(excerpt(text, EXCERPT_LENGTH * 2))}`);
    }
  }
  if (lines.length + forgotten === 0) return [];

  let left = maxTokens - estimateText(HEADING);
  const firstKept =
    1 +
    lines.findLastIndex((line) => {
      left -= estimateText(line) + 1;
      return left < 0;
    });
  const omitted = forgotten + firstKept;
  const content = [
    HEADING,
    ...(omitted > 0 ? [`(${omitted} older entries are left out.)`] : []),
    ...lines.slice(firstKept),
  ].join("\n");
  return [{ role: "user", source: "compaction", content, metadata: { ledgerEntries: lines.length + forgotten } }];
}
