import { type ModelCatalog, ModelError, type ModelReply, type ModelRequest, type TokenUsage } from "@nonoka/core";
import { isLocalError } from "./local-error.js";

/** The most that one model's probes may use together. */
export interface Limits {
  readonly requests: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
}

/** Three probes take one request, and two take two. */
export const USUAL_REQUESTS = 7;
/** Leaves room for each probe to be refused over a few parameters, which costs nothing. */
const MAX_REQUESTS = 30;
const MAX_INPUT_TOKENS = 40_000;
const MAX_FULL_REPLIES = 10;
/** What a server adds to a prompt: its chat template, and its own words about tools. */
const PREAMBLE_TOKENS = 1000;
/** The dearest that is known: gpt-4o-mini counts 8,500 for a small image. */
const IMAGE_TOKENS = 9000;

export function limitsFor(maxTokens: number): Limits {
  return { requests: MAX_REQUESTS, inputTokens: MAX_INPUT_TOKENS, outputTokens: MAX_FULL_REPLIES * maxTokens };
}

/** What the limits come to if all input is billed at its dearest rate. Null for a model with no price. */
export function mostCostOf(prices: ModelCatalog, model: string, { inputTokens, outputTokens }: Limits): number | null {
  const ways = [
    {},
    { cacheReadTokens: inputTokens },
    { cacheWriteTokens: inputTokens },
    { cacheWriteTokens: inputTokens, cacheWrite1hTokens: inputTokens },
  ];
  const costs = ways.flatMap((cached) => prices.costUsd(model, { inputTokens, outputTokens, ...cached }) ?? []);
  return costs.length > 0 ? Math.max(...costs) : null;
}

/** Holds one model to its limits. A request is sent only if the most that it could use still fits. */
export class Budget {
  requests = 0;
  /** Why no further request will be sent. */
  exhausted: string | undefined;
  readonly #maxTokens: number;
  readonly #used = { inputTokens: 0, outputTokens: 0 };

  constructor(maxTokens: number) {
    this.#maxTokens = maxTokens;
  }

  async spend(request: ModelRequest, send: () => Promise<ModelReply>): Promise<ModelReply> {
    const most = { inputTokens: mostInputOf(request), outputTokens: this.#maxTokens };
    this.exhausted ??= this.#findExcess(request, most);
    if (this.exhausted) throw new Error(this.exhausted);
    this.requests++;
    // Counted before it is sent, since a request that times out never reports.
    this.#add(most, 1);
    try {
      const reply = await send();
      this.#settle(most, reply.usage);
      return reply;
    } catch (error) {
      if (isLocalError(error)) this.requests--;
      const isFree = isLocalError(error) || (error instanceof ModelError && error.status !== undefined);
      if (error instanceof ModelError) this.#settle(most, error.usage ?? (isFree ? NOTHING : undefined));
      throw error;
    }
  }

  #findExcess({ maxTokens = Infinity }: ModelRequest, most: TokenUsage): string | undefined {
    const limits = limitsFor(this.#maxTokens);
    if (maxTokens > this.#maxTokens) return "Middleware has lifted the limit on a reply's tokens.";
    if (this.requests >= limits.requests) return `All ${limits.requests} requests are used.`;
    const fits = (side: "inputTokens" | "outputTokens"): boolean => this.#used[side] + most[side] <= limits[side];
    return fits("inputTokens") && fits("outputTokens") ? undefined : "Another request might pass the limit on tokens.";
  }

  /** A request that reports no usage stays counted at its most. */
  #settle(most: TokenUsage, reported: TokenUsage | undefined): void {
    if (!reported || !(reported.inputTokens >= 0 && reported.outputTokens >= 0)) return;
    this.#add(most, -1);
    this.#add(reported, 1);
    if (reported.outputTokens > most.outputTokens)
      this.exhausted = `A reply had ${reported.outputTokens} tokens, so the limit of ${most.outputTokens} does not hold on this server.`;
  }

  #add({ inputTokens, outputTokens }: TokenUsage, sign: 1 | -1): void {
    this.#used.inputTokens += sign * inputTokens;
    this.#used.outputTokens += sign * outputTokens;
  }
}

const NOTHING: TokenUsage = { inputTokens: 0, outputTokens: 0 };

export function hasImage({ messages }: Pick<ModelRequest, "messages">): boolean {
  return messages.some(({ content }) => typeof content !== "string" && content.some(({ type }) => type === "image"));
}

/** No token is shorter than a byte. */
function mostInputOf({ system, messages, tools, output }: ModelRequest): number {
  const bytes = Buffer.byteLength(JSON.stringify([system, messages, tools, output]));
  return bytes + PREAMBLE_TOKENS + (hasImage({ messages }) ? IMAGE_TOKENS : 0);
}
