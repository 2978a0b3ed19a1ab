import assert from "node:assert/strict";
import { assertUnique, halves, type Protocol, type Reply } from "./harness.js";
import type { Wire } from "./loopback.js";

export const chunk = (delta: object, finish_reason: string | null = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
});

const labelOf = ({ finish }: Reply) => (finish === "refusal" ? "stop" : finish);
const signed = (signature: string) => ({ extra_content: { any_vendor: { signature } } });
const usageOf = ({ usage }: Reply) =>
  usage && {
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: usage.inputTokens + usage.outputTokens,
    prompt_tokens_details: { cached_tokens: usage.cacheReadTokens },
  };

export function assertObjectArguments(written: string) {
  assert.equal(JSON.parse(written).constructor, Object, "arguments must be an object");
}

export const chat: Protocol = {
  check({ messages, tools, tool_choice, stream, stream_options }) {
    assert.ok(tools ? tools.length > 0 : !tool_choice, "tools must not be empty, and tool_choice needs them");
    assert.ok(stream || !stream_options, "stream_options needs stream");
    for (const tool of tools ?? []) assert.ok(tool.function.parameters.properties, "object schema missing properties");
    let awaited: string[] = [];
    for (const [at, message] of messages.entries()) {
      assert.equal(message.tool_call_id, awaited.shift(), "each call must be followed by its result");
      assert.ok(message.content?.length || message.tool_calls?.length, "content is required");
      if (message.role === "tool") assert.equal(typeof message.content, "string");
      else assert.notEqual(message.role, messages[at - 1]?.role, "roles must alternate");
      if (message.tool_calls) awaited = message.tool_calls.map((call: Wire) => call.id);
      for (const call of message.tool_calls ?? []) assertObjectArguments(call.function.arguments);
    }
    assertUnique(messages.flatMap((message: Wire) => message.tool_call_id ?? []));
  },
  rejection(kind, key) {
    const [status, code, message] = (
      {
        invalid_request: [400, "unknown_parameter", "No such parameter."],
        context_overflow: [400, "context_length_exceeded", "Too much."],
        auth: [401, "invalid_api_key", `${key} is not a key.`],
        quota: [429, "insufficient_quota", "Top up."],
        rate_limit: [429, "rate_limit_exceeded", "Slow down."],
        server: [503, null, "Try later."],
      } as const
    )[kind];
    return [status, { error: { code, message } }];
  },
  whole(reply) {
    const message: Wire = { role: "assistant", content: null, refusal: reply.finish === "refusal" ? "No." : null };
    for (const part of reply.content) {
      if (part.type === "text") message.content = part.text;
      else if (part.type === "reasoning")
        Object.assign(message, { reasoning_content: part.text }, signed(part.signature));
      else {
        const call = { id: part.id, type: "function", function: { name: part.name, arguments: part.arguments } };
        message.tool_calls = [...(message.tool_calls ?? []), call];
      }
    }
    return { choices: [{ index: 0, message, finish_reason: labelOf(reply) }], usage: usageOf(reply) };
  },
  content: ({ content }) =>
    content.flatMap((part, index) => {
      if (part.type === "text") return halves(part.text).map((text) => chunk({ content: text }));
      if (part.type === "reasoning") {
        return [...halves(part.text).map((text) => chunk({ reasoning_content: text })), chunk(signed(part.signature))];
      }
      return [
        chunk({ tool_calls: [{ index, id: part.id, type: "function", function: { name: part.name } }] }),
        ...halves(part.arguments).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ];
    }),
  ending: (reply) => [
    chunk(reply.finish === "refusal" ? { refusal: "No." } : {}, labelOf(reply)),
    { choices: [], usage: usageOf(reply) },
  ],
  overloaded: { error: { type: "server_error", message: "Overloaded." } },
};
