import assert from "node:assert/strict";
import type { ModelProvider } from "@nonoka/core";
import type { ProviderHarness, ProviderScenario } from "@nonoka/testing";
import { frames, json, loopback, type Responder, sse, type Wire } from "./loopback.js";

export type Reply = Extract<ProviderScenario, { type: "reply" }>;
export type Kind = Extract<ProviderScenario, { type: "rejection" }>["kind"];

/** An imitation of one protocol's server. */
export interface Protocol {
  /** Throws for a request that the vendor is known to refuse. */
  check(body: Wire): void;
  rejection(kind: Kind, key: string): [status: number, body: unknown];
  whole(reply: Reply): unknown;
  content(reply: Reply): Wire[];
  ending(reply: Reply): Wire[];
  overloaded: Wire;
}

export const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

export function assertUnique(ids: string[]) {
  assert.equal(new Set(ids).size, ids.length, "call ids must be unique");
}

export function playing(protocol: Protocol, scenario: ProviderScenario, key = ""): Responder {
  return (response, received) => {
    try {
      protocol.check(received.body);
    } catch (error) {
      return json({ type: "error", error: { type: "refused", message: String(error) } }, 422)(response, received);
    }
    const streamed = received.body.stream;
    if (scenario.type === "rejection") {
      const [status, body] = protocol.rejection(scenario.kind, key);
      const headers = scenario.retryAfterSeconds ? { "retry-after": scenario.retryAfterSeconds } : {};
      return json(body, status, headers)(response, received);
    }
    if (scenario.type === "reply") {
      const respond = streamed
        ? sse(...protocol.content(scenario), ...protocol.ending(scenario))
        : json(protocol.whole(scenario));
      return respond(response, received);
    }
    const reply: Reply = { type: "reply", content: scenario.content, finish: "stop" };
    response.writeHead(200, { "content-type": streamed ? "text/event-stream" : "application/json" });
    response.write(
      streamed ? frames(protocol.content(reply)) : JSON.stringify(protocol.whole(reply)).slice(0, 20),
      () => {
        if (scenario.how === "end") response.end();
        if (scenario.how === "error") response.end(frames([protocol.overloaded]));
        if (scenario.how === "disconnect") response.destroy();
      },
    );
  };
}

export const answering = (protocol: Protocol) =>
  playing(protocol, { type: "reply", content: [{ type: "text", text: "Hi." }], finish: "stop" });

export function harnessFor(
  protocol: Protocol,
  connect: (settings: { baseURL: string; apiKey: string; idleTimeoutMs: number }) => ModelProvider,
  model = "test-model",
): ProviderHarness {
  return {
    async start(scenario, settings) {
      const { baseURL, requests, close } = await loopback(playing(protocol, scenario, settings.apiKey));
      return {
        provider: connect({ baseURL, ...settings }),
        model,
        requests: () => requests.map(({ raw }) => raw),
        close,
      };
    },
  };
}
