import {
  type ModelCallInput,
  ModelError,
  type ModelReply,
  type ModelRequest,
  messageOf,
  type RecordFields,
  type Spend,
  type TokenUsage,
} from "@nonoka/core";
import { estimateRequest } from "../context/token-meter.js";
import { hasSpendLimit } from "../loop/budgets.js";
import type { Control } from "../run/control.js";
import { emit, notify } from "../run/emit.js";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";
import type { Question } from "./gateway.js";
import type { Route } from "./router.js";

export interface Answered {
  route: Route;
  reply: ModelReply;
  spend: Spend;
}

type Failure = RecordFields["model_failed"];

/** One attempt, with its hooks, middleware and timeout. Whatever it costs reaches the ledger, reply or not. */
export function callModel(scope: Scope, route: Route, question: Question): Promise<Answered | ModelError | "timeout"> {
  return scope.control.within(scope.agent.runtimeLimits.modelTimeoutMs, async (control) => {
    const attempt = new Attempt(scope, route, control, question);
    try {
      const reply = await attempt.run();
      return { route, reply, spend: attempt.settle() };
    } catch (error) {
      await attempt.fail(error);
      if (control.aborted) scope.control.check();
      if (control.aborted) return "timeout";
      if (error instanceof ModelError) return error;
      throw error;
    }
  });
}

/** Tells the hooks of a reply, once it has been staged. */
export function announce(scope: Scope, { route, reply, spend }: Answered): Promise<void> | undefined {
  const told = notify(scope, "onLlmResponse", () => ({ model: route.name, reply: structuredClone(reply) }));
  const tellUsage = (): Promise<void> | undefined => notify(scope, "onLlmUsage", () => spend);
  return told ? told.then(tellUsage) : tellUsage();
}

class Attempt {
  readonly #scope: Scope;
  readonly #route: Route;
  readonly #control: Control;
  readonly #request: ModelRequest;
  readonly #purpose: ModelCallInput["purpose"];
  readonly #startedAt = Date.now();
  /** One entry for each time that middleware reached the provider. `null` stands for a request turned away. */
  readonly #usages: (TokenUsage | undefined | null)[] = [];
  #streamed = false;
  #over = false;

  constructor(scope: Scope, route: Route, control: Control, question: Question) {
    this.#scope = scope;
    this.#route = route;
    this.#control = control;
    this.#purpose = question.purpose;
    this.#request = question.request(route, control.signal);
    const { onDelta } = this.#request;
    if (!onDelta) return;
    this.#request.onDelta = (delta) => {
      if (this.#over) return;
      this.#streamed = true;
      onDelta(delta);
    };
  }

  async run(): Promise<ModelReply> {
    const scope = this.#scope;
    const model = this.#route.name;
    const request = this.#request;
    const { middleware, hooks } = scope.env;
    if (hooks.has("onLlmRequest")) await notify(scope, "onLlmRequest", () => ({ model, request: detached(request) }));
    const replied = middleware.model
      ? middleware.model(
          { ...scope.info, model, purpose: this.#purpose, request: detached(request) },
          (changed = request) => this.#send(changed),
        )
      : this.#send(request);
    const reply = await this.#control.until(replied);
    if (!Array.isArray(reply?.content))
      throw new ModelError("unknown", `The reply has no "content" list. See ModelReply.`);
    return reply;
  }

  /** What the reply that is kept cost. One that middleware made up cost nothing. */
  settle(): Spend {
    this.#over = true;
    const usage = this.#usages.length > 0 ? this.#usages.pop() : null;
    for (const earlier of this.#usages) this.#record("discarded", "Middleware asked again.", earlier);
    return this.#spend(usage === null ? { inputTokens: 0, outputTokens: 0 } : usage);
  }

  async fail(error: unknown): Promise<void> {
    this.#over = true;
    const { stop, aborted } = this.#control;
    if (this.#streamed) emit(this.#scope, { type: "reset", path: this.#scope.path });
    const stopped = stop?.why.kind === "timeout" ? "timeout" : "aborted";
    const kind = aborted ? stopped : error instanceof ModelError ? error.kind : "discarded";
    const spends = this.#usages.map((usage) => this.#record(kind, messageOf(aborted ? stop : error), usage));
    for (const spend of spends) if (spend) await notify(this.#scope, "onLlmUsage", () => spend);
  }

  async #send(request: ModelRequest): Promise<ModelReply> {
    if (this.#over || this.#control.aborted) throw this.#control.stop ?? new Stop({ kind: "timeout" });
    const index = this.#usages.push(undefined) - 1;
    try {
      const reply = await this.#route.provider.generate(request);
      this.#usages[index] = reply?.usage;
      return reply;
    } catch (cause) {
      const error = cause instanceof ModelError ? cause : new ModelError("unknown", messageOf(cause), { cause });
      const neverBegan =
        !this.#streamed && (error.status !== undefined || !["network", "server", "unknown"].includes(error.kind));
      this.#usages[index] = error.usage ?? (neverBegan ? null : undefined);
      throw error;
    }
  }

  #record(kind: Failure["kind"], message: string, usage: TokenUsage | undefined | null): Spend | undefined {
    const spend = usage === null ? undefined : this.#spend(usage);
    this.#scope.journal.stage({
      type: "model_failed",
      path: this.#scope.path,
      model: this.#route.name,
      kind,
      message,
      spend,
    });
    return spend;
  }

  #spend(reported: TokenUsage | undefined): Spend {
    const model = this.#route.name;
    const { catalog } = this.#scope.env;
    const ms = Date.now() - this.#startedAt;
    // One NaN in the ledger would switch every spend limit off.
    if (reported && reported.inputTokens >= 0 && reported.outputTokens >= 0) {
      return { model, ms, usage: reported, costUsd: catalog.costUsd(model, reported) };
    }
    if (!hasSpendLimit(this.#scope)) return { model, ms };
    const guess = { inputTokens: estimateRequest(this.#request), outputTokens: 0 };
    return { model, ms, estimate: { tokens: guess.inputTokens, costUsd: catalog.costUsd(model, guess) ?? 0 } };
  }
}

/** A program may keep what it is shown, and the history goes on growing. */
function detached(request: ModelRequest): ModelRequest {
  return { ...request, messages: [...request.messages] };
}
