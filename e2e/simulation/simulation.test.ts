import { beforeAll, describe, expect, it } from "vitest";
import { ACTIONS } from "./driver/actions.js";
import { HABITS } from "./driver/people.js";
import { RIVALS, WORKFLOW_RIVALS } from "./driver/rivals.js";
import { MISSPELT_CENTS } from "./events.js";
import { CHECKS, violationsOf } from "./oracle/oracle.js";
import { CHANGES } from "./program/changes.js";
import { GATES, POINTS, SAFETIES } from "./program/program.js";
import { BREAKING_CHANGES, MENDING_CHANGES, SAFE_CHANGES } from "./program/workflow-changes.js";
import { describeHistory, describePlayed } from "./report.js";
import { type Options, type Played, simulate } from "./simulate.js";
import { CONVERSATION_SPOILERS, LOSING_APPROVAL } from "./spoilers.js";
import { Tally } from "./tally.js";
import { FAULTS } from "./world/faults.js";
import { MOMENTS } from "./world/process.js";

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
    ...["root", "inline", "started"].map((role) => `${role} workflow`),
    "sub-agent of a workflow",
    "map in a map",
    "item waits for its own event",
    "undo",
    "continueWith",
    "patched is true",
    "patched is false",
    "body kept in memory",
  ],
  statement: ["call", "step", "start", "sleep", "wait", "any", "race", "all", "map", "choice", "try", "throw", "read"],
  fault: [
    ...Object.values(FAULTS).flatMap(({ crashes, errors }) => [...crashes, ...errors]),
    "holder known to be dead",
    "holder's lease left to expire",
  ],
  action: [...Object.keys(ACTIONS), ...RIVALS, ...WORKFLOW_RIVALS, "sender tries again"],
  change: Object.keys({ ...CHANGES, ...SAFE_CHANGES, ...BREAKING_CHANGES, ...MENDING_CHANGES }),
  answer: Object.values(HABITS).flatMap(Object.keys),
  outcome: [
    "completed",
    "cancelled",
    "waiting",
    "failed for good",
    "event taken",
    "event kept for a session to come",
    "duplicate event ignored",
    "wait timed out",
    "pending call expired",
    "threw code_changed",
    ...Object.keys(HABITS).map((kind) => `paused: ${kind}`),
    ...["crash_loop", "error", "model_error", "refused", "step_failed"].map((reason) => `failed: ${reason}`),
    ...["done", "not_done", "unknown"].map((outcome) => `recover says ${outcome}`),
    ...["invalid_decision", "session_busy", "session_deleted", "store_corrupt", "store_unavailable"].map(
      (code) => `threw ${code}`,
    ),
  ],
  conversation: [
    ...MOMENTS.map((moment) => `message ${moment}`),
    ...["yet to come", "running", "interrupted", "paused", "waiting", "completed", "failed", "cancelled"].map(
      (state) => `message to a session that is ${state}`,
    ),
    ...["next_turn", "after_run"].map((when) => `${when} message starts a run`),
    ...["with", "without"].map((word) => `sender tries again ${word} a requestId`),
    "message from the process that has the session",
    "message enters a run under way",
    "message comes before a later prompt",
    "message answers a question",
    "question not asked",
    "duplicate message ignored",
    "sender dies",
    "sender sees to its message in the background",
    "fork of a session with kept messages",
    "handoff to specialist",
    "handoff to root",
    "specialist answers the next prompt",
    "entry agent's rule on a specialist's tool",
    "run stopped by max_handoffs",
    "run stopped by max_turns",
    "rewind to a message",
    "rewind to a prompt",
    "model asks again for a rewound effect",
  ],
  race: [
    ...MOMENTS.map((moment) => `decision ${moment}`),
    "decision for a live agent",
    "decision for a live workflow",
    "decision goes through the inbox",
    "decision recorded, and its run left to others",
    "decision loses to a deadline or a message",
    "decider tries again",
    "winner repeats their decision",
    "loser gave the same answer",
    "loser gave another answer",
    "loser is told of a winner who has had no reply",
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
  played = await take(180, { seed: 1, tally });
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
    const again = texts(await take(10, { seed: 1, from: 101 }));
    expect(again).toEqual(texts(played.slice(100, 110)));
    const others = texts(await take(5, { seed: 2, from: 101 }));
    expect(others.filter((text) => again.includes(text))).toEqual([]);
  });
});

