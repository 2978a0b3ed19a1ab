import type { AssistantMessage, AssistantPart, Content, Message } from "@nonoka/core";
import type { Thread } from "@nonoka/core/internal";
import { providerOf } from "@nonoka/core/internal";
import type { Route } from "./router.js";

/** By thread, which outlasts a run if its session is cached. */
const histories = new WeakMap<Thread, SendableHistory>();

/** A thread's context as one model may see it. It follows the context as it grows, so a turn costs only what is new. */
export class SendableHistory {
  /** Stands for what comes before the messages, and for how often they have been rewritten. */
  readonly binding: string;
  readonly #source: readonly Message[];
  readonly #route: Route;
  readonly #messages: Message[] = [];
  #foreignIds = false;

  static of(thread: Thread, route: Route): SendableHistory {
    const known = histories.get(thread);
    const binding = `${thread.briefing}.${thread.compactions}`;
    if (known?.binding === binding && known.#route === route) return known;
    const history = new SendableHistory(thread.context, route, binding);
    histories.set(thread, history);
    return history;
  }

  /** For a history that is to become the thread's if the model takes it. */
  static proposed(thread: Thread, messages: readonly Message[], route: Route): SendableHistory {
    return new SendableHistory(messages, route, `${thread.briefing}.${thread.compactions + 1}`);
  }

  private constructor(source: readonly Message[], route: Route, binding: string) {
    this.#source = source;
    this.#route = route;
    this.binding = binding;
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

export function hasOpaque(message: Message): boolean {
  return message.role === "assistant" && [message, ...message.content].some(({ opaque }) => opaque !== undefined);
}

/** The message without what only the model that wrote it can read. */
export function withoutOpaque(
  { opaque: _, binding: __, ...message }: AssistantMessage,
  foreignIds = false,
): AssistantMessage {
  const content = message.content.flatMap((part): AssistantPart[] => {
    if (part.type === "reasoning") return [];
    if (part.type === "text") return [{ type: "text", text: part.text, ...(part.commentary && { commentary: true }) }];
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
