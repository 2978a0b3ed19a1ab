import assert from "node:assert/strict";
import { type Message, ModelError, type ModelReply, type ModelRequest } from "@nonoka/core";
import { toolCallsOf } from "@nonoka/core/provider";
import type { ProviderScenario, ScenarioPart } from "./provider-harness.js";

export const API_KEY = "sk-conformance-4f9d2c7be1a04855";

/** A provider in front of its backend, as a case uses it. */
export interface Subject {
  ask(overrides?: Partial<ModelRequest>): Promise<ModelReply>;
  requests(): readonly string[];
}

export interface ProviderCheck {
  name: string;
  scenario: ProviderScenario;
  /** Run it only this way. By default it runs both ways. */
  only?: "streamed" | "unstreamed" | undefined;
  idleTimeoutMs?: number;
  run(subject: Subject): Promise<void>;
}

export const QUESTION: Message = { role: "user", content: "Where is order 7?" };
export const TOOLS: ModelRequest["tools"] = [
  {
    name: "find_order",
    description: "Looks an order up.",
    inputSchema: { type: "object", properties: { id: { type: "string" } }, required: ["id"] },
  },
  { name: "list_orders", description: "Lists every order.", inputSchema: { type: "object" } },
];

export const TEXT = { type: "text", text: "It left Zürich on Monday 📦" } satisfies ScenarioPart;
export const CALL = {
  type: "tool_call",
  id: "call_a",
  name: "find_order",
  arguments: '{"id":"7"}',
} satisfies ScenarioPart;
export const USAGE = { inputTokens: 120, outputTokens: 34, cacheReadTokens: 100 };
export const ANSWER = { type: "reply", content: [TEXT], finish: "stop", usage: USAGE } satisfies ProviderScenario;

/** A reply as a session stores it and loads it again, followed by a result for each call. */
export function stored({ content, opaque }: ModelReply): Message[] {
  const parts = content.map((part, at) => (part.type === "tool_call" ? { ...part, id: `c1_${at}` } : part));
  const message: Message = { role: "assistant", model: "any/model", content: parts, opaque };
  const results = toolCallsOf(message).map(
    ({ id, wireId, name }): Message => ({ role: "tool", callId: id, wireId, name, content: `Result of ${name}` }),
  );
  return JSON.parse(JSON.stringify([message, ...results]));
}

export async function failureOf(reply: Promise<ModelReply>): Promise<ModelError> {
  const error = await reply.then(
    () => assert.fail("generate() gave a reply where it had to fail"),
    (thrown: unknown) => thrown,
  );
  assert.ok(error instanceof ModelError, `generate() threw something other than a ModelError: ${error}`);
  return error;
}

export function assertSent({ requests }: Subject, ...inOrder: string[]): void {
  const body = requests().at(-1) ?? "";
  let from = 0;
  for (const text of inOrder) {
    from = body.indexOf(text, from) + 1;
    assert.ok(from > 0, `The request lacks "${text}", or has it out of order: ${body}`);
  }
}
