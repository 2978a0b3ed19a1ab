import { type Decision, NonokaError, type PendingCall, type PendingKind } from "@nonoka/core";
import { decisionFrom } from "../runs/decisions.js";
import { showPendingCall } from "../runs/show-pending.js";
import type { Terminal } from "../terminal/terminal.js";
import type { LineInput } from "./line-input.js";

interface Choice {
  word: string;
  flag: Parameters<typeof decisionFrom>[0];
  /** What to ask next, if the decision takes a value. */
  follows?: string;
}

const REASON = "Reason (optional): ";
const RESULT = "Its result, as JSON: ";

const CHOICES: Record<PendingKind, readonly Choice[]> = {
  approval: [
    { word: "yes", flag: "approve" },
    { word: "no", flag: "reject", follows: REASON },
    { word: "edit", flag: "approve", follows: "All its arguments, as JSON: " },
  ],
  external: [
    { word: "answer", flag: "result", follows: RESULT },
    { word: "no", flag: "reject", follows: REASON },
  ],
  in_doubt: [
    { word: "happened", flag: "result", follows: RESULT },
    { word: "retry", flag: "retry" },
    { word: "give up", flag: "reject", follows: REASON },
  ],
};

/** Undefined if the person leaves it for later. There is no default answer. */
export async function askDecision(
  terminal: Terminal,
  input: LineInput,
  call: PendingCall,
): Promise<Decision | undefined> {
  const choices = CHOICES[call.kind];
  const menu = [...choices.map(({ word }) => word), "later"].map((word) => `[${word[0]}]${word.slice(1)}`).join(", ");
  showPendingCall(terminal, call);
  input.discardTypeAhead();
  while (true) {
    const answer = (await input.ask(`${menu}? `))?.trim().toLowerCase() ?? "later";
    const isAnswer = (word: string): boolean => answer === word || answer === word[0];
    if (isAnswer("later")) return undefined;
    const choice = choices.find(({ word }) => isAnswer(word));
    if (!choice) continue;
    const value = choice.follows && (await input.ask(choice.follows));
    if (choice.follows && value === undefined) return undefined;
    try {
      return decisionFrom(choice.flag, value?.trim());
    } catch (error) {
      if (!(error instanceof NonokaError)) throw error;
      terminal.error(error.message);
    }
  }
}
