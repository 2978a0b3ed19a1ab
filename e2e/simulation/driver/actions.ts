import type { Answer } from "../events.js";
import type { Family } from "../program/generate.js";
import { Client } from "./client.js";
import { deploy, deployBreaking, deployMending, rollBack } from "./deploys.js";
import { answer, pickHabit } from "./people.js";
import { cancel, drive, type Rival, STALE, waitForLease } from "./runs.js";
import { deleteSession, fork, loseRecords } from "./sessions.js";
import { sendAgain, sendAny, sendAwaited, sendNearDeadline } from "./signals.js";
import { requestOperation, resumeOperation, type Session, type Stage, type Standing } from "./stage.js";
import { lull, passTime, work } from "./workers.js";

export interface Action {
  /** How likely it is in each standing. It is never taken in one that is not listed. */
  weights: Partial<Record<Standing, number>>;
  /** Some histories go without it, which lets the others get further. */
  isOptional?: true;
  /** It is taken only with programs of this family. */
  only?: Family;
  /** Gives false if there turns out to be nothing to do. */
  take(stage: Stage, session: Session, rival?: Rival): Promise<unknown> | false;
}

const MAX_REQUESTS = 3;

export const ACTIONS = {
  "new request": {
    weights: { idle: 6, failed: 2 },
    take: (stage, session, rival) => newRequest(stage, session, false, rival),
  },
  supersede: {
    weights: { paused: 1, waiting: 0.2, unknown: 0.4 },
    isOptional: true,
    take: (stage, session, rival) => newRequest(stage, session, true, rival),
  },
  "duplicate request": {
    weights: { unconfirmed: 20, unknown: 4, paused: 0.5, waiting: 0.5, failed: 0.5, idle: 1 },
    take(stage, session, rival) {
      const { requests, standing } = session;
      const isLatest = standing === "unconfirmed" || stage.world.dice.chance(0.8);
      const request = isLatest ? requests.at(-1) : stage.world.dice.pick(requests);
      if (!request) return false;
      return drive(stage, session, requestOperation(session, request), request === requests.at(-1) ? rival : undefined);
    },
  },
  resume: {
    weights: { unknown: 16, paused: 1, waiting: 2, stuck: 2, idle: 0.3 },
    take: (stage, session, rival) => drive(stage, session, resumeOperation(session), rival),
  },
  "resume a failed run": {
    weights: { failed: 6 },
    take: (stage, session, rival) => drive(stage, session, resumeOperation(session), rival),
  },
  answer: {
    weights: { paused: 12 },
    take(stage, session, rival) {
      const answered = session.pending.filter((_, index) => index === 0 || stage.world.dice.chance(0.7));
      return decide(stage, session, answered, pickHabit, rival);
    },
  },
  "duplicate decision": {
    weights: { unknown: 2, paused: 0.5, failed: 0.5, idle: 0.5 },
    take(stage, session) {
      const { dice } = stage.world;
      const sent = dice.chance(0.7) ? session.decisions.at(-1) : dice.pick(session.decisions);
      if (!sent) return false;
      const mayThrow = sent.isAcknowledged ? [] : [...STALE, "invalid_decision"];
      return drive(stage, session, { ...sent.operation, mayThrow });
    },
  },
  cancel: {
    weights: { paused: 0.7, waiting: 0.3, unknown: 0.4 },
    isOptional: true,
    async take(stage, session) {
      const client = new Client(stage);
      const reply = await cancel(client, session);
      session.standing = reply.status === "returned" && reply.value === "cancelled" ? "idle" : "unknown";
      await waitForLease(stage, client, reply);
    },
  },
  deploy: { weights: { unknown: 1.2, paused: 3, waiting: 3, failed: 2, idle: 0.5 }, isOptional: true, take: deploy },
  fork: { weights: { idle: 2, failed: 1, paused: 1, waiting: 0.7, unknown: 0.3 }, isOptional: true, take: fork },
  delete: {
    weights: { idle: 0.5, failed: 0.2, paused: 0.1, unknown: 0.03 },
    isOptional: true,
    only: "agents",
    take: deleteSession,
  },
  "lose records": { weights: { idle: 0.3 }, isOptional: true, only: "agents", take: loseRecords },
  worker: {
    weights: { waiting: 12, unknown: 12, paused: 2, stuck: 2, idle: 1, unconfirmed: 1 },
    only: "workflows",
    take: work,
  },
  "time passes": { weights: { waiting: 7, paused: 1.5, unknown: 0.5 }, only: "workflows", take: passTime },
  lull: { weights: { waiting: 3, paused: 2, unknown: 0.3 }, only: "workflows", take: lull },
  "awaited event": { weights: { waiting: 6, paused: 1, unknown: 1 }, only: "workflows", take: sendAwaited },
  "early event": {
    weights: { waiting: 1.5, paused: 1, unknown: 1, unconfirmed: 1, failed: 0.5, idle: 0.3 },
    isOptional: true,
    only: "workflows",
    take: sendAny,
  },
  "event near a deadline": { weights: { waiting: 5, paused: 0.5 }, only: "workflows", take: sendNearDeadline },
  "duplicate event": { weights: { waiting: 2, paused: 0.5, unknown: 0.5 }, only: "workflows", take: sendAgain },
  "breaking deploy": {
    weights: { waiting: 1.2, paused: 1, unknown: 0.3, failed: 0.5 },
    isOptional: true,
    only: "workflows",
    take: deployBreaking,
  },
  "deploy during an undo": {
    weights: { unknown: 4, paused: 4 },
    isOptional: true,
    only: "workflows",
    take: deployMending,
  },
  // The duplicate takes the event out of the inbox and runs nothing, so only the session's row can say that it is due.
  "event, duplicate request and lull": {
    weights: { waiting: 2, paused: 0.3 },
    only: "workflows",
    async take(stage, session) {
      const request = session.requests.at(-1);
      await sendAwaited(stage, session);
      if (request) await drive(stage, session, requestOperation(session, request));
      await lull(stage);
    },
  },
  "roll back": { weights: { stuck: 6 }, only: "workflows", take: rollBack },
} satisfies Record<string, Action>;

