import { isDeepStrictEqual } from "node:util";
import { MISSPELT_CENTS } from "../events.js";
import type { Check } from "./check.js";
import { Winners } from "./winners.js";

/** A gated effect has exactly the values that each of its approvers saw and approved, or wrote, for that very call and in time. */
export const approvedValues: Check = (history, report) => {
  const approved = new Map<string, unknown[]>();
  const winners = new Winners(history);
  history.forEach((event, index) => {
    if (
      event.type === "decided" &&
      event.answer.type === "approve" &&
      !winners.hasLost(event) &&
      event.at < (event.pending.expiresAt ?? Infinity)
    ) {
      const call = `${event.session} ${event.pending.callId} ${event.pending.by ?? ""}`;
      approved.set(call, [...(approved.get(call) ?? []), event.answer.args ?? event.pending.args]);
    }
    if (event.type !== "effect") return;
    const { session, callId, args, receipt, approvers } = event.effect;
    for (const by of approvers) {
      const approvals = approved.get(`${session} ${callId} ${by}`) ?? [];
      if (approvals.length === 0) report(index, `${receipt} needed approval${by && ` by ${by}`}, and had none.`);
      else if (!approvals.some((values) => isDeepStrictEqual(values, args)))
        report(index, `${receipt} has other values than were approved: ${JSON.stringify(approvals.at(-1))}.`);
    }
  });
};

export const noDroppedKey: Check = (history, report) => {
  history.forEach((event, index) => {
    if (event.type === "effect" && event.effect.args.cents === MISSPELT_CENTS)
      report(index, `${event.effect.receipt} went ahead without a key that the model had misspelt.`);
  });
};
