import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export type Answer =
  | { status: number; message: string }
  | { text: string; isWhole?: boolean; outputTokens?: number; finish?: string }
  | { call: string; args: object; outputTokens?: number }
  | "hang";

/** What a model that can do everything would say to each probe of `check --live`. */
export function capable({ messages, tools }): Answer {
  const last = messages.at(-1);
  const asked = JSON.stringify(messages);
  if (last.role === "tool") return { text: `It is ${/\d{6}/.exec(last.content)?.[0] ?? "unknown"}.` };
  if (tools) return { call: tools[0].function.name, args: { box: asked.includes("large") ? "large" : "small" } };
  if (asked.includes("data:image/png;base64,")) return { text: "Yellow and green" };
  if (asked.includes("Ada")) return { text: '{"name":"Ada","age":36}' };
  return { text: Array.from({ length: 30 }, (_, index) => index + 1).join(" ") };
}

/** A Chat Completions server on loopback. Where `decide` gives no answer, it is `capable`. */
export async function chatServer(decide: (body, count: number) => Answer | undefined | false = () => undefined) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const answer = decide(body, bodies.push(body)) || capable(body);
    if (answer === "hang") return;
    const sendJson = (status: number, value: object) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    if ("status" in answer) return sendJson(answer.status, { error: { message: answer.message } });

    const usage = { prompt_tokens: 100, completion_tokens: answer.outputTokens ?? 10 };
    if ("text" in answer && answer.isWhole) {
      const message = { role: "assistant", content: answer.text };
      return sendJson(200, { choices: [{ index: 0, message, finish_reason: "stop" }], usage });
    }
    const called = "call" in answer && { name: answer.call, arguments: JSON.stringify(answer.args) };
    const deltas =
      "text" in answer
        ? answer.text.match(/.{1,8}/gs).map((content) => ({ content }))
        : [{ tool_calls: [{ index: 0, id: "call_1", type: "function", function: called }] }];
    const finish = "text" in answer ? (answer.finish ?? "stop") : "tool_calls";
    const chunks = [
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
      { choices: [{ index: 0, delta: {}, finish_reason: finish }], usage },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  async function close() {
    server.closeAllConnections();
    await new Promise((done) => server.close(done));
  }
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, bodies, close };
}