describe("the oracle", () => {
  it("catches a tool that only claims to be idempotent, and says how to see it again", async () => {
    const alter = ({ tools }) => {
      for (const tool of tools) tool.lies = true;
    };
    const failure = (await take(20, { seed: 1, only: "agents", alter })).find(
      ({ violations }) => violations.length > 0,
    );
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

  const withEntry = (event, changes) => ({ ...event, entry: { ...event.entry, ...changes } });
  const noted = (type, pattern) => (event) => event.entry?.type === type && pattern.test(event.entry.value);
  const isResting = ({ type, rest }) => type === "written" && rest?.status === "waiting";

  /** Some rules are about a whole story. These write one, for a workflow of their own. */
  const instance = { session: "spoilt", id: "s", base: "s", isInline: false };
  const begin = { type: "acquired", process: 0, session: "spoilt" };
  const note = (number, entry, at = 0) => ({ type: "noted", at, pass: { number, process: 0, instance }, entry });
  const asks = (pass, ref, more) => note(pass, { type: "asked", ref: `s/${ref}`, ...more });
  const sees = (pass, ref, value, at) => note(pass, { type: "result", ref: `s/${ref}`, value }, at);
  const learns = (pass, value) => note(pass, { type: "value", ref: "s/race", value });
  const throws = (pass) => note(pass, { type: "ended", ref: "s", hasThrown: true });
  const rests = (status) => ({ type: "written", at: 0, process: 0, session: "spoilt", records: 1, rest: { status } });
  const settled = (since) => ({
    type: "settled",
    session: "spoilt",
    since,
    status: "waiting",
    pending: [],
    messages: [],
  });
  const call = (ref) => ({ session: "spoilt", args: { ref: `s/${ref}` }, key: ref, process: 0, approvers: [] });
  const tries = (ref) => ({ type: "attemptBegan", attempt: call(ref) });
  const acts = (ref, cents) => ({ type: "effect", effect: { ...call(ref), args: { ref: `s/${ref}`, cents } } });
  const replied = (operation, reply) => ({
    type: "replied",
    at: 0,
    process: 0,
    operation: { session: "spoilt", ...operation },
    reply,
  });
  const signalled = (id) => replied({ method: "signal", event: { name: "paid", id } }, { status: "returned" });
  const refused = replied({ method: "resume" }, { status: "threw", code: "code_changed" });
  const deployed = { type: "deployed", shape: 99 };
  const paid = { wait: { event: "paid", ms: 100 } };
  const booked = ["a", "b"].flatMap((ref) => [asks(-1, ref, { hasUndo: true }), sees(-1, ref, "ok")]);
  const undoes = (ref) => [asks(-1, `${ref}/undo`), tries(`${ref}/undo`)];
  const story = (...events) => [({ type }) => type === "sent", (event) => [event, begin, ...events]];

  /** What the oracle must say, the event of a sound history to spoil, and the events to put in its place. */
  const SPOILERS = {
    ...Object.fromEntries(
      Object.entries(CONVERSATION_SPOILERS).map(([check, stories]) => [
        check,
        stories.map(([message, ...events]) => [message, ...story(...events.flat())]),
      ]),
    ),
    noSecondEffect: [["nobody asked for that", isEffect, (event) => [event, event]]],
    oneKeyOneCall: [["has the idempotency key of", isAttempt, (e) => [e, withAttempt(e, { args: { ref: "other" } })]]],
    approvedValues: [
      ["and had none", isGated, (event) => [withEffect(event, { callId: "other" })]],
      ["and had none", ...story(...LOSING_APPROVAL)],
      ["other values", isGated, (event) => [withEffect(event, { args: { ...event.effect.args, currency: "NOK" } })]],
    ],
    noDroppedKey: [
      ["misspelt", isEffect, (event) => [withEffect(event, { args: { ref: "other", cents: MISSPELT_CENTS } })]],
    ],
    repliesHold: [
      [
        "had already ended",
        (e) => hasReplied("completed")(e) && e.operation.request,
        (event) => [event, withReply(event, { status: "cancelled" })],
      ],
      ["was deleted", hasReplied("completed"), (e) => [{ type: "deleted", session: e.operation.session }, e]],
      [
        "is stored 0 times",
        ({ type, messages }) => type === "audited" && /for r\d/.test(messages[0]?.content),
        (event) => [{ ...event, messages: [] }],
      ],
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
      [
        "has a conversation in which",
        ({ type, messages }) => type === "audited" && messages.slice(0, -3).some(({ role }) => role === "tool"),
        (event) => [
          {
            ...event,
            messages: event.messages.filter(({ role }) => role !== "tool").concat({ role: "user", content: "" }),
          },
        ],
      ],
      ["out of place", showsResult, (event) => [{ ...event, messages: [...event.messages, event.messages.at(-1)] }]],
    ],
    runsEnd: [
      ["never returned", hasReplied("completed"), (event) => [withReply(event, { status: "hung" })]],
      ["nothing pending", hasReplied("paused"), (event) => [withReply(event, { status: "paused", pending: [] })]],
      ["threw undefined", hasReplied("completed"), (event) => [withReply(event, { status: "threw" })]],
      ["internal error", hasReplied("failed"), (e) => [withReply(e, { ...e.reply, message: "x is not a function" })]],
      ["A worker could not", isResting, (event) => [event, { type: "reported", message: "x is not a function" }]],
      ["everything has been answered", ({ type }) => type === "audited", (event) => [{ ...event, status: "paused" }]],
    ],
    limitsHold: [
      ["is exclusive", isAttempt, (event) => [event, withLimits(event, { isExclusive: true })]],
      ["over a maxConcurrency", isAttempt, (event) => [event, withLimits(event, { maxConcurrency: 1 })]],
    ],
    noLostWakeUp: [
      ["No worker has taken", ...story({ ...settled(0), status: "running" })],
      ["after it expired", ...story({ ...settled(0), pending: [{ args: {}, expiresAt: 0 }] })],
      ["past its deadline", ...story(asks(-1, "a", paid), rests("waiting"), settled(100))],
      ["has been acknowledged", ...story(asks(-1, "a", paid), rests("waiting"), signalled("x"), settled(1))],
    ],
    eventsHold: [
      ["ms early", noted("result", /^time$/), (event) => [{ ...event, at: -1 }]],
      ["which is not a", noted("result", /^e\d/), (event) => [withEntry(event, { value: "unsent" })]],
      [
        "already been taken",
        ...story(
          signalled("x"),
          asks(-1, "a", paid),
          sees(-1, "a", "x"),
          rests("waiting"),
          asks(-1, "b", paid),
          sees(-1, "b", "x"),
        ),
      ],
      ["has overtaken", ...story(signalled("x"), signalled("y"), asks(-1, "a", paid), sees(-1, "a", "y"))],
      ["had come in time", ...story(asks(-1, "a", paid), signalled("x"), sees(-1, "a", "time", 500))],
    ],
    sameBranch: [
      ["and is now", ...story(learns(-1, "0"), asks(-1, "a"), acts("a"), begin, learns(-2, "1"))],
      [
        "now comes before",
        ...story(sees(-1, "a", "ok"), sees(-1, "b", "ok"), rests("waiting"), begin, sees(-2, "b", "ok")),
      ],
    ],
    undosHold: [
      ["had begun to undo", ...story(...booked, throws(-1), ...undoes("b"), tries("c"))],
      ["had begun to undo", ...story(...booked, rests("waiting"), throws(-1), ...undoes("b"), deployed, acts("c"))],
      ["which is newer", ...story(...booked, throws(-1), ...undoes("a"))],
      ["was never undone", ...story(...booked, throws(-1), ...undoes("b"), rests("failed"))],
      ["though it has failed", ...story(sees(-1, "a", "failed"), throws(-1), ...undoes("a"))],
      ["has completed after", ...story(...booked, throws(-1), ...undoes("b"), rests("completed"))],
      [
        "can be resumed",
        ...story(...booked, throws(-1), ...undoes("b"), replied({ run: "s" }, { status: "failed", message: "" })),
      ],
    ],
    codeChangesHold: [
      ["No deploy broke", ...story(rests("waiting"), begin, refused)],
      ["written to its journal", ...story(rests("waiting"), deployed, begin, rests("waiting"), refused)],
      ["had an effect", ...story(rests("waiting"), deployed, begin, tries("a"), acts("a"), refused)],
      [
        "had already succeeded",
        ...story(asks(-1, "a"), acts("a", 1), sees(-1, "a", "ok"), rests("waiting"), acts("a", 2)),
      ],
    ],
    announcementsMade: [
      ["Nobody has been told", ...story({ ...settled(Infinity), announces: true, pending: [{ id: "a", args: {} }] })],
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
