import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Message, ModelReply, ModelRequest } from "@nonoka/core";
import { onTestFinished } from "vitest";

export type Wire = ReturnType<typeof JSON.parse>;

export interface Received {
  url: string;
  headers: IncomingHttpHeaders;
  raw: string;
  body: Wire;
}

export type Responder = (response: ServerResponse, request: Received) => unknown;

/** A server for the current test. It answers with each responder in turn, and repeats the last. */
export async function loopback(...responders: Responder[]) {
  const requests: Received[] = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => "");
    if (!raw) return;
    const received = { url: request.url ?? "", headers: request.headers, raw, body: JSON.parse(raw) };
    const respond = responders[requests.length] ?? responders.at(-1);
    requests.push(received);
    respond?.(response, received);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  /** Delivers here what was addressed to a vendor, so that its defaults can be tested with no network. */
  const divert: typeof fetch = (url, init) => fetch(baseURL + new URL(String(url)).pathname, init);
  return { baseURL, requests, close, fetch: divert };
}

export const json =
  (body: unknown, status = 200, headers = {}): Responder =>
  (response) =>
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

export const frames = (events: Wire[]) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`).join("");

export const sse =
  (...events: Wire[]): Responder =>
  (response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).end(frames(events));

export const QUESTION: Message = { role: "user", content: "Hello." };
export const STREAMED = { onDelta: () => {} };

export function request(overrides: Partial<ModelRequest> = {}): ModelRequest {
  const signal = new AbortController().signal;
  return { model: "test-model", messages: [QUESTION], tools: [], toolChoice: "auto", signal, ...overrides };
}

export { stored } from "../../src/conformance/provider-fixtures.js";

export const callsOf = ({ content }: ModelReply) =>
  content.flatMap((part) => (part.type === "tool_call" ? [[part.wireId, part.name, part.arguments]] : []));
