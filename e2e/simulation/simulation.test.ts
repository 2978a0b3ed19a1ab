import { beforeAll, describe, expect, it } from "vitest";
import { ACTIONS } from "./driver/actions.js";
import { RIVALS } from "./driver/driver.js";
import { HABITS } from "./driver/people.js";
import { CHECKS, violationsOf } from "./oracle/oracle.js";
import { CHANGES } from "./program/changes.js";
import { GATES, POINTS, SAFETIES } from "./program/program.js";
import { describeHistory, describePlayed } from "./report.js";
import { type Options, type Played, simulate } from "./simulate.js";
import { Tally } from "./tally.js";
import { FAULTS } from "./world/faults.js";

const KINDS = {
  program: [
    ...SAFETIES.map((safety) => `${safety} tool`),
    ...GATES.map((gate) => `tool gated by a ${gate}`),
    ...POINTS.map((point) => `extension calls at ${point}`),
    ...[1, 2, 3].map((depth) => `callTool ${depth} deep`),
    "exclusive tool",
    "class tool",
    "parallel branches",
    "plan",
    "root's model turn",
    "sub-agent's model turn",
    "sub-agent called by code",
    "model asks again",
    "model misspells a key",
    "compaction",
  ],
  fault: [
    ...Object.values(FAULTS).flatMap(({ crashes, errors }) => [...crashes, ...errors]),
    "holder known to be dead",
    "holder's lease left to expire",
  ],
  action: [...Object.keys(ACTIONS), ...RIVALS],
  change: Object.keys(CHANGES),
  answer: Object.values(HABITS).flatMap(Object.keys),
  outcome: [
    "completed",
    "cancelled",
    "failed for good",
    ...Object.keys(HABITS).map((kind) => `paused: ${kind}`),
    ...["crash_loop", "error", "model_error", "refused", "step_failed"].map((reason) => `failed: ${reason}`),
    ...["done", "not_done", "unknown"].map((outcome) => `recover says ${outcome}`),
    ...["invalid_decision", "session_busy", "session_deleted", "store_corrupt", "store_unavailable"].map(
      (code) => `threw ${code}`,
    ),
  ],
};

async function take(count: number, options: Options): Promise<Played[]> {
  const played: Played[] = [];
  for await (const each of simulate(options)) if (played.push(each) === count) break;
  return played;
}

const tally = new Tally();
let played: Played[] = [];
beforeAll(async () => {
  played = await take(250, { seed: 1, tally });
});

describe("generated programs among generated faults", () => {
  it("break no guarantee", () => {
    const failure = played.find(({ violations }) => violations.length > 0);
    if (failure) expect.fail(describePlayed(failure));
    expect(played.reduce((sum, { crashes }) => sum + crashes, 0)).toBeGreaterThan(3000);
  });

  it.each(Object.entries(KINDS))("include every kind of %s", (group, kinds) => {
    expect(kinds.filter((kind) => !tally.groups[group].has(kind))).toEqual([]);
  });

  it("are the same for the same seed, whatever was played before", async () => {
    const texts = (histories: Played[]) => histories.map(({ history }) => describeHistory(history).join("\n"));
    const again = texts(await take(15, { seed: 1, from: 101 }));
    expect(again).toEqual(texts(played.slice(100, 115)));
    const others = texts(await take(5, { seed: 2, from: 101 }));
    expect(others.filter((text) => again.includes(text))).toEqual([]);
  });
});

