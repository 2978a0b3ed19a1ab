import { ModelError, type ModelReply, type ModelRequest, NonokaError, type Spend, type TokenUsage } from "@nonoka/core";
import { messageOf, type RecordFields } from "@nonoka/core/internal";
import type { Control } from "../control/control.js";
import { Stop } from "../control/stop.js";
import { emit, notify } from "../observe/emit.js";
import { checkSpend, hasSpendLimit } from "./budgets.js";
import type { ModelQuery } from "./gateway.js";
import { withRequestMedia } from "./request-media.js";
import type { Route } from "./router.js";
import type { ModelScope } from "./scope.js";
import { ThinkingSplitter, withThinkingApart } from "./think-tags.js";
import { estimateRequest } from "./token-meter.js";

export interface Answered {
  route: Route;
  reply: ModelReply;
  spend: Spend;
}

export type Attempted = Answered | ModelError | "timeout";

/** `usage` is undefined while unknown, and null for a request that was turned away. */
type Sent = { isOver: boolean; usage: TokenUsage | undefined | null };

type Failure = RecordFields["model_failed"];

/** One attempt, with its hooks, middleware and timeout. Whatever it costs is counted, reply or not. */
export function callModel(scope: ModelScope, route: Route, query: ModelQuery): Promise<Attempted> {
  const { modelTimeoutMs } = scope.agent.runtimeLimits;
  if (modelTimeoutMs === undefined) return new ModelAttempt(scope, route, scope.control, query).run();
  return scope.control.within(modelTimeoutMs, (control) => new ModelAttempt(scope, route, control, query).run());
}

/** Tells the hooks of a reply, once it has been staged. */
export function notifyReply(scope: ModelScope, answered: Answered): Promise<void> | undefined {
  const { hooks } = scope.env;
  return hooks.has("onLlmResponse") || hooks.has("onLlmUsage") ? tellHooks(scope, answered) : undefined;
}

async function tellHooks(scope: ModelScope, { route, reply, spend }: Answered): Promise<void> {
  await notify(scope, "onLlmResponse", () => ({ model: route.name, reply: structuredClone(reply) }));
  await notify(scope, "onLlmUsage", () => spend);
}

class ModelAttempt {
  readonly #scope: ModelScope;
  readonly #route: Route;
  readonly #control: Control;
  readonly #request: ModelRequest;
  readonly #sideModelCall: string | undefined;
  readonly #deltas: ThinkingSplitter | undefined;
  readonly #startedAt = Date.now();
  /** The requests that have reached the provider and are not yet counted. Middleware may send several. */
  #sent: Sent[] = [];
  /** What the replies that were not kept have cost, which the hooks are yet to hear of. */
  #wasted: Spend[] | undefined;
  #streamed = false;
  #over = false;

  constructor(scope: ModelScope, route: Route, control: Control, query: ModelQuery) {
    this.#scope = scope;
    this.#route = route;
    this.#control = control;
    this.#sideModelCall = query.sideModelCall;
    this.#request = query.request(route, control.signal);
    const { onDelta } = this.#request;
    if (!onDelta) return;
    this.#deltas = new ThinkingSplitter(onDelta);
    this.#request.onDelta = (delta) => {
      if (this.#over) return;
      this.#streamed = true;
      this.#deltas?.add(delta);
    };
  }

