import { type Content, defineAgent, textOf } from "@nonoka/core";
import type { Conversation } from "../sessions/conversation.js";
import type { EvalRun } from "./eval-run.js";
import { askOnce } from "./eval-runner.js";
import type { Trial } from "./trial.js";

const END = "[END]";

/** The user's model could not be had, which is no fault of the agent's. */
export class UserFailure extends Error {}

export function userSessionOf({ info }: Trial): string {
  return `${info.sessionId}-user`;
}

/** What the user says next, after the agent's `lastWords`. Undefined once they have no more to say. */
export async function nextMessage(
  { runner, options, signal: suspend }: EvalRun,
  trial: Trial,
  conversation: Conversation,
  lastWords: string,
): Promise<Content | undefined> {
  const { prompt, followUps = [], user, history = [] } = trial.case;
  const written = prompt === undefined ? [] : [prompt, ...followUps];
  const said = conversation.turns.length;
  const turn = said - written.length;
  if (turn < 0) return written[said];
  if (!user || turn >= (user.maxTurns ?? 10)) return undefined;

  const { answer = "" } = (turn > 0 && (await runner.getSession(userSessionOf(trial), { messages: false }))) || {};
  const hasLeft = answer.includes(END) && wordsOf(answer) === conversation.turns.at(-1)?.[0];
  if (hasLeft) return undefined;

  const systemPrompt = `You play a person who is talking to an AI agent, so that the agent can be tested. Stay in that part.
Write only the person's next message, briefly, as they would type it. Tell the agent things only as they are needed, and
make up no facts. When you have what you came for, or it is clear that you will not get it, write only ${END}.

The person:
${user.instructions}`;
  const agent = defineAgent({ name: "user", model: user.model ?? options.agent.models, systemPrompt });
  const earlier = [...history.map((each) => ({ role: each.role, text: textOf(each) })), ...conversation.transcript()]
    .flatMap((entry) =>
      "text" in entry && entry.role !== "tool" ? `${entry.role === "user" ? "You" : "Agent"}: ${entry.text}` : [],
    )
    .join("\n");
  const opening = earlier
    ? `The conversation so far:\n${earlier}\n\nThe agent now says:\n${lastWords}`
    : "Open the conversation.";
  const ids = { sessionId: userSessionOf(trial), requestId: `turn ${turn}`, suspend };
  const result = await askOnce(runner, agent, turn === 0 ? opening : lastWords || "(No answer.)", ids);
  if (result.status !== "completed")
    throw new UserFailure(`The simulated user failed. ${"termination" in result ? result.termination.message : ""}`);
  const words = wordsOf(result.data);
  if (!words && said === 0) throw new UserFailure("The simulated user left before saying anything.");
  return words || undefined;
}

/** "Yes, refund it. [END]" is still a message that the agent must get. */
function wordsOf(reply: string): string {
  return reply.replaceAll(END, "").trim();
}
