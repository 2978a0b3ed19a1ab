// Nothing in this folder imports Nonoka, so that the runtime and its judge cannot share a mistake.
import type { History } from "../events.js";
import { repliesHold, resultsHold } from "./acknowledged.js";
import { announcementsMade } from "./announcements.js";
import { approvedValues, noDroppedKey } from "./approvals.js";
import { sameBranch } from "./branches.js";
import { codeChangesHold } from "./code-changes.js";
import { validConversation } from "./conversation.js";
import { oneDecisionStands, winnerIsCarriedOut } from "./decisions.js";
import { endingsHold } from "./endings.js";
import { eventsHold } from "./event-order.js";
import { handoffsHold } from "./handoffs.js";
import { limitsHold } from "./limits.js";
import { duplicatesTold, messagesArrive, messagesInOrder, messagesLeaveRuns } from "./messages.js";
import { runsEnd } from "./progress.js";
import { questionsHold } from "./questions.js";
import { noSecondEffect, oneKeyOneCall } from "./repeats.js";
import { rewindsHold } from "./rewinds.js";
import { undosHold } from "./undos.js";
import { noLostWakeUp } from "./wake-ups.js";

export const CHECKS = {
  noSecondEffect,
  oneKeyOneCall,
  approvedValues,
  noDroppedKey,
  repliesHold,
  resultsHold,
  endingsHold,
  validConversation,
  runsEnd,
  limitsHold,
  noLostWakeUp,
  eventsHold,
  sameBranch,
  undosHold,
  codeChangesHold,
  announcementsMade,
  messagesInOrder,
  messagesArrive,
  messagesLeaveRuns,
  duplicatesTold,
  questionsHold,
  handoffsHold,
  rewindsHold,
  oneDecisionStands,
  winnerIsCarriedOut,
};

export interface Violation {
  check: string;
  /** The position in the history of the event that shows it. */
  index: number;
  message: string;
}

/** Earliest first. */
export function violationsOf(history: History): Violation[] {
  const violations: Violation[] = [];
  for (const [check, run] of Object.entries(CHECKS))
    run(history, (index, message) => violations.push({ check, index, message }));
  return violations.sort((one, other) => one.index - other.index);
}
