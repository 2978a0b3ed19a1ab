import { ModelError, type ModelProvider, type ModelReply, type ModelRequest, type ReplyPart } from "@nonoka/core";
import { idleTimeout, runAttempt, serverError, watchedFetch } from "@nonoka/core/provider";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { AcmeEvent, toAcmeRequest } from "./acme-protocol.js";

export interface AcmeOptions {
  url: string;
  apiKey: string;
  idleTimeoutMs?: number;
}

export function acme({ url, apiKey, idleTimeoutMs }: AcmeOptions): ModelProvider {
  const rules = { idleTimeoutMs: idleTimeout(idleTimeoutMs), secrets: [apiKey], translate: () => undefined };
  return {
    name: "acme",
    // One attempt: the Runner retries. `runAttempt` sees to abort and stalls, and keeps the key out of errors.
    generate: (request) =>
      runAttempt(request, rules, async (attempt) => {
        const response = await watchedFetch(fetch, attempt)(url, {
          method: "POST",
          headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json" },
          body: JSON.stringify(toAcmeRequest(request)),
          signal: attempt.signal,
        });
        const { ok, status, headers, body } = response;
        if (!ok || !body) throw serverError({ status, headers, body: await response.text() });
        return readReply(body, request.onDelta);
      }),
  };
}

async function readReply(body: ReadableStream, onDelta: ModelRequest["onDelta"]): Promise<ModelReply> {
  const content: ReplyPart[] = [];
  for await (const { data } of body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream())) {
    const event = AcmeEvent.parse(JSON.parse(data));
    switch (event.type) {
      case "text":
      case "reasoning": {
        const { type, text, signature } = event;
        onDelta?.({ type, text });
        // A signature ends its part. As `opaque`, it is stored, and comes back only to the model that issued it.
        const last = content.at(-1);
        const continues = last?.type === type && last.opaque === undefined;
        if (continues) content.pop();
        content.push({ type, text: (continues ? last.text : "") + text, ...(signature && { opaque: signature }) });
        break;
      }
      case "call":
        content.push({ type: "tool_call", wireId: event.id, name: event.name, arguments: event.arguments || "{}" });
        break;
      case "error":
        throw serverError({ body: event.message });
      case "done": {
        const { finish, usage } = event;
        const used = usage && { inputTokens: usage.input, outputTokens: usage.output, cacheReadTokens: usage.cached };
        return { content, finish, usage: used };
      }
    }
  }
  throw new ModelError("network", "The stream ended before the reply did.");
}
