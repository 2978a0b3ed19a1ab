import type { Answer, Event, History, Operation, Reply, Winner } from "../events.js";
import { isRunResult } from "./check.js";

/** What one reply says of who has decided a pending call. */
export interface Claim {
  index: number;
  session: string;
  winner: Winner;
}

export function isAcknowledged(reply: Reply): boolean {
  return isRunResult(reply) || (reply.status === "threw" && reply.code === "run_suspended");
}

function asWinner(pendingId: string, answer: Answer, by: string | undefined): Winner {
  return { pendingId, decision: answer.type, by, args: "args" in answer ? answer.args : undefined };
}

export function decisionsOf({ decisions = {}, decidedBy }: Operation): Winner[] {
  return Object.entries(decisions).map(([id, answer]) => asWinner(id, answer, decidedBy));
}

/** Each edit has an amount of its own. */
export function describeWinner({ decision, by, args }: Winner): string {
  return [decision, (args as { cents?: number } | undefined)?.cents, "by", by ?? "nobody"].filter(Boolean).join(" ");
}

/** Who has decided each pending call, as far as anybody has been told: by an acknowledgement, or by a conflict. */
export class Winners {
  readonly claims: Claim[];
  readonly #first = new Map<string, Winner>();

  constructor(history: History) {
    this.claims = history.flatMap((event, index) => {
      if (event.type !== "replied") return [];
      const { operation, reply } = event;
      const named = reply.status === "threw" && reply.decided ? [reply.decided] : [];
      const winners = isAcknowledged(reply) ? decisionsOf(operation) : named;
      return winners.map((winner) => ({ index, session: operation.session, winner }));
    });
    for (const { session, winner } of this.claims.toReversed())
      this.#first.set(`${session} ${winner.pendingId}`, winner);
  }

  of(session: string, pendingId: string): Winner | undefined {
    return this.#first.get(`${session} ${pendingId}`);
  }

  /** Whether it is a person's word that another has beaten, and which therefore permits nothing. */
  hasLost(event: Event): boolean {
    if (event.type !== "decided") return false;
    const { session, pending, answer, person } = event;
    const winner = this.of(session, pending.id);
    return winner !== undefined && describeWinner(winner) !== describeWinner(asWinner(pending.id, answer, person));
  }
}
