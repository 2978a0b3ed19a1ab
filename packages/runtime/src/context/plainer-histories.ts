import { type Message, textOf } from "@nonoka/core";
import type { RecordFields } from "@nonoka/core/internal";
import { isFromPerson } from "@nonoka/core/internal";
import type { AgentScope } from "../extensions/scope.js";
import { estimateMessages } from "../models/token-meter.js";
import { defaultCompaction } from "./default-compaction.js";
import { compact } from "./fit-context.js";
import { writeLedger } from "./ledger.js";
import { HISTORY_NOTE, shortened, withoutMedia, withoutReasoning, withoutText } from "./withheld-messages.js";

type History = readonly Message[];

/** A history that a provider may take after it has refused the thread's own. */
export interface PlainerHistory {
  reason: Exclude<RecordFields["context_compacted"]["reason"], "limit" | "media_limit">;
  messages: History;
}

/** What may have made a provider refuse a request: its size, something that only the model reads, or any of its text. */
export type Suspect = "length" | "reasoning" | "media" | "text";

interface Step {
  suspect: Suspect;
  histories(refused: RefusedHistory): History[] | Promise<History[]>;
}

/** The true limit is unknown. All we know is that it lies below what was sent. */
const FIRST_SHARE = 0.6;
const NEXT_SHARE = 0.25;
const MIN_BUDGET_TOKENS = 200;
const LAST_RESORT_TOKENS = 1000;
const MIN_RESULT_CHARACTERS = 1000;
const MAX_RESULTS_TRIED_ALONE = 4;
const REASONS = { length: "overflow", reasoning: "reasoning", media: "media", text: "refused" } as const;

/** The smallest loss comes first. */
const STEPS: readonly Step[] = [
  { suspect: "reasoning", histories: (refused) => refused.changing(refused.read, withoutReasoning) },
  { suspect: "media", histories: (refused) => refused.changing(refused.leftOver, withoutMedia) },
  { suspect: "media", histories: (refused) => refused.changing(refused.read, withoutMedia) },
  { suspect: "length", histories: (refused) => refused.compactions({ keepsUnread: true }) },
  { suspect: "text", histories: (refused) => refused.changing(refused.leftOver, withoutText) },
  { suspect: "media", histories: (refused) => refused.changing(refused.newResults, withoutMedia) },
  { suspect: "length", histories: withNewResultsShortened },
  { suspect: "text", histories: withNewResultsWithheld },
  { suspect: "text", histories: (refused) => refused.changing(refused.sinceLastAccepted, withoutText) },
  // There may be two faults at once.
  { suspect: "media", histories: (refused) => refused.changing(refused.all, withoutMediaOrReasoning) },
  { suspect: "length", histories: (refused) => refused.compactions({ keepsUnread: false }) },
  // A compaction keeps the first prompt, which may itself be too long for this model.
  {
    suspect: "length",
    histories: (refused) => fromLatestPrompt(refused, (before) => writeLedger(before, MIN_BUDGET_TOKENS)),
  },
  { suspect: "text", histories: (refused) => fromLatestPrompt(refused, () => [HISTORY_NOTE]) },
];

/**
 * What to try after a refusal. It does not go by the refusal's words, since servers have a dozen for each fault. The
 * latest prompt is never changed: an answer without it would be no answer.
 */
export async function* plainerHistories(
  scope: AgentScope,
  suspects: ReadonlySet<Suspect>,
): AsyncGenerator<PlainerHistory> {
  const refused = new RefusedHistory(scope);
  for (const { suspect, histories } of STEPS) {
    if (suspects.has(suspect))
      for (const messages of await histories(refused)) yield { reason: REASONS[suspect], messages };
  }
}