  async run(): Promise<Attempted> {
    const { hooks, middleware } = this.#scope.env;
    try {
      if (this.#scope.thread.mediaBytes > 0 || this.#sideModelCall)
        this.#request.messages = await this.#control.until(withRequestMedia(this.#scope, this.#request.messages));
      const isObserved = middleware.model || hooks.has("onLlmRequest");
      const reply = await this.#control.until(isObserved ? this.#sendObserved() : this.#send(this.#request));
      if (!Array.isArray(reply?.content))
        throw new ModelError("unknown", `The reply has no "content" list. See ModelReply.`);
      this.#deltas?.end();
      const answered = { route: this.#route, reply: withThinkingApart(reply), spend: this.#settle() };
      if (this.#wasted) await this.#notifyWasted();
      return answered;
    } catch (error) {
      await this.#fail(error);
      if (this.#control.aborted) this.#scope.control.check();
      if (this.#control.aborted) return "timeout";
      if (error instanceof ModelError) return error;
      throw error;
    }
  }

  async #sendObserved(): Promise<ModelReply> {
    const scope = this.#scope;
    const model = this.#route.name;
    const request = this.#request;
    await notify(scope, "onLlmRequest", () => ({ model, request: detached(request) }));
    const { model: middleware } = scope.env.middleware;
    if (!middleware) return this.#send(request);
    const input = { ...scope.info, model, sideModelCall: this.#sideModelCall, request: detached(request) };
    return middleware(input, async (changed = request) => this.#send(changed));
  }

  /** What the reply that is kept cost. One that middleware made up cost nothing. */
  #settle(): Spend {
    this.#over = true;
    const { usage } = this.#sent.pop() ?? { usage: null };
    if (this.#sent.length > 0) this.#discard(this.#sent);
    return this.#spend(usage === null ? { inputTokens: 0, outputTokens: 0 } : usage);
  }

  async #fail(error: unknown): Promise<void> {
    this.#over = true;
    const { stop, aborted } = this.#control;
    if (this.#streamed) emit(this.#scope, { type: "reset", path: this.#scope.path });
    const stopped = stop?.why.kind === "timeout" ? "timeout" : "aborted";
    const kind = aborted ? stopped : error instanceof ModelError ? error.kind : "discarded";
    for (const { usage } of this.#sent) this.#record(kind, messageOf(aborted ? stop : error), usage);
    await this.#notifyWasted();
  }

  async #notifyWasted(): Promise<void> {
    for (const spend of this.#wasted?.splice(0) ?? []) await notify(this.#scope, "onLlmUsage", () => spend);
  }

  /** Not `async`, which would keep its variables in memory for the whole wait. So it throws at once if it may not send. */
  #send(request: ModelRequest): Promise<ModelReply> {
    if (this.#over || this.#control.aborted) throw this.#control.stop ?? new Stop({ kind: "timeout" });
    if (request.model !== this.#route.model) {
      throw new NonokaError(
        "invalid_argument",
        "Middleware cannot change the model, whose price and signatures go by the agent's. List it in the agent's model.",
      );
    }
    if (this.#sent.length > 0) {
      this.#discard(this.#sent.filter(({ isOver }) => isOver));
      checkSpend(this.#scope, this.#route.name);
    }
    const sent: Sent = { isOver: false, usage: undefined };
    this.#sent.push(sent);
    return generate(this.#route.provider, request).then(
      (reply) => {
        sent.isOver = true;
        sent.usage = reply?.usage;
        return reply;
      },
      (cause) => {
        const error = cause instanceof ModelError ? cause : new ModelError("unknown", messageOf(cause), { cause });
        const neverBegan =
          !this.#streamed && (error.status !== undefined || !["network", "server", "unknown"].includes(error.kind));
        sent.isOver = true;
        sent.usage = error.usage ?? (neverBegan ? null : undefined);
        throw error;
      },
    );
  }

  #discard(earlier: readonly Sent[]): void {
    for (const { usage } of earlier) this.#record("discarded", "Middleware asked again.", usage);
    this.#sent = this.#sent.filter((sent) => !earlier.includes(sent));
  }

  #record(kind: Failure["kind"], message: string, usage: TokenUsage | undefined | null): void {
    const spend = usage === null ? undefined : this.#spend(usage);
    this.#scope.journal.stage({
      type: "model_failed",
      path: this.#scope.path,
      model: this.#route.name,
      kind,
      message,
      spend,
    });
    if (spend) this.#wasted = [...(this.#wasted ?? []), spend];
  }

  #spend(reported: TokenUsage | undefined): Spend {
    const model = this.#route.name;
    const { catalog } = this.#scope.env;
    const ms = Date.now() - this.#startedAt;
    // One NaN in the totals would switch every spend limit off.
    if (reported && reported.inputTokens >= 0 && reported.outputTokens >= 0) {
      return { model, ms, usage: reported, costUsd: catalog.costUsd(model, reported) };
    }
    if (!hasSpendLimit(this.#scope)) return { model, ms };
    const guess = { inputTokens: estimateRequest(this.#request), outputTokens: 0 };
    return { model, ms, estimate: { tokens: guess.inputTokens, costUsd: catalog.costUsd(model, guess) ?? 0 } };
  }
}

/** A program may keep what it is shown while the history goes on growing, and must not change the session through it. */
function detached(request: ModelRequest): ModelRequest {
  request.messages.forEach(freeze);
  return { ...request, messages: [...request.messages] };
}

function freeze(value: unknown): void {
  if (typeof value === "object" && !Object.isFrozen(value))
    Object.values(Object.freeze(value as object)).forEach(freeze);
}

/** A provider that throws at once has failed like one that rejects. */
function generate(provider: Route["provider"], request: ModelRequest): Promise<ModelReply> {
  try {
    return Promise.resolve(provider.generate(request));
  } catch (error) {
    return Promise.reject(error);
  }
}
