import type { Effect } from "../events.js";
import { isLastWord } from "./acknowledged.js";
import type { Check } from "./check.js";

/** A start marker may be on its way back from the store when a cancel is acknowledged. */
const CANCEL_LAG_MS = 10;

/** No tool starts for a run that has ended or been cancelled, and only more compensation follows a compensation. */
export const endingsHold: Check = (history, report) => {
  const latestRun = new Map<string, string>();
  const requests = new Set<string>();
  const ended = new Map<string, number>();
  /** The requests and messages whose runs have yet to be entered, by session. */
  const awaited = new Set<string>();
  let compensations: Effect[] = [];

  function beginRun(session: string, id: string): void {
    latestRun.set(session, id);
    ended.delete(session);
    compensations = compensations.filter((effect) => effect.session !== session);
  }

  history.forEach((event, index) => {
    if (event.type === "sent") {
      const { session, request, note } = event.operation;
      const { id } = request ?? note ?? {};
      if (id === undefined || requests.has(id)) return;
      requests.add(id);
      awaited.add(`${session} ${id}`);
      if (request) beginRun(session, id);
    } else if (event.type === "entered") {
      if (awaited.delete(`${event.session} ${event.run}`)) beginRun(event.session, event.run);
      latestRun.set(event.session, event.run);
    } else if (event.type === "decided" && event.insists) {
      // To Nonoka, a retry is a person's word that the call did not happen.
      compensations = compensations.filter(({ key }) => key !== event.pending.idempotencyKey);
    } else if (event.type === "replied") {
      const { reply, operation } = event;
      const { session, run, method } = operation;
      if (run !== (latestRun.get(session) ?? "inherited") || ended.has(session)) return;
      const isCancelled = method === "cancel" && reply.status === "returned" && /^cancell/.test(String(reply.value));
      if (isCancelled) ended.set(session, event.at + CANCEL_LAG_MS);
      else if (isLastWord(reply)) ended.set(session, event.at);
    } else if (event.type === "attemptBegan") {
      const { session, args, limits } = event.attempt;
      // A tool that calls others was started earlier than its own part begins.
      if (limits && event.at >= (ended.get(session) ?? Infinity))
        report(index, `${args.ref} started after its run had ended or been cancelled.`);
    } else if (event.type === "effect") {
      const { session, args, receipt } = event.effect;
      const undone = compensations.find((effect) => effect.session === session);
      const isCompensation = args.ref.includes("/compensation/");
      // A run may go on compensating while the request that will take its place has yet to be recorded.
      if (isCompensation && args.ref.startsWith(`${latestRun.get(session) ?? args.ref.split("/")[0]}/`))
        compensations.push(event.effect);
      if (!isCompensation && undone)
        report(index, `${receipt} went ahead after ${undone.receipt} had compensated for its run.`);
    }
  });
};
