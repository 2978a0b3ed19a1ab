import assert from "node:assert/strict";
import { assertObjectArguments, chat } from "./chat.js";
import { assertUnique, halves, type Protocol, type Reply } from "./harness.js";
import type { Wire } from "./loopback.js";

function itemsOf({ content, finish }: Reply): Wire[] {
  const message = (id: string, part: object) => ({ type: "message", id, role: "assistant", content: [part] });
  if (finish === "refusal") return [message("msg_0", { type: "refusal", refusal: "No." })];
  return content.map((part, at) => {
    if (part.type === "text") return message(`msg_${at}`, { type: "output_text", text: part.text });
    if (part.type === "tool_call") {
      return { type: "function_call", id: `fc_${at}`, call_id: part.id, name: part.name, arguments: part.arguments };
    }
    const summary = [{ type: "summary_text", text: part.text }];
    return { type: "reasoning", id: `rs_${at}`, summary, encrypted_content: part.signature };
  });
}

function whole(reply: Reply) {
  const { usage, finish } = reply;
  return {
    object: "response",
    status: finish === "length" ? "incomplete" : "completed",
    incomplete_details: finish === "length" ? { reason: "max_output_tokens" } : null,
    output: itemsOf(reply),
    usage: usage && {
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      input_tokens_details: { cached_tokens: usage.cacheReadTokens },
    },
  };
}

const DELTAS = {
  text: "response.output_text.delta",
  reasoning: "response.reasoning_summary_text.delta",
  tool_call: "response.function_call_arguments.delta",
};

export const responses: Protocol = {
  check({ input, tools = [] }) {
    for (const tool of tools) assert.ok(tool.parameters.properties, "object schema missing properties");
    const idsOf = (type: string) => input.flatMap((item: Wire) => (item.type === type ? item.call_id : []));
    assert.deepEqual(idsOf("function_call"), idsOf("function_call_output"));
    assertUnique(idsOf("function_call"));
    for (const [at, item] of input.entries()) {
      if (item.type === "function_call") assertObjectArguments(item.arguments);
      if (item.type === "message") assert.ok(item.content.length > 0, "content is required");
      if (item.type !== "reasoning") continue;
      assert.ok(item.encrypted_content, "items are not kept when store is false");
      assert.ok(input[at + 1]?.id, "reasoning was given without its following item");
    }
  },
  rejection: chat.rejection,
  whole,
  content: (reply) =>
    reply.content.flatMap((part, at) => [
      ...halves(part.type === "tool_call" ? part.arguments : part.text).map((delta) => ({
        type: DELTAS[part.type],
        delta,
      })),
      { type: "response.output_item.done", item: itemsOf(reply)[at] },
    ]),
  ending: (reply) => [{ type: `response.${whole(reply).status}`, response: whole(reply) }],
  overloaded: { type: "error", code: "server_error", message: "Overloaded." },
};
