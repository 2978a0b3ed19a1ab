import { textOf, type UserMessage } from "@nonoka/core";
import { excerpt } from "@nonoka/core/internal";
import type { z } from "zod";
import type { Entry, Outline } from "./outline.js";
import { isPlan } from "./plans.js";
import { MESSAGE_CHARACTERS } from "./previews.js";
import type { RowReader } from "./rows.js";
import type { overview } from "./schemas.js";

const MAX_PLANS = 50;
const MAX_WAITS = 5;

/** What a reader should know of the whole session, wherever in it they are. `unread` is what its inbox holds. */
export function overviewOf(outline: Outline, reader: RowReader, unread: UserMessage[]): z.infer<typeof overview> {
  const describe = (entry: Entry) => reader.describe(entry);
  const shown = (message: UserMessage): string => excerpt(textOf(message), MESSAGE_CHARACTERS);
  const { failures, runs, rows, queuedMessages } = outline;
  const failure = failures.at(-1);
  const speaker = rows.findLast(({ thread, span }) => thread === "" && ["model", "handoff"].includes(span.kind))?.span;
  const waits = outline.waiting
    .filter((entry) => ["timer", "event"].includes(entry.wait?.name ?? "") && reader.statusOf(entry) === "waiting")
    .sort((a, b) => deadlineOf(a) - deadlineOf(b));
  return {
    activeAgent: speaker?.kind === "handoff" ? speaker.name : (speaker?.details.agent as string | undefined),
    plans: runs.filter(isPlan).slice(-MAX_PLANS).map(describe),
    failures: { count: failures.length, last: failure && describe(failure) },
    waits: { count: waits.length, first: waits.slice(0, MAX_WAITS).map(describe) },
    messages: [
      ...queuedMessages.map(({ message, afterRun }) => ({ status: "queued" as const, afterRun, text: shown(message) })),
      ...unread.map((message) => ({ status: "sent" as const, text: shown(message) })),
    ],
  };
}

function deadlineOf({ wait }: Entry): number {
  return Number(wait?.details.until ?? Number.MAX_SAFE_INTEGER);
}
