import { ModelError, type ModelRequest } from "@nonoka/core";
import type { Endpoint, ModelAttempt } from "@nonoka/core/provider";
import type OpenAI from "openai";
import { translate } from "../client.js";
import type { Dialect } from "../dialect.js";
import type { Body } from "../optional-parameters.js";
import { effortIn } from "../reasoning-settings.js";
import { type NativeRequest, nativeRequest } from "./native-request.js";

// When a prompt is too long, Ollama drops its oldest messages or cuts out its middle, and answers with status 200.
// Nothing in the reply says so, and only Ollama's own protocol has a way to forbid it.

interface Exchange {
  client: OpenAI;
  attempt: ModelAttempt;
  request: ModelRequest;
  dialect: Dialect;
  body: Body;
}

/** What a chat template may add to the request's own text. */
const TEMPLATE_TOKENS = 1000;

/** Ollama signs its Chat replies. On Responses it does not, so there it is known by its port or the provider's name. */
export function isOllama({ url, name }: Endpoint, { api }: Dialect, fingerprint: string | undefined): boolean {
  return api === "chat" ? fingerprint === "fp_ollama" : url.port === "11434" || /ollama/i.test(name);
}

/** Throws `context_overflow` if the reply that has just arrived was written from only a part of the prompt. */
export async function checkNothingWasCut(exchange: Exchange, warnings: string[]): Promise<void> {
  const { client, attempt, request, dialect } = exchange;
  // Hosted models run at their full context, and each question to them would be charged for.
  if (/[:-]cloud$/.test(request.model) || new URL(client.baseURL).host === "ollama.com") return;
  const native = nativeRequest(request, dialect, effortIn(exchange.body));
  const { inputTokens = Number.NaN, outputTokens = 0 } = attempt.usage ?? {};
  const contextLength = await loadedContextLength(exchange);
  // A reply that outgrows the context pushes the prompt out of it.
  const outgrew = inputTokens + outputTokens > (contextLength ?? Infinity);
  if (outgrew || inputTokens < fewestTokens(native)) throw overflow(contextLength);
  if (mostTokens(native) <= (contextLength ?? 0)) return;

  try {
    const body = { ...native, truncate: false, stream: false, options: { num_predict: 1 } };
    await client.post(nativeUrl(client, "chat"), { body, signal: attempt.signal });
  } catch (error) {
    const failure = translate(error);
    if (failure?.kind === "context_overflow") throw overflow(contextLength);
    // A fault that may pass fails the attempt, so that no reply goes unchecked because of it.
    if (failure?.kind !== "invalid_request" && failure?.kind !== "auth") throw error;
    warnings.push(
      `Ollama cuts a prompt that is too long without saying so, and its /api/chat, which would tell, answers ${failure.status}. Let that path through, or set capabilities.contextWindow to the server's context length.`,
    );
  }
}

/** Undefined if the server does not say, or has unloaded the model already. */
async function loadedContextLength({ client, attempt, request }: Exchange): Promise<number | undefined> {
  type Loaded = { models?: { name?: string; context_length?: number }[] | null } | undefined;
  const loaded = await client.get<Loaded>(nativeUrl(client, "ps"), { signal: attempt.signal }).catch(() => undefined);
  const names = [request.model, `${request.model}:latest`].map((name) => name.toLowerCase());
  return loaded?.models?.find(({ name = "" }) => names.includes(name.toLowerCase()))?.context_length || undefined;
}

function nativeUrl({ baseURL }: OpenAI, path: string): string {
  return `${baseURL.replace(/(\/v1)?\/*$/, "")}/api/${path}`;
}

/** A word takes at least one token. Templates may leave out parts of other messages, so those are not counted. */
function fewestTokens({ messages }: NativeRequest): number {
  const shown = messages.filter(({ role }) => role === "user" || role === "tool");
  return shown.reduce((sum, { content }) => sum + (content.match(/\p{L}\S*/gu)?.length ?? 0), 0);
}

/** A token takes at least one byte. An image's size in bytes says nothing of its tokens. */
function mostTokens(native: NativeRequest): number {
  if (native.messages.some(({ images }) => images)) return Infinity;
  return Buffer.byteLength(JSON.stringify(native)) + TEMPLATE_TOKENS;
}

function overflow(contextLength: number | undefined): ModelError {
  const size = contextLength ? ` of ${contextLength} tokens` : "";
  return new ModelError(
    "context_overflow",
    `The conversation does not fit in Ollama's context${size}, so Ollama left part of it out, and the reply was discarded. Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, or set num_ctx in the model's Modelfile.`,
  );
}
