import { image, type ModelRequest } from "@nonoka/core";
import { expect, it } from "vitest";
import { answering } from "../../../testing/test/provider-backends/harness.js";
import {
  json,
  loopback,
  QUESTION,
  type Responder,
  request,
  STREAMED,
  sse,
  stored,
} from "../../../testing/test/provider-backends/loopback.js";
import { responses } from "../../../testing/test/provider-backends/responses.js";
import { openai } from "../index.js";

const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" };
const call = { type: "function_call", id: "fc_1", call_id: "call_1", name: "look", arguments: "{}" };
const remark = {
  type: "message",
  id: "msg_1",
  role: "assistant",
  status: "completed",
  phase: "commentary",
  content: [{ type: "output_text", text: "Looking.", annotations: [] }],
};

async function replyTo(responder: Responder, overrides?: Partial<ModelRequest>) {
  const { baseURL } = await loopback(responder);
  return openai({ api: "responses", baseURL }).generate(request(overrides));
}

async function sent(overrides: Partial<ModelRequest>) {
  const { baseURL, requests } = await loopback(answering(responses));
  await openai({ api: "responses", baseURL }).generate(request(overrides));
  return requests[0]?.body;
}

async function replayed(...output: object[]) {
  const reply = await replyTo(json({ status: "completed", output }));
  return (await sent({ messages: [QUESTION, ...stored(reply), QUESTION] })).input.slice(1, -1);
}

it("keeps nothing on the server, and stops it from tightening a tool's schema", async () => {
  const body = await sent({ system: "Be brief.", tools: [{ name: "look", description: "Looks.", inputSchema: {} }] });

  expect(body).toMatchObject({ store: false, include: ["reasoning.encrypted_content"], instructions: "Be brief." });
  expect(body.tools).toEqual([
    {
      type: "function",
      name: "look",
      description: "Looks.",
      parameters: { type: "object", properties: {} },
      strict: false,
    },
  ]);
});

it("replays items unchanged and in order, and pairs results by call_id", async () => {
  const result = { type: "function_call_output", call_id: "call_1", output: "Result of look" };

  expect(await replayed(reasoning, remark, call)).toEqual([reasoning, remark, call, result]);
});

it("leaves out reasoning that nothing followed", async () => {
  expect(await replayed(reasoning)).toEqual([]);
});

it("leaves out reasoning that is only an id, and with it the ids linked to it", async () => {
  expect(await replayed({ ...reasoning, encrypted_content: null }, remark)).toEqual([
    { type: "message", role: "assistant", phase: "commentary", content: "Looking." },
  ]);
});

it("takes encrypted reasoning from the item's done event", async () => {
  const other = { ...reasoning, encrypted_content: "other" };
  const stream = sse(
    { type: "response.output_item.added", item: other },
    { type: "response.output_item.done", item: reasoning },
    { type: "response.completed", response: { status: "completed", output: [other, call] } },
  );

  expect((await replyTo(stream, STREAMED)).content).toMatchObject([{ opaque: reasoning }, { wireId: "call_1" }]);
});

it("reports a failed response with what it used", async () => {
  const error = { code: "rate_limit_exceeded", message: "Slow down." };
  const response = { status: "failed", error, usage: { input_tokens: 9, output_tokens: 2 } };

  await expect(replyTo(sse({ type: "response.failed", response }), STREAMED)).rejects.toMatchObject({
    kind: "rate_limit",
    status: undefined,
    usage: { inputTokens: 9, outputTokens: 2 },
  });
});

it("takes a filtered reply for a refusal", async () => {
  const filtered = json({ status: "incomplete", incomplete_details: { reason: "content_filter" }, output: [call] });

  expect((await replyTo(filtered)).finish).toBe("refusal");
});

it("sees a cut-off reply that a compatible server calls completed", async () => {
  const full = json({ status: "completed", output: [call], usage: { input_tokens: 9, output_tokens: 16 } });

  expect((await replyTo(full, { maxTokens: 16 })).finish).toBe("length");
  expect((await replyTo(full, { maxTokens: 17 })).finish).toBe("tool_calls");
});

it("keeps an image inside its result, and marks a failed one", async () => {
  const calls = ["a", "b"].map((id) => ({ type: "tool_call", id, name: "look", arguments: "{}" }) as const);
  const { input } = await sent({
    messages: [
      QUESTION,
      { role: "assistant", model: "a/b", content: calls },
      { role: "tool", callId: "a", name: "look", content: [image({ mediaType: "image/png", data: "AAAA" })] },
      { role: "tool", callId: "b", name: "look", content: "Not found.", isError: true },
    ],
  });

  expect(input.slice(3)).toMatchObject([
    { output: [{ type: "input_image", image_url: "data:image/png;base64,AAAA" }] },
    { output: "Error: Not found." },
  ]);
});
