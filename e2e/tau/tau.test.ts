import { describe, expect, it } from "vitest";
import { ledgerFault, requestFault } from "./checks.js";
import { playBack } from "./play-back.js";
import { type ChatMessage, type Conversation, writesOf } from "./recordings.js";

const call = (id: string, name: string, args: object, result: string): ChatMessage[] => [
  {
    role: "assistant",
    content: null,
    tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
  },
  { role: "tool", tool_call_id: id, content: result },
];

/** It reuses a call id, repeats a write after an error, has a run of 13 replies, and ends with no reply. */
const conversation: Conversation = {
  id: "oslo",
  system: "You work for an airline.",
  messages: [
    { role: "user", content: "Book me to Oslo." },
    ...call("a", "book_reservation", { to: "OSL" }, "Error: the card was declined"),
    ...call("a", "book_reservation", { to: "OSL" }, '{"reservation": "R1"}'),
    ...Array.from({ length: 10 }, (_, n) => call(`seat${n}`, "get_seat", { n }, n ? "taken" : "")).flat(),
    { role: "assistant", content: "Booked as R1, but there is no window seat." },
    { role: "user", content: "Then I want a voucher." },
    ...call("b", "send_certificate", { amount: 50 }, "Sent."),
  ],
};

it("plays a conversation to its end with each write once, through a kill at every point of each", async () => {
  expect(await playBack([conversation], 1, 1)).toEqual({
    ended: 1,
    requests: 15,
    writes: 3,
    processes: 10,
    kills: { "before effect": 3, "after effect": 3, "after result": 3 },
    settledBy: { recover: 4, person: 2 },
    faults: [],
  });
}, 180_000);

describe("the checks", () => {
  const [declined, booked, sent] = writesOf(conversation).map((write, n) => ({ ...write, idempotencyKey: `key${n}` }));

  it.each([
    ["4 writes happened", [declined, booked, sent, sent]],
    ["is missing", [declined, booked]],
    ["Write 1 should be", [declined, sent, booked]],
    ["one idempotency key", [declined, declined, sent]],
  ])("find in a ledger: %s", (fault, ledger) => {
    expect(ledgerFault(conversation, ledger)).toContain(fault);
  });

  const [prompt, asked, answered, askedAgain, answeredAgain] = conversation.messages;

  it.each([
    ["has no result", [prompt, asked, prompt]],
    ["does not follow its call", [prompt, answered]],
    ["is used twice", [prompt, asked, answered, askedAgain, answeredAgain]],
    ["Message 3 should be", [prompt, asked, { ...answered, content: "Booked." }]],
  ])("find in a request: %s", (fault, messages) => {
    expect(requestFault(conversation, [{ role: "system", content: conversation.system }, ...messages])).toContain(
      fault,
    );
  });
});
