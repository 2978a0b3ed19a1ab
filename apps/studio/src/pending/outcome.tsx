import type { Decided, Json, PendingCall } from "@nonoka/core";
import type { JSX } from "preact";
import type { IconName } from "../shell/icon.js";
import { dateAndTime } from "../shell/time.js";
import { plain } from "../text/plain.js";
import type { Answer } from "./call-draft.js";
import { decidedWords } from "./wording.js";

/** What became of a call that can no longer be answered. */
export interface Ending {
  title: string;
  icon: IconName;
  tone: "good" | "quiet";
  sentence: string;
  /** What an approver changed its arguments to. */
  args?: Json | undefined;
}

interface Facts {
  decided: Decided | undefined;
  given: Answer | undefined;
  isDeleted: boolean;
  isClosed: boolean;
  hasExpired: boolean;
}

/** Undefined while the call can be answered. */
export function describeEnding({ kind, expiresAt = 0 }: PendingCall, facts: Facts): Ending | undefined {
  const { decided, given } = facts;
  const answer = decided ?? (given && { decision: given.type, args: "args" in given ? given.args : undefined });
  const words = answer && decidedWords(kind, answer.decision);
  if (answer && words) {
    const title = answer.args === undefined ? words : `${words} with edits`;
    const who = decided ? ` by ${plain(decided.by ?? "someone who gave no name")} on ${dateAndTime(decided.at)}` : "";
    const look = answer.decision === "reject" ? STOPPED : ({ icon: "check", tone: "good" } as const);
    return { title, ...look, sentence: `${title}${who}.`, args: answer.args };
  }
  if (facts.isDeleted) return { title: "Deleted", ...STOPPED, sentence: "Its session has been deleted." };
  if (decided || (facts.hasExpired && !facts.isClosed))
    return { title: "Expired", ...STOPPED, sentence: `Nobody answered by ${dateAndTime(expiresAt)}.` };
  if (!facts.isClosed) return undefined;
  return { title: "Closed", ...STOPPED, sentence: "The run ended or moved on before anyone answered." };
}

const STOPPED = { icon: "stop", tone: "quiet" } as const;

interface OutcomeProps {
  ending: Ending;
  isLate: boolean;
  typed: string[];
  onDismiss(): void;
}

export function Outcome({ ending, isLate, typed, onDismiss }: OutcomeProps): JSX.Element {
  return (
    <>
      <div class="actions">
        <output>{ending.sentence}</output>
        <button type="button" class="ghost dismiss" onClick={onDismiss}>
          Dismiss
        </button>
      </div>
      {isLate && (
        <p class="failure" role="alert">
          Your answer did not count. The call was no longer waiting when it arrived.
        </p>
      )}
      {typed.map((text) => (
        <div key={text} class="value">
          <span class="label">What you had typed</span>
          <pre class="code">{text}</pre>
        </div>
      ))}
    </>
  );
}
