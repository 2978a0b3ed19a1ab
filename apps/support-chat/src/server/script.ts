// The scripted model. It matches keywords, and reads only the request, so a new process goes on where the last stopped.
import { setTimeout as sleep } from "node:timers/promises";
import { type Message, type ModelRequest, type ToolMessage, textOf } from "@nonoka/core";
import { calls, type ScriptedReply } from "@nonoka/testing";
import { type Heard, TOPICS } from "./topics.js";

/** Long enough for a visitor to get a second message in. */
const THINKING_MS = 600;
const HELP = "I'm a scripted model, so I only know about charges, refunds, parcels and addresses. Try a suggestion.";

export async function script({ messages, tools, signal }: ModelRequest): Promise<ScriptedReply> {
  await sleep(THINKING_MS, undefined, { signal });
  const unanswered = messages.slice(messages.findLastIndex(isAnswer) + 1);
  const answers = unanswered.flatMap(remarksOn);

  for (const [index, message] of unanswered.entries()) {
    const topic = isCustomers(message) && TOPICS.find(({ words }) => words.test(textOf(message)));
    if (!topic) continue;
    const reply = topic.reply(heardIn(unanswered.slice(index), messages));
    // An agent has no tool for a handoff to itself.
    const handoff = tools.find(({ name }) => name === `transfer_to_${topic.agent}`);
    if (typeof reply !== "string") return handoff ? calls(handoff.name) : reply;
    answers.push(reply);
  }
  return [...new Set(answers)].join("\n\n") || HELP;
}

function heardIn(since: readonly Message[], history: readonly Message[]): Heard {
  const results = since.filter((message): message is ToolMessage => message.role === "tool");
  const said = since.filter(isCustomers).map(textOf).join("\n");
  return { said, history, results: (tool) => results.filter(({ name }) => name === tool) };
}

/** Passes on the outcome of a refund, and acknowledges files. */
function remarksOn(message: Message): string[] {
  if (message.role === "user" && message.source === "background") {
    const outcome: string = JSON.parse(/".*"$/s.exec(textOf(message))?.[0] ?? '"It was cancelled."');
    const reason = outcome.split("failed: ").at(-1);
    return [message.metadata?.status === "completed" ? outcome : `I couldn't make that refund. ${reason}`];
  }
  if (!isCustomers(message) || typeof message.content === "string") return [];
  return message.content.flatMap((part) => ("filename" in part ? `Thanks, I have ${part.filename}.` : []));
}

function isAnswer(message: Message): boolean {
  return message.role === "assistant" && message.content.every(({ type }) => type !== "tool_call");
}

/** The answer to a question reaches the model as the result of `ask_user`. */
function isCustomers(message: Message): boolean {
  if (message.role === "tool") return message.name === "ask_user" && !message.isError;
  return message.role === "user" && !message.source;
}