describe("the oracle", () => {
  it("catches a tool that only claims to be idempotent, and says how to see it again", async () => {
    const alter = ({ tools }) => {
      for (const tool of tools) tool.lies = true;
    };
    const failure = (await take(40, { seed: 1, alter })).find(({ violations }) => violations.length > 0);
    const report = describePlayed(failure);
    expect(report).toMatch(/EFFECT receipt-\d+.*\n\nVIOLATION of noSecondEffect/);
    expect(report).toContain(`simulate --seed 1 --history ${failure.number}`);
  });

  const isEffect = ({ type }) => type === "effect";
  const isGated = (event) => isEffect(event) && event.effect.approvers.length > 0;
  const isAttempt = ({ type, attempt }) => type === "attemptBegan" && attempt.limits;
  const hasReplied = (status) => (event) => event.reply?.status === status;
  const isCancelling = ({ reply, operation }) => reply?.value === "cancelling" && operation.run;
  const showsResult = ({ type, messages }) => type === "modelAsked" && messages.at(-1).role === "tool";
  const withEffect = (event, changes) => ({ ...event, effect: { ...event.effect, ...changes } });
  const withAttempt = (event, changes) => ({ ...event, attempt: { ...event.attempt, ...changes } });
  const withReply = (event, reply) => ({ ...event, reply });
  const withLimits = (event, changes) => withAttempt(event, { limits: { ...event.attempt.limits, ...changes } });
  const lateAttempt = ({ at, operation: { session } }) => ({
    type: "attemptBegan",
    at: at + 1000,
    attempt: { session, args: { ref: "late" }, key: "late", limits: {} },
  });

  /** What the oracle must say, the event of a sound history to spoil, and the events to put in its place. */
  const SPOILERS = {
    noSecondEffect: [["nobody asked for that", isEffect, (event) => [event, event]]],
    oneKeyOneCall: [["has the idempotency key of", isAttempt, (e) => [e, withAttempt(e, { args: { ref: "other" } })]]],
    approvedValues: [
      ["and had none", isGated, (event) => [withEffect(event, { callId: "other" })]],
      ["other values", isGated, (event) => [withEffect(event, { args: { ...event.effect.args, currency: "NOK" } })]],
    ],
    noDroppedKey: [["misspelt", isEffect, (event) => [withEffect(event, { args: { ref: "other", cents: 13 } })]]],
    repliesHold: [
      ["had already ended", hasReplied("completed"), (event) => [event, withReply(event, { status: "cancelled" })]],
      ["was deleted", hasReplied("completed"), (e) => [{ type: "deleted", session: e.operation.session }, e]],
      ["is stored 0 times", ({ prompts }) => prompts?.length > 0, (event) => [{ ...event, prompts: [] }]],
      [
        "though it has been decided",
        hasReplied("paused"),
        (event) => [{ ...event, operation: { ...event.operation, decisions: { [event.reply.pending[0].id]: {} } } }],
      ],
    ],
    resultsHold: [
      ["not its own", ({ type }) => type === "received", (event) => [{ ...event, result: "receipt-999" }]],
      [
        "and is now",
        showsResult,
        (event) => [event, { ...event, messages: event.messages.map((each) => ({ ...each, isError: !each.isError })) }],
      ],
    ],
    endingsHold: [
      ["started after its run", hasReplied("completed"), (event) => [event, lateAttempt(event)]],
      ["started after its run", isCancelling, (event) => [event, lateAttempt(event)]],
      [
        "had compensated",
        (event) => isEffect(event) && event.effect.args.ref.includes("compensation"),
        (event) => [event, withEffect(event, { args: { ref: "shipping" } })],
      ],
    ],
    validConversation: [
      ["has no result", showsResult, (event) => [{ ...event, messages: event.messages.slice(0, -1) }]],
      ["out of place", showsResult, (event) => [{ ...event, messages: [...event.messages, event.messages.at(-1)] }]],
    ],
    runsEnd: [
      ["never returned", hasReplied("completed"), (event) => [withReply(event, { status: "hung" })]],
      ["nothing pending", hasReplied("paused"), (event) => [withReply(event, { status: "paused", pending: [] })]],
      ["threw undefined", hasReplied("completed"), (event) => [withReply(event, { status: "threw" })]],
      ["internal error", hasReplied("failed"), (e) => [withReply(e, { ...e.reply, message: "x is not a function" })]],
      ["everything has been answered", ({ type }) => type === "audited", (event) => [{ ...event, status: "paused" }]],
    ],
    limitsHold: [
      ["is exclusive", isAttempt, (event) => [event, withLimits(event, { isExclusive: true })]],
      ["over a maxConcurrency", isAttempt, (event) => [event, withLimits(event, { maxConcurrency: 1 })]],
    ],
  };

  // A check that has no spoiler fails here.
  const cases = Object.keys(CHECKS).flatMap((check) => SPOILERS[check].map((spoiler) => [check, ...spoiler]));
  it.each(cases)('has a %s that can say "%s"', (check, message, isTarget, spoil) => {
    const { history } = played.find(({ history, violations }) => violations.length === 0 && history.some(isTarget));
    const index = history.findIndex(isTarget);
    const spoilt = history.toSpliced(index, 1, ...spoil(history[index]));
    expect(violationsOf(spoilt)).toContainEqual(
      expect.objectContaining({ check, message: expect.stringContaining(message) }),
    );
  });
});
