import type { Message } from "../events.js";
import { type Check, repliesIn } from "./check.js";
import { isCompacted, saidIn } from "./utterances.js";

/** The default, which no generated agent changes. */
const MAX_HANDOFFS = 5;

/**
 * The agent that a successful transfer names answers the next turn, and keeps the conversation. A run that ends between
 * the two may leave it with either. The entry agent's `maxTurns` and `maxHandoffs` bind whoever has it, and
 * count anew from the user's answer to a question.
 */
export const handoffsHold: Check = (history, report) => {
  const runs = new Map<string, string>();
  const turns = new Map<number, { agent: string; run: string | undefined }>();
  /** Who has been asked to follow each reply, by session. */
  const followers = new Map<string, string>();

  history.forEach((event, index) => {
    if (event.type === "entered") runs.set(event.session, event.run);
    if (event.type !== "modelAsked" || !event.turn) return;
    const { session, messages } = event;
    const { number, agent, maxTurns } = event.turn;
    const run = runs.get(session);
    turns.set(number, { agent, run });

    const replies = repliesIn(messages);
    const last = turns.get(replies.at(-1) ?? 0);
    if (!last && isCompacted(messages)) return;
    const holder = last?.agent ?? "root";
    const named = transferIn(messages) ?? holder;
    const place = `${session} ${replies.at(-1)}`;
    const mayStay = last?.run !== run && followers.get(place) !== named;
    if (agent !== named && !(agent === holder && mayStay)) report(index, `${agent} answers in the place of ${named}.`);
    followers.set(place, agent);

    const answerAt = messages.findLastIndex((message) => saidIn([message])[0]?.answers);
    const agents = [...repliesIn(messages.slice(answerAt + 1)), number].flatMap((each) =>
      turns.get(each)?.run === run ? turns.get(each)?.agent : [],
    );
    if (agents.length > (maxTurns ?? Infinity)) report(index, `${run} has gone over the entry agent's maxTurns.`);
    if (agents.filter((each, at) => at > 0 && each !== agents[at - 1]).length > MAX_HANDOFFS)
      report(index, `${run} has gone over maxHandoffs.`);
  });
};

/** The agent that the last reply has handed the conversation to, if any. */
function transferIn(messages: readonly Message[]): string | undefined {
  const { content = "" } = messages.findLast(({ role }) => role === "assistant") ?? {};
  const hasSucceeded = (id?: string): boolean => messages.some(({ callId, isError }) => callId === id && !isError);
  const calls = typeof content === "string" ? [] : content;
  return calls.find(({ id, name }) => name?.startsWith("transfer_to_") && hasSucceeded(id))?.name?.split("_to_")[1];
}
