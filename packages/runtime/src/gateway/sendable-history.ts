import type { AssistantMessage, AssistantPart, Content, Message } from "@nonoka/core";
import type { Toolset } from "../dispatch/toolset.js";
import { digest } from "../journal/digest.js";
import type { Scope } from "../run/scope.js";
import { providerOf, type Route } from "./router.js";

/** A thread's context as one model may see it. It follows the context as it grows, so a turn costs only what is new. */
export class SendableHistory {
  readonly #source: readonly Message[];
  readonly #route: Route;
  readonly #toolset: Toolset;
  readonly #prefix: () => string;
  readonly #messages: Message[] = [];
  #binding: string | undefined;
  #foreignIds = false;

  static of(scope: Scope, route: Route): SendableHistory {
    const { history, thread, toolset } = scope;
    if (history && history.#source === thread.context && history.#route === route && history.#toolset === toolset)
      return history;
    scope.history = new SendableHistory(scope, route);
    return scope.history;
  }

  private constructor({ thread, toolset, systemPrompt, agent }: Scope, route: Route) {
    const { context, compactions } = thread;
    this.#source = context;
    this.#route = route;
    this.#toolset = toolset;
    this.#prefix = () => JSON.stringify([systemPrompt, agent.output?.jsonSchema, toolset.definitions, compactions]);
  }

  /** A digest of what comes before the messages, and of how often they have been rewritten. */
  get binding(): string {
    this.#binding ??= digest(this.#prefix()).slice(0, 16);
    return this.#binding;
  }

  get messages(): readonly Message[] {
    while (this.#messages.length < this.#source.length) {
      this.#messages.push(this.#adapt(this.#source[this.#messages.length] as Message));
    }
    return this.#messages;
  }

  #adapt(message: Message): Message {
    const { name, provider, capabilities } = this.#route;
    if (message.role === "assistant") {
      const isOwn = message.model === name;
      this.#foreignIds = !isOwn && providerOf(message.model) !== provider.name;
      const isValid = isOwn && (message.binding === undefined || message.binding === this.binding);
      return isValid ? message : withoutOpaque(message, this.#foreignIds);
    }
    const seen = capabilities.images === false ? { ...message, content: withoutImages(message.content) } : message;
    if (seen.role === "user" || !this.#foreignIds) return seen;
    const { wireId: _, ...rest } = seen;
    return rest;
  }
}

function withoutOpaque(
  { opaque: _, binding: __, ...message }: AssistantMessage,
  foreignIds: boolean,
): AssistantMessage {
  const content = message.content.flatMap((part): AssistantPart[] => {
    if (part.type === "reasoning") return [];
    if (part.type === "text") return [{ type: "text", text: part.text }];
    const { opaque: _, wireId, ...call } = part;
    return [foreignIds || !wireId ? call : { ...call, wireId }];
  });
  return { ...message, content };
}

function withoutImages(content: Content): Content {
  if (typeof content === "string") return content;
  return content.map((part) =>
    part.type === "image" ? { type: "text", text: "[An image, which this model cannot see.]" } : part,
  );
}
