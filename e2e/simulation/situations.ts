import type { History } from "./events.js";
import { seenCalls, textIn } from "./oracle/check.js";
import { saidIn, Utterances } from "./oracle/utterances.js";
import { decisionsOf, describeWinner, isAcknowledged } from "./oracle/winners.js";
import type { Tally } from "./tally.js";

type Count = (kind: string) => void;

/** Counts what only the history as a whole shows, such as where a message ended up and who lost a race. */
export function countSituations(history: History, tally: Tally): void {
  countTurns(history, (kind) => tally.count("conversation", kind));
  countRaces(history, (kind) => tally.count("race", kind));
}

function countTurns(history: History, count: Count): void {
  const utterances = new Utterances(history);
  const runs = new Map<string, string>();
  const speakers = new Map<string, { agent: string; run: string | undefined }>();
  const known = new Set<string>();
  const isNew = (what: string): boolean => known.size < known.add(what).size;

  for (const event of history) {
    if (event.type === "entered") runs.set(event.session, event.run);
    if (event.type === "effect") known.add(`${event.effect.session} did ${event.effect.args.ref}`);
    if (event.type === "written" && event.rest?.reason?.startsWith("max_"))
      count(`run stopped by ${event.rest.reason}`);
    if (event.type !== "modelAsked" || !event.turn) continue;
    const { session, messages, asks } = event;
    const run = runs.get(session);
    const said = saidIn(messages);
    const promptAt = said.findIndex(({ id }) => id === run);

    said.forEach(({ id, answers }, at) => {
      const { kind, replaces } = utterances.get(id) ?? {};
      if (!isNew(id)) return;
      if (replaces) count(`rewind to a ${replaces.startsWith("m") ? "message" : "prompt"}`);
      if (kind === "prompt") return;
      if (answers) count("message answers a question");
      else if (at === promptAt) count(`${kind} message starts a run`);
      else count(at < promptAt ? "message comes before a later prompt" : "message enters a run under way");
    });
    for (const message of messages)
      if (textIn(message).includes("Not asked") && isNew(`${session} ${message.callId}`)) count("question not asked");

    const seen = seenCalls(messages).map(({ ref }) => ref);
    const isHidden = ({ ref }: { ref: string }): boolean => known.has(`${session} did ${ref}`) && !seen.includes(ref);
    if (utterances.get(run ?? "")?.replaces && asks.some(isHidden)) count("model asks again for a rewound effect");

    const [before, { agent }] = [speakers.get(session), event.turn];
    speakers.set(session, { agent, run });
    if (before && before.run === run && before.agent !== agent) count(`handoff to ${agent}`);
    if (before?.run !== run && agent !== "root") count("specialist answers the next prompt");
  }
}

function countRaces(history: History, count: Count): void {
  const acknowledged = new Set<string>();
  for (const event of history) {
    if (event.type !== "replied") continue;
    const { operation, reply } = event;
    const own = decisionsOf(operation);
    if (own.length > 0 && isAcknowledged(reply)) {
      const keys = own.map(({ pendingId }) => `${operation.session} ${pendingId}`);
      if (keys.every((key) => acknowledged.has(key))) count("winner repeats their decision");
      if (reply.status === "threw") count("decision recorded, and its run left to others");
      for (const key of keys) acknowledged.add(key);
    }
    const winner = reply.status === "threw" && reply.decided;
    const loser = winner && own.find(({ pendingId }) => pendingId === winner.pendingId);
    if (!winner || !loser) continue;
    if (winner.by === undefined) count("decision loses to a deadline or a message");
    else if (describeWinner({ ...loser, by: winner.by }) === describeWinner(winner))
      count("loser gave the same answer");
    else count("loser gave another answer");
    if (winner.by && !acknowledged.has(`${operation.session} ${winner.pendingId}`))
      count("loser is told of a winner who has had no reply");
  }
}
