import type { Attempt } from "../events.js";
import type { Check } from "./check.js";

/** An exclusive tool runs alone, and no agent has more tools running than its `maxConcurrency`. */
export const limitsHold: Check = (history, report) => {
  let running: Attempt[] = [];
  history.forEach((event, index) => {
    if (event.type === "attemptEnded") running = running.filter((attempt) => attempt !== event.attempt);
    if (event.type !== "attemptBegan" || !event.attempt.limits) return;
    const { process, session, args, limits } = event.attempt;
    const others = running.filter((other) => other.process === process && other.session === session);
    running.push(event.attempt);

    const clash = others.find((other) => limits.isExclusive || other.limits?.isExclusive);
    if (clash) report(index, `${args.ref} ran beside ${clash.args.ref}, and one of them is exclusive.`);
    if (others.filter((other) => other.limits?.agentPath === limits.agentPath).length >= limits.maxConcurrency)
      report(index, `${args.ref} went over a maxConcurrency of ${limits.maxConcurrency}.`);
  });
};
