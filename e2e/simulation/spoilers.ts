// For the oracle's own test: short histories of messages and decisions, each of which breaks one rule.
import { signatureOf } from "./events.js";

const session = "spoilt";

function call(operation: object, reply: object): object[] {
  const event = { at: 0, process: 0, operation: { session, ...operation } };
  return [
    { ...event, type: "sent" },
    { ...event, type: "replied", reply },
  ];
}

function sends(id: string, when = "next_turn", value = "stored", to = session): object[] {
  return call({ method: "send", session: to, note: { id, when } }, { status: "returned", value });
}

function prompts(id: string, replaces?: string): object[] {
  const request = { id, kind: "prompt", rewindTo: replaces && { id: replaces } };
  return [call({ method: "request", request }, {})[0] as object, { type: "entered", session, run: id }];
}

const user = (id: string) => ({ role: "user", content: `chat for ${id}` });
const result = (content: string, isError = false) => ({ role: "tool", callId: "c1", content, isError });
const reply = (turn: number, name = "ask_user") => ({
  role: "assistant",
  content: [
    { type: "text", text: `#${turn}` },
    { type: "tool_call", id: "c1", name },
  ],
});

function turn(number: number, messages: object[], agent = "root", maxTurns: number | null = null): object {
  return { type: "modelAsked", session, messages, asks: [], turn: { number, agent, maxTurns } };
}

/** Numbers that no played history comes to. */
const [M1, M2, R1, R2, T1, T2] = ["m9001", "m9002", "r9001", "r9002", 9001, 9002] as const;
const question = { id: "q", kind: "question", callId: "c1", args: {} };
const opening = [...prompts(R1), turn(T1, [user(R1)])];
const asked = [...opening, ...call({ method: "resume" }, { status: "paused", pending: [question] })];
const settled = (status: string, pending: object[] = []) => ({
  type: "settled",
  session,
  status,
  pending,
  messages: [],
});
const transferred = [user(R1), reply(T1, "transfer_to_specialist"), result("Done.")];
const pingPong = [0, 1, 2, 3, 4, 5, 6].map((n) => {
  const replies = Array.from({ length: n }, (_, earlier) => reply(T1 + earlier));
  return turn(T1 + n, [user(R1), ...replies], n % 2 === 0 ? "root" : "specialist");
});

function decides(person: string, type: string, answer: object): object[] {
  const pending = { id: "p", callId: "c1", args: { ref: "s" } };
  const operation = { method: "resume", decisions: { p: { type } }, decidedBy: person };
  return [{ type: "decided", at: 0, session, person, pending, answer: { type } }, ...call(operation, answer)];
}

const wins = (person: string, type: string) => decides(person, type, { status: "waiting" });
const throws = (code: string, decided?: object) => ({ status: "threw", code, decided });
const losesTo = (by: string, decision: string) => throws("decision_conflict", { pendingId: "p", decision, by });
const work = { session, callId: "c1", args: { ref: "s" }, key: "s" };
const rejection = `Rejected. ${signatureOf(session, "p", "bob")}`;

export const LOSING_APPROVAL = [
  ...wins("ann", "reject"),
  ...decides("bob", "approve", losesTo("ann", "reject")),
  { type: "effect", effect: { ...work, approvers: [""] } },
];

/** By check: what the oracle must say, and then the events. */
export const CONVERSATION_SPOILERS = {
  messagesInOrder: [
    ["in the conversation twice", sends(M1), turn(T1, [user(M1), user(M1)])],
    ["in the conversation twice", asked, sends(M1), turn(T2, [reply(T1), result(`chat for ${M1}`), user(M1)])],
    ["has overtaken", sends(M1), sends(M2), turn(T1, [user(M2), user(M1)])],
    ["has overtaken", sends(M1, "after_run"), prompts(R1), turn(T1, [user(R1), user(M1)])],
    ["has come to", sends(M1, "next_turn", "stored", "other"), turn(T1, [user(M1)])],
  ],
  messagesArrive: [
    ["has never been sent", sends(M1), sends(M2), turn(T1, [user(M2)])],
    ["has gone from", sends(M1), turn(T1, [user(M1)]), prompts(R1), turn(T2, [user(R1)])],
    ["has gone from", sends(M1), turn(T1, [user(M1)]), sends(M2), prompts(R1, M2), turn(T2, [user(R1)])],
    ["whole turn has passed", prompts(R1), sends(M1), turn(T1, [user(R1)]), turn(T2, [user(R1), reply(T1)])],
    ["has come to rest", sends(M1), settled("cancelled")],
  ],
  messagesLeaveRuns: [
    ["was to wait", opening, sends(M1, "after_run"), turn(T2, [user(R1), user(M1)])],
    ["nobody asked", opening, sends(M1), { type: "written", session, rest: { status: "cancelled" } }],
  ],
  duplicatesTold: [
    ["taken for a duplicate", sends(M1, "next_turn", "duplicate")],
    ["stored a second time", sends(M1), sends(M1)],
  ],
  questionsHold: [
    ["still pending", asked, sends(M1), settled("paused", [question])],
    [
      "asked after it",
      opening,
      sends(M1),
      { type: "modelReplied", turn: T1 },
      turn(T2, [user(R1), reply(T1), result(`chat for ${M1}`)]),
    ],
    ["closed as not asked", asked, sends(M1), turn(T2, [user(R1), reply(T1), result("Not asked", true), user(M1)])],
  ],
  handoffsHold: [
    ["in the place of specialist", opening, turn(T2, transferred)],
    [
      "in the place of specialist",
      opening,
      turn(T2, transferred, "specialist"),
      prompts(R2),
      turn(T2 + 1, transferred),
    ],
    ["in the place of root", opening, turn(T2, [user(R1), reply(T1)], "specialist")],
    ["maxTurns", opening, turn(T2, transferred, "specialist", 1)],
    ["maxHandoffs", prompts(R1), pingPong],
  ],
  rewindsHold: [
    ["has rewound", opening, prompts(R2, R1), turn(T2, [user(R1), user(R2)])],
    ["has rewound", opening, sends(M1), prompts(R2, R1), turn(T2, [user(M1), user(R2)])],
  ],
  oneDecisionStands: [
    ["and now as", wins("ann", "approve"), wins("bob", "approve")],
    ["and now as", decides("bob", "reject", losesTo("ann", "approve")), wins("bob", "reject")],
    ["session was held", decides("ann", "approve", throws("session_busy"))],
    ["was not told", wins("ann", "approve"), decides("bob", "reject", throws("unknown_pending"))],
    ["names none", decides("ann", "approve", throws("decision_conflict"))],
    ["nobody has sent", decides("ann", "approve", losesTo("bob", "reject"))],
    ["with itself", decides("ann", "approve", losesTo("ann", "approve"))],
  ],
  winnerIsCarriedOut: [
    ["runs, though", wins("ann", "reject"), { type: "attemptBegan", attempt: work }],
    ["has succeeded", wins("ann", "reject"), turn(T1, [result("Done.")])],
    ["had lost", wins("ann", "approve"), turn(T1, [result(rejection, true)])],
    [
      "had lost",
      wins("ann", "reject"),
      { type: "caught", process: 0, message: rejection },
      { type: "written", process: 0, session, records: 1 },
    ],
  ],
};
