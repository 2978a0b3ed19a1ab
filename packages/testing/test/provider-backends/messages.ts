import assert from "node:assert/strict";
import type { ScenarioPart } from "@nonoka/testing";
import { assertUnique, halves, type Protocol, type Reply } from "./harness.js";
import type { Wire } from "./loopback.js";

const STOP_REASONS = { stop: "end_turn", tool_calls: "tool_use", length: "max_tokens", refusal: "refusal" };

/** The protocol always has a usage object, so a server that has not counted sends zeros. */
const usageOf = ({ usage = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0 } }: Reply) => ({
  input_tokens: usage.inputTokens - usage.cacheReadTokens,
  cache_read_input_tokens: usage.cacheReadTokens,
  output_tokens: usage.outputTokens,
});

function blockOf(part: ScenarioPart) {
  if (part.type === "text") return part;
  if (part.type === "reasoning") return { type: "thinking", thinking: part.text, signature: part.signature };
  return { type: "tool_use", id: part.id, name: part.name, input: JSON.parse(part.arguments || "{}") };
}

function piecesOf(part: ScenarioPart): object[] {
  if (part.type === "text") {
    return [{ type: "text", text: "" }, ...halves(part.text).map((text) => ({ type: "text_delta", text }))];
  }
  if (part.type === "tool_call") {
    const deltas = halves(part.arguments).map((partial_json) => ({ type: "input_json_delta", partial_json }));
    return [blockOf({ ...part, arguments: "" }), ...deltas];
  }
  return [
    { type: "thinking", thinking: "", signature: "" },
    ...halves(part.text).map((thinking) => ({ type: "thinking_delta", thinking })),
    { type: "signature_delta", signature: part.signature },
  ];
}

function checkBlock(block: Wire) {
  if (block.type === "text") assert.ok(block.text.trim(), "text must not be blank");
  if (block.type === "thinking") assert.ok(block.signature, "thinking needs its signature");
  if (block.type === "tool_use") assert.ok(/^[\w-]+$/.test(block.id) && block.input.constructor === Object);
  if (block.is_error) assert.ok(block.content?.length, "an error needs content");
  if (Array.isArray(block.content)) block.content.forEach(checkBlock);
}

export const messages: Protocol = {
  check(body) {
    const turns: Wire[] = body.messages;
    const callIds = (turn: Wire) =>
      turn?.content.flatMap((block: Wire) => (block.type === "tool_use" ? block.id : [])) ?? [];
    assert.ok(body.max_tokens > 0, "max_tokens is required");
    assert.ok(JSON.stringify(body).split('"cache_control"').length <= 5, "at most four cache marks");
    assert.equal(turns.at(-1).role, "user");
    for (const [at, turn] of turns.entries()) {
      assert.equal(turn.role, at % 2 ? "assistant" : "user");
      assert.ok(turn.content.length > 0 && turn.content.at(-1).type !== "thinking", "a turn needs content");
      turn.content.forEach(checkBlock);
      const awaited = callIds(turns[at - 1]);
      const leading = turn.content.slice(0, awaited.length).map((block: Wire) => block.tool_use_id);
      assert.deepEqual(leading, awaited, "results must come first in the next message");
    }
    assertUnique(turns.flatMap(callIds));
  },
  rejection(kind, key) {
    const [status, type, message] = (
      {
        invalid_request: [400, "invalid_request_error", "No such field."],
        context_overflow: [400, "invalid_request_error", "prompt is too long: 9 tokens > 8 maximum"],
        auth: [401, "authentication_error", `${key} is not a key.`],
        quota: [400, "invalid_request_error", "Your credit balance is too low."],
        rate_limit: [429, "rate_limit_error", "Slow down."],
        server: [529, "overloaded_error", "Overloaded."],
      } as const
    )[kind];
    return [status, { type: "error", error: { type, message } }];
  },
  whole: (reply) => ({
    type: "message",
    content: reply.content.map(blockOf),
    stop_reason: STOP_REASONS[reply.finish],
    usage: usageOf(reply),
  }),
  content: (reply) => [
    { type: "message_start", message: { usage: { ...usageOf(reply), output_tokens: reply.usage ? 1 : 0 } } },
    ...reply.content.flatMap((part, index) => {
      const [content_block, ...deltas] = piecesOf(part);
      return [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        ...(reply.finish === "length" ? [] : [{ type: "content_block_stop", index }]),
      ];
    }),
  ],
  ending: (reply) => [
    { type: "message_delta", delta: { stop_reason: STOP_REASONS[reply.finish] }, usage: usageOf(reply) },
    { type: "message_stop" },
  ],
  overloaded: { type: "error", error: { type: "overloaded_error", message: "Overloaded." } },
};