/** Has simulated people answer some pending calls, and sends what they say. */
export async function decide(
  stage: Stage,
  session: Session,
  calls: Session["pending"],
  habitFor: typeof pickHabit,
  rival?: Rival,
): Promise<void> {
  const decisions: Record<string, Answer> = {};
  const mayThrow: string[] = [];
  for (const pending of calls) {
    const habit = habitFor(stage, pending);
    const given = answer(stage, session, pending, habit);
    if (given) decisions[pending.id] = given;
    if (habit === "edit with a misspelt key") mayThrow.push("invalid_decision");
  }
  if (calls.length > 0 && Object.keys(decisions).length === 0) return;
  const sent = { operation: { ...resumeOperation(session), decisions, mayThrow }, isAcknowledged: false };
  if (calls.length > 0) session.decisions.push(sent);
  const { status } = await drive(stage, session, sent.operation, rival);
  sent.isAcknowledged = !rival && status !== "threw" && status !== "crashed";
}

function newRequest(stage: Stage, session: Session, supersede: boolean, rival?: Rival): Promise<unknown> | false {
  const { sessions, world } = stage;
  const { program } = stage.code;
  // A child's session is not the client's to use.
  if (session.root !== sessions[0]?.root) return false;
  // A scripted model whose context has been compacted would not know what it had already done of a job.
  const isRepeatable = !program.agents.some(({ compacts }) => compacts);
  const given = sessions.flatMap(({ requests }) => requests.map(({ job }) => job));
  const job = world.dice.pick(program.jobs.filter(({ name }) => isRepeatable || !given.includes(name)));
  if (!job || given.length >= MAX_REQUESTS) return false;
  const kind = "steps" in job ? "plan" : "workflow" in job ? "workflow" : "prompt";
  const request = { id: `r${++stage.serial}`, job: job.name, kind, supersede } as const;
  session.requests.push(request);
  session.standing = "unconfirmed";
  return drive(stage, session, requestOperation(session, request), rival);
}