/** A thread's context, in the parts that a refusal may be about. None of them has the latest prompt. */
class RefusedHistory {
  readonly context: History;
  readonly promptAt: number;
  readonly all: History;
  /** Up to the model's last reply. */
  readonly read: History;
  /** What an earlier run failed to send. */
  readonly leftOver: History;
  readonly newResults: History;
  /** From the last reply on. No request with any of these has been accepted. */
  readonly sinceLastAccepted: History;
  readonly #scope: AgentScope;
  #compactions: Promise<History[]> | undefined;

  constructor(scope: AgentScope) {
    const { context } = scope.thread;
    const promptAt = context.findLastIndex(isFromPerson);
    const replyAt = context.findLastIndex(({ role }) => role === "assistant");
    const between = (from: number, to?: number): History =>
      context.slice(from, to).filter((each) => each !== context[promptAt]);
    this.#scope = scope;
    this.context = context;
    this.promptAt = promptAt;
    this.all = between(0);
    this.read = between(0, replyAt + 1);
    this.leftOver = between(replyAt + 1, Math.max(promptAt, 0));
    this.newResults = between(Math.max(replyAt, promptAt) + 1).filter(({ role }) => role === "tool");
    this.sinceLastAccepted = replyAt < 0 ? [] : between(replyAt);
  }

  /** The history with these messages changed, or nothing if that changes none of them. */
  changing(part: History, change: (message: Message) => Message): History[] {
    const chosen = new Set(part);
    const messages = this.context.map((message) => (chosen.has(message) ? change(message) : message));
    return messages.some((message, index) => message !== this.context[index]) ? [messages] : [];
  }

  async compactions({ keepsUnread }: { keepsUnread: boolean }): Promise<History[]> {
    this.#compactions ??= compactInSteps(this.#scope);
    const unread = [...this.leftOver, ...this.newResults];
    return (await this.#compactions).filter((kept) => unread.every((each) => kept.includes(each)) === keepsUnread);
  }
}

/** The agent's strategy is asked once, since it may pay for a summary. Further steps cut down what it gave. */
async function compactInSteps(scope: AgentScope): Promise<History[]> {
  const histories: History[] = [];
  let size = estimateMessages(scope.thread.context);
  let budget = Math.floor(size * FIRST_SHARE);
  let messages = await compact(scope, "overflow", budget);
  for (;;) {
    if (estimateMessages(messages) < size) histories.push(messages);
    size = Math.min(size, estimateMessages(messages));
    budget = Math.floor(budget * NEXT_SHARE);
    if (budget < MIN_BUDGET_TOKENS) return histories;
    if (size > budget) messages = defaultCompaction(messages, budget);
  }
}

function withNewResultsShortened(refused: RefusedHistory): History[] {
  const histories: History[] = [];
  const longest = Math.max(0, ...refused.newResults.map(lengthOf));
  for (let keep = longest * NEXT_SHARE; keep >= MIN_RESULT_CHARACTERS; keep *= NEXT_SHARE)
    histories.push(...refused.changing(refused.newResults, (result) => shortened(result, Math.floor(keep))));
  return histories;
}

/** One at a time first, so that a refused page does not cost the receipt beside it. */
function withNewResultsWithheld(refused: RefusedHistory): History[] {
  const { newResults } = refused;
  const alone = newResults.toSorted((a, b) => lengthOf(b) - lengthOf(a)).slice(0, MAX_RESULTS_TRIED_ALONE);
  const parts = [...alone.map((result) => [result]), ...(newResults.length > 1 ? [newResults] : [])];
  return parts.flatMap((part) => refused.changing(part, withoutText));
}

function fromLatestPrompt({ context, promptAt }: RefusedHistory, inPlaceOf: (before: History) => History): History[] {
  if (promptAt <= 0) return [];
  const rest = defaultCompaction(context.slice(promptAt), LAST_RESORT_TOKENS);
  return [[...inPlaceOf(context.slice(0, promptAt)), ...rest.map(withoutReasoning)]];
}

function withoutMediaOrReasoning(message: Message): Message {
  return withoutMedia(withoutReasoning(message));
}

function lengthOf(message: Message): number {
  return textOf(message).length;
}
