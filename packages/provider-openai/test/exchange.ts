import type { ModelRequest } from "@nonoka/core";
import { chat } from "../../testing/test/provider-backends/chat.js";
import { answering } from "../../testing/test/provider-backends/harness.js";
import { json, loopback, type Responder, request } from "../../testing/test/provider-backends/loopback.js";
import { responses } from "../../testing/test/provider-backends/responses.js";
import { type OpenAIOptions, openai } from "../src/index.js";

export const PROTOCOLS = { chat, responses };
export const APIS = ["chat", "responses"] as const;
export const LOOK = { name: "look", description: "Looks.", inputSchema: {} };

export const refusal = (message: string, param?: string) => json({ error: { message, param } }, 400);

/** One request to a loopback server, which by default says "Hi.". */
export async function exchange(asked: Partial<ModelRequest>, options: OpenAIOptions = {}, responder?: Responder) {
  const { baseURL, requests } = await loopback(responder ?? answering(PROTOCOLS[options.api ?? "chat"]));
  const reply = await openai({ baseURL, ...options }).generate(request(asked));
  return { reply, body: requests[0]?.body, raw: requests[0]?.raw };
}
