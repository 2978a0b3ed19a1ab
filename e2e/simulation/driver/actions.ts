import type { Family } from "../program/generate.js";
import { Client } from "./client.js";
import { decide } from "./decisions.js";
import { deploy, deployBreaking, deployMending, rollBack } from "./deploys.js";
import { sendAndWatch, sendBurst, sendMessageAgain } from "./messages.js";
import { pickHabit } from "./people.js";
import { newRequest, rewind } from "./requests.js";
import type { Rival } from "./rivals.js";
import { cancel, drive, STALE, waitForLease } from "./runs.js";
import { deleteSession, fork, loseRecords } from "./sessions.js";
import { sendAgain, sendAny, sendAwaited, sendNearDeadline } from "./signals.js";
import { requestOperation, resumeOperation, type Session, type Stage, type Standing, talks } from "./stage.js";
import { lull, passTime, work } from "./workers.js";

/** A program's family, and whether it takes messages. */
export type Kind = Family | "talks";

export interface Action {
  /** How likely it is in each standing. It is never taken in one that is not listed. */
  weights: Partial<Record<Standing, number>>;
  /** Some histories go without it, which lets the others get further. */
  isOptional?: true;
  /** It is taken only with programs of one of these kinds. */
  only?: readonly Kind[];
  /** Gives false if there turns out to be nothing to do. */
  take(stage: Stage, session: Session, rival?: Rival): Promise<unknown> | false;
}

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
  "racing answers": {
    weights: { paused: 4 },
    take: (stage, session) =>
      decide(stage, session, session.pending.slice(0, stage.world.dice.between(1, 2)), pickHabit, "decision"),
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
    only: ["agents"],
    take: deleteSession,
  },
  "lose records": {
    weights: { idle: 0.3 },
    isOptional: true,
    only: ["agents"],
    take: (stage, session) => !talks(stage) && loseRecords(stage, session),
  },
  message: {
    weights: { idle: 5, failed: 3, paused: 2.5, waiting: 2, unknown: 2.5, unconfirmed: 1.5 },
    only: ["talks"],
    take: sendAndWatch,
  },
  "several messages": {
    weights: { idle: 2, failed: 1, paused: 1, waiting: 0.5, unknown: 1 },
    only: ["talks"],
    take: sendBurst,
  },
  "duplicate message": {
    weights: { idle: 1, failed: 0.5, paused: 0.7, unknown: 1 },
    only: ["talks"],
    take: sendMessageAgain,
  },
  rewind: {
    weights: { idle: 3, failed: 1.5, paused: 0.7, unknown: 0.4 },
    isOptional: true,
    only: ["talks"],
    take: rewind,
  },
  worker: {
    weights: { waiting: 12, unknown: 12, paused: 2, stuck: 2, idle: 1, unconfirmed: 1 },
    only: ["workflows", "talks"],
    take: work,
  },
  "time passes": { weights: { waiting: 7, paused: 1.5, unknown: 0.5 }, only: ["workflows"], take: passTime },
  lull: {
    weights: { waiting: 3, paused: 2, unknown: 0.3, idle: 0.3, failed: 0.3 },
    only: ["workflows", "talks"],
    take: lull,
  },
  "awaited event": { weights: { waiting: 6, paused: 1, unknown: 1 }, only: ["workflows"], take: sendAwaited },
  "early event": {
    weights: { waiting: 1.5, paused: 1, unknown: 1, unconfirmed: 1, failed: 0.5, idle: 0.3 },
    isOptional: true,
    only: ["workflows"],
    take: sendAny,
  },
  "event near a deadline": { weights: { waiting: 5, paused: 0.5 }, only: ["workflows"], take: sendNearDeadline },
  "duplicate event": { weights: { waiting: 2, paused: 0.5, unknown: 0.5 }, only: ["workflows"], take: sendAgain },
  "breaking deploy": {
    weights: { waiting: 1.2, paused: 1, unknown: 0.3, failed: 0.5 },
    isOptional: true,
    only: ["workflows"],
    take: deployBreaking,
  },
  "deploy during an undo": {
    weights: { unknown: 4, paused: 4 },
    isOptional: true,
    only: ["workflows"],
    take: deployMending,
  },
  // The duplicate takes the event out of the inbox and runs nothing, so only the session's row can say that it is due.
  "event, duplicate request and lull": {
    weights: { waiting: 2, paused: 0.3 },
    only: ["workflows"],
    async take(stage, session) {
      const request = session.requests.at(-1);
      await sendAwaited(stage, session);
      if (request) await drive(stage, session, requestOperation(session, request));
      await lull(stage);
    },
  },
  "roll back": { weights: { stuck: 6 }, only: ["workflows"], take: rollBack },
} satisfies Record<string, Action>;
