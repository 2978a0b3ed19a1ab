import assert from "node:assert/strict";
import { type ModelDelta, type ModelReply, textOf } from "@nonoka/core";
import { ANSWER, assertSent, CALL, type ProviderCheck, QUESTION, stored, TEXT, USAGE } from "./provider-fixtures.js";

const REASONING = { type: "reasoning", text: "I should look it up.", signature: "c2lnbmVkLXRob3VnaHQ=" } as const;

function callsOf({ content }: ModelReply): unknown[] {
  return content
    .filter((part) => part.type === "tool_call")
    .map((call) => [call.wireId, call.name, JSON.parse(call.arguments)]);
}

export const replyChecks: ProviderCheck[] = [
  {
    name: "returns text",
    scenario: ANSWER,
    async run({ ask }) {
      const reply = await ask();
      assert.deepEqual([textOf(reply), reply.finish], [TEXT.text, "stop"]);
    },
  },
  {
    name: "reports deltas that add up to the reply",
    only: "streamed",
    scenario: { ...ANSWER, content: [REASONING, TEXT] },
    async run({ ask }) {
      const seen = { text: "", reasoning: "" };
      const onDelta = ({ type, text }: ModelDelta): void => {
        seen[type] += text;
      };
      await ask({ onDelta });
      assert.deepEqual(seen, { text: TEXT.text, reasoning: REASONING.text });
    },
  },
  {
    name: "counts cached input once, as part of the input",
    scenario: ANSWER,
    async run({ ask }) {
      const { inputTokens, outputTokens, cacheReadTokens } = (await ask()).usage ?? {};
      assert.deepEqual({ inputTokens, outputTokens, cacheReadTokens }, USAGE);
    },
  },
  {
    name: "leaves unreported usage unknown",
    scenario: { ...ANSWER, usage: undefined },
    run: async ({ ask }) => assert.equal((await ask()).usage, undefined),
  },
  {
    name: "keeps parallel calls apart, and gives {} to one without arguments",
    scenario: {
      ...ANSWER,
      content: [TEXT, CALL, { ...CALL, id: "call_b" }, { ...CALL, id: "call_c", name: "list_orders", arguments: "" }],
      finish: "tool_calls",
    },
    async run({ ask }) {
      const reply = await ask();
      assert.deepEqual([textOf(reply), reply.finish], [TEXT.text, "tool_calls"]);
      assert.deepEqual(callsOf(reply), [
        ["call_a", "find_order", { id: "7" }],
        ["call_b", "find_order", { id: "7" }],
        ["call_c", "list_orders", {}],
      ]);
    },
  },
  {
    name: "says when the limit cut a reply off",
    scenario: { ...ANSWER, finish: "length" },
    async run({ ask }) {
      const reply = await ask();
      assert.deepEqual([textOf(reply), reply.finish], [TEXT.text, "length"]);
    },
  },
  {
    name: "does not repair a call that was cut off",
    only: "streamed",
    scenario: { ...ANSWER, content: [{ ...CALL, arguments: '{"id":"7' }], finish: "length" },
    async run({ ask }) {
      const reply = await ask();
      const written = reply.content.flatMap((part) => (part.type === "tool_call" ? part.arguments : []));
      assert.deepEqual([written, reply.finish], [['{"id":"7'], "length"]);
    },
  },
  {
    name: "reports a refusal, and not as text",
    scenario: { ...ANSWER, content: [], finish: "refusal" },
    async run({ ask }) {
      const reply = await ask();
      assert.deepEqual([textOf(reply), reply.finish], ["", "refusal"]);
    },
  },
  {
    name: "sends signed reasoning back after it has been stored",
    scenario: { ...ANSWER, content: [REASONING, CALL], finish: "tool_calls" },
    async run(subject) {
      const reply = await subject.ask();
      assert.deepEqual(
        [reply.content.find((part) => part.type === "reasoning")?.text, textOf(reply)],
        [REASONING.text, ""],
      );
      await subject.ask({ messages: [QUESTION, ...stored(reply)] });
      assertSent(subject, REASONING.signature, "Result of find_order");
    },
  },
];
