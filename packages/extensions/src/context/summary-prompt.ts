import { type Message, textOf } from "@nonoka/core";
import { toolCallsOf } from "@nonoka/core/internal";
import { clip, clipToFit } from "./clip.js";

export interface SummarySource {
  task: string;
  earlierSummary: string | undefined;
  dropped: readonly Message[];
}

const MAX_TASK_CHARACTERS = 1000;

/**
 * Long messages lose their middle, and then the oldest go, until `fits` accepts the prompt. The earlier summary is
 * never cut, since nothing else holds what it does.
 */
export function summaryPrompt(
  { task, earlierSummary, dropped }: SummarySource,
  fits: (prompt: string) => boolean,
): string | undefined {
  const all = dropped.map(describe);
  for (let count = all.length; count > 0; count = Math.floor(count * 0.8)) {
    // As JSON, so that no tool's text can pass for a message of its own.
    const write = (transcript: string[]): string => {
      const messagesLeftOut = all.length - count || undefined;
      return JSON.stringify({ task: clip(task, MAX_TASK_CHARACTERS), earlierSummary, messagesLeftOut, transcript });
    };
    const transcript = clipToFit(all.slice(-count), (texts) => fits(write(texts)));
    if (transcript) return write(transcript);
  }
  return undefined;
}

function describe(message: Message): string {
  const text = textOf(message);
  if (message.role === "user") return `${message.source ? "Note" : "User"}: ${text}`;
  if (message.role === "tool") return `Call ${message.callId} ${message.isError ? "failed" : "gave"}: ${text}`;
  const calls = toolCallsOf(message).map((call) => `\nCall ${call.id}: ${call.name}(${call.arguments})`);
  return `Assistant: ${text}${calls.join("")}`;
}
